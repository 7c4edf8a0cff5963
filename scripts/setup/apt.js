import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { outputOf } from '../../server/system/query.js';
import { ownOcloc, unpacked } from './machine.js';
import { disturbedDrivers } from './requirements.js';
import { hasProgram, run, say } from './shell.js';

const INSTALL = ['install', '--yes', '--no-install-recommends', '--no-remove'];

/** @returns {Promise<string[] | undefined>} The prefix that makes a command root's, if there is one. */
async function becomeRoot() {
  if (process.getuid?.() === 0) return [];
  const sudo = process.stdin.isTTY ? ['sudo'] : ['sudo', '--non-interactive'];
  return hasProgram('sudo') && (await run([...sudo, 'true'], { quiet: !process.stdin.isTTY })).ok ? sudo : undefined;
}

/** @returns {Promise<string[] | undefined>} apt-get as root, with fresh lists, if that can be had. */
export async function updatedApt() {
  const asRoot = await becomeRoot();
  if (!asRoot) return undefined;
  const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120'];
  await run([...apt, 'update']);
  return apt;
}

/** @param {string[]} names */
export function isHarmless(names) {
  const simulation = outputOf(['apt-get', '--simulate', ...INSTALL, ...names]);
  return /^Inst /m.test(simulation) && disturbedDrivers(simulation, names).length === 0;
}

/**
 * @param {string[]} apt
 * @param {string[]} names
 */
export async function install(apt, names) {
  const { ok, output } = await run([...apt, ...INSTALL, ...names], { quiet: true });
  if (!ok) say(`apt-get failed:\n${output.slice(-2000)}`);
}

/**
 * Takes no rights, and changes nothing outside that folder.
 * @param {string[]} names
 * @param {string} folder
 */
export async function unpack(names, folder = unpacked) {
  const work = path.join(folder, 'downloads');
  mkdirSync(path.join(work, 'lists/partial'), { recursive: true });
  /** @param {string[]} args */
  const apt = async (...args) => (await run(['apt-get', ...args], { cwd: work, quiet: true })).ok;
  if (!(await apt('download', ...names))) {
    // The system's package lists may be absent or stale, and only root can refresh those.
    const ownLists = ['-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}`];
    await apt(...ownLists, 'update');
    for (const name of names) await apt(...ownLists, 'download', name);
  }
  for (const file of readdirSync(work).filter((name) => name.endsWith('.deb')))
    await run(['dpkg-deb', '--extract', path.join(work, file), folder]);
  rmSync(work, { recursive: true });
}

const OCLOC_SCRIPT = `#!/bin/sh
lib="\${0%/*}/../lib"
LD_LIBRARY_PATH="$lib\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" exec "$lib/ocloc" "$@"
`;

/**
 * Keeps ocloc and its library, and throws the drivers away.
 * @param {string[]} names
 */
export async function unpackOcloc(names) {
  const whole = path.join(ownOcloc, 'package');
  await unpack(names, whole);
  const files = readdirSync(whole, { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^usr\/(bin\/ocloc|lib\/.*libocloc\.so)$/.test(file),
  );
  for (const file of files) cpSync(path.join(whole, file), path.join(ownOcloc, 'lib', path.basename(file)));
  rmSync(whole, { recursive: true });
  if (!files.includes('usr/bin/ocloc')) return;
  mkdirSync(path.join(ownOcloc, 'bin'), { recursive: true });
  writeFileSync(path.join(ownOcloc, 'bin/ocloc'), OCLOC_SCRIPT, { mode: 0o755 });
}
