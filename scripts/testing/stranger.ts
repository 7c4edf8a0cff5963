import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { root } from '../setup/shell.js';

const NOBODY = 65534;
const identity = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** These download a ready-made build. The checkout's stands in for it, so that no test compiles SQLite. */
const compiled = [
  ['better-sqlite3', `node-v${process.versions.modules}`, 'better_sqlite3.node'],
  ['zstd-napi', 'napi-v8', 'binding.node'],
].map(([name, abi, addon]) => {
  const folder = path.join(root, 'node_modules', name);
  return { name, abi, addon, folder, version: JSON.parse(readFileSync(path.join(folder, 'package.json'))).version };
});

function offerReadyMadeBuilds(home) {
  for (const { name, version, abi, addon, folder } of compiled) {
    const archive = path.join(home, `${name}-v${version}-${abi}-${process.platform}-${process.arch}.tar.gz`);
    execFileSync('tar', ['czf', archive, `build/Release/${addon}`], { cwd: folder });
  }
  return Object.fromEntries(compiled.map(({ name }) => [`npm_config_${name.replace('-', '_')}_local_prebuilds`, home]));
}

function wayToTheRegistry() {
  const { registry, cafile } = JSON.parse(execFileSync('npm', ['config', 'list', '--json'], { encoding: 'utf8' }));
  const variables = Object.entries(process.env).filter(([name]) => /_proxy$|^NODE_EXTRA_CA_CERTS$/i.test(name));
  return { ...Object.fromEntries(variables), npm_config_registry: registry, npm_config_cafile: cafile ?? undefined };
}

/** An ordinary user, with a home outside the checkout that holds only an empty project. */
export function newStranger(variables = {}) {
  const home = mkdtempSync(path.join(os.tmpdir(), 'zescope-stranger-'));
  const project = path.join(home, 'my project');
  const overrides = Object.fromEntries(compiled.map(({ name, version }) => [name, version]));
  mkdirSync(project);
  writeFileSync(path.join(project, 'package.json'), JSON.stringify({ private: true, overrides }));

  const folders = process.env.PATH.split(path.delimiter).filter((folder) => !folder.startsWith(root));
  const env = {
    ...wayToTheRegistry(),
    ...offerReadyMadeBuilds(home),
    HOME: home,
    PATH: folders.join(path.delimiter),
    CXXFLAGS: '-O0',
    ...variables,
  };
  return {
    home,
    project,
    spawnOptions: { ...identity, env },
    /** Hands over what the test has put in the home. */
    takeOwnership() {
      if (identity.uid) execFileSync('chown', ['-R', `${NOBODY}:${NOBODY}`, home]);
    },
    async run([program, ...args], cwd = project) {
      return (await promisify(execFile)(program, args, { ...identity, env, cwd, maxBuffer: 2 ** 26 })).stdout;
    },
  };
}
