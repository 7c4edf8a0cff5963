import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { thisMachine, unpacked } from './machine.js';
import { displacedDrivers, findMissing } from './requirements.js';
import { hasProgram, outputOf, run, say } from './shell.js';
import { isStamped, stamp } from './stamps.js';

/** @typedef {import('./requirements.js').Requirement} Requirement */

const INSTALL = ['install', '--yes', '--no-install-recommends', '--no-remove'];

/** @param {Requirement[]} needs */
const listed = (needs) => needs.map(({ name, purpose }) => `\n  ${name.padEnd(20)}${purpose}`).join('');
/** @param {Requirement[]} needs */
const namesOf = (needs) => needs.map(({ name }) => name);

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
async function install(names) {
  const asRoot = await becomeRoot();
  if (!asRoot) return say('Installing them takes root or sudo.');
  const apt = [...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=120'];
  await run([...apt, 'update']);
  const chosen = harmless(names);
  if (chosen.length === 0) return;
  const { ok, output } = await run([...apt, ...INSTALL, ...chosen], { quiet: true });
  if (!ok) say(`apt-get failed:\n${output.slice(-2000)}`);
}

/** @param {string} name */
async function unpack(name) {
  const downloads = path.join(unpacked, 'downloads');
  mkdirSync(downloads, { recursive: true });
  await run(['apt-get', 'download', name], { cwd: downloads, quiet: true });
  for (const file of readdirSync(downloads)) await run(['dpkg-deb', '--extract', path.join(downloads, file), unpacked]);
  rmSync(downloads, { recursive: true });
}

/** @param {Requirement[]} needs */
async function obtain(needs) {
  const toInstall = needs.filter((need) => !need.unpack);
  const toUnpack = needs.filter((need) => need.unpack);
  if (toInstall.length > 0) say(`Installing these system packages, which can take a few minutes:${listed(toInstall)}`);
  // With no package lists, even a download needs root to fetch them.
  const listsNeeded = toUnpack.length > 0 && !outputOf(['apt-cache', 'show', toUnpack[0].name]);
  if (toInstall.length > 0 || listsNeeded) await install(namesOf(toInstall));
  if (toUnpack.length > 0) say(`Unpacking these inside build/:${listed(toUnpack)}`);
  for (const { name } of toUnpack) await unpack(name);
}

/**
 * Gets what is missing where it can, and names what it could not.
 * @param {{ forTests: boolean, mayInstall: boolean }} options
 */
export async function setUpSystemPackages({ forTests, mayInstall }) {
  let { wanted, withheld } = findMissing(thisMachine(), forTests);
  const attempt = () => `${process.getuid?.()} ${namesOf(wanted).join(' ')}`;
  // What could not be had last time is not tried again at every start.
  if (wanted.length > 0 && mayInstall && hasProgram('apt-get') && (forTests || !isStamped('system', attempt()))) {
    await obtain(wanted);
    ({ wanted, withheld } = findMissing(thisMachine(), forTests));
    stamp('system', attempt());
  }
  if (wanted.length > 0) {
    say(`These are missing, so what they serve is off (the names are Debian's):${listed(wanted)}`);
    const installable = namesOf(wanted.filter((need) => need.name !== 'prometheus'));
    if (hasProgram('apt-get'))
      say(`To add them: sudo apt-get install --no-install-recommends ${installable.join(' ')}`);
  }
  if (withheld.length > 0) {
    say(
      `Debian's packages for these could replace your Intel driver. Get them where the driver came from:${listed(withheld)}`,
    );
  }
}
