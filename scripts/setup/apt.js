import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { unpacked } from './machine.js';
import { displacedDrivers } from './requirements.js';
import { hasProgram, outputOf, run, say } from './shell.js';

const INSTALL = ['install', '--yes', '--no-install-recommends', '--no-remove'];

/** @returns {Promise<string[] | undefined>} The prefix that makes a command root's, if there is one. */
async function becomeRoot() {
  if (process.getuid?.() === 0) return [];
  const sudo = process.stdin.isTTY ? ['sudo'] : ['sudo', '--non-interactive'];
  return hasProgram('sudo') && (await run([...sudo, 'true'], { quiet: !process.stdin.isTTY })).ok ? sudo : undefined;
}

/**
 * Leaves out what this distribution lacks, and what would change a driver.
 * @param {string[]} names
 */
function harmless(names) {
  /** @param {string[]} some */
  const isHarmless = (some) => {
    const simulation = outputOf(['apt-get', '--simulate', ...INSTALL, ...some]);
    return simulation !== '' && displacedDrivers(simulation).length === 0;
  };
  return names.length === 0 || isHarmless(names) ? names : names.filter((name) => isHarmless([name]));
}

/** @param {string[]} names */
export async function install(names) {
  const asRoot = await becomeRoot();
  if (!asRoot) return say('Installing them takes root or sudo.');
  const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120'];
  await run([...apt, 'update']);
  const chosen = harmless(names);
  if (chosen.length === 0) return;
  const { ok, output } = await run([...apt, ...INSTALL, ...chosen], { quiet: true });
  if (!ok) say(`apt-get failed:\n${output.slice(-2000)}`);
}

/**
 * Takes no rights, and changes nothing outside build/.
 * @param {string[]} names
 */
export async function unpack(names) {
  const work = path.join(unpacked, 'downloads');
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
    await run(['dpkg-deb', '--extract', path.join(work, file), unpacked]);
  rmSync(work, { recursive: true });
}
