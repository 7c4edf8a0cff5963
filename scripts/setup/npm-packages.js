import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root, run, say } from './shell.js';

/** The packages that hold compiled code, each with a line that loads it. */
const compiled = {
  'better-sqlite3': "new (require('better-sqlite3'))(':memory:')",
  'zstd-napi': "require('zstd-napi')",
};

/**
 * @param {string} file
 * @returns {Record<string, { version?: string, optional?: boolean, devOptional?: boolean }>}
 */
function packagesIn(file) {
  const lock = path.join(root, file);
  if (!existsSync(lock)) return {};
  /** @type {{ packages: ReturnType<typeof packagesIn> }} */
  const { packages } = JSON.parse(readFileSync(lock, 'utf8'));
  return packages;
}

export async function installNpmPackages() {
  const installed = packagesIn('node_modules/.package-lock.json');
  const current = Object.entries(packagesIn('package-lock.json')).every(
    ([folder, { version, optional }]) => folder === '' || optional || installed[folder]?.version === version,
  );
  if (current) return;
  say('Installing npm packages');
  const { ok } = await run(['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  if (!ok) throw new Error('npm could not install the packages.');
}

/** CI throws its build away, and SQLite compiles in half the time this way. */
const quickBuild = process.env.CI ? { CFLAGS: '-O1', CXXFLAGS: '-O1' } : {};

/** Node's own headers spare node-gyp a download, and are the right ones whatever npm is set to use. */
function ownHeaders() {
  const prefix = path.resolve(process.execPath, '../..');
  return existsSync(path.join(prefix, 'include/node/common.gypi')) ? { npm_config_nodedir: prefix } : {};
}

/** Also fixes them after a change of Node version. */
export async function compileNpmPackages() {
  for (const [name, load] of Object.entries(compiled)) {
    if ((await run([process.execPath, '--input-type=commonjs', '--eval', load], { quiet: true })).ok) continue;
    say(`Setting up ${name}, which takes a minute or two if it has to be compiled`);
    const env = { JOBS: 'max', ...quickBuild, ...ownHeaders() };
    const { ok, output } = await run(['npm', 'rebuild', name], { quiet: true, env });
    if (!ok) throw new Error(`${name} could not be fetched or compiled:\n${output.slice(-2000)}`);
  }
}
