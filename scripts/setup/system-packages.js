import { install, unpack } from './apt.js';
import { thisMachine } from './machine.js';
import { findMissing } from './requirements.js';
import { hasProgram, say } from './shell.js';
import { isStamped, stamp } from './stamps.js';

/** @typedef {import('./requirements.js').Requirement} Requirement */

/** @param {Requirement[]} needs */
const listed = (needs) => needs.map(({ name, purpose }) => `\n  ${name.padEnd(20)}${purpose}`).join('');
/** @param {Requirement[]} needs */
const namesOf = (needs) => needs.map(({ name }) => name);

/**
 * Gets what is missing where it can, and names what it could not.
 * @param {{ forTests?: boolean, mayInstall: boolean }} options Without `mayInstall`, nothing outside build/ changes.
 */
export async function setUpSystemPackages({ forTests = false, mayInstall }) {
  let { wanted, withheld } = findMissing(thisMachine(), forTests);
  const attempt = () => `${process.getuid?.()} ${mayInstall} ${namesOf(wanted).join(' ')}`;
  const mayFetch = hasProgram('apt-get') && !process.env.ZESCOPE_NO_INSTALL;
  // What could not be had last time is not tried again at every start.
  if (wanted.length > 0 && mayFetch && (forTests || !isStamped('system', attempt()))) {
    const toInstall = wanted.filter((need) => !need.unpack);
    const toUnpack = wanted.filter((need) => need.unpack);
    if (toInstall.length > 0 && mayInstall) {
      say(`Installing these system packages, which can take a few minutes:${listed(toInstall)}`);
      await install(namesOf(toInstall));
    }
    if (toUnpack.length > 0) {
      say(`Unpacking these inside build/:${listed(toUnpack)}`);
      await unpack(namesOf(toUnpack));
    }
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
