import { DRIVER_WITH_OCLOC, packaging } from './packages.js';
import { thisSystem } from './system.js';

/** @typedef {import('./packages.js').Need} Need */
/** @typedef {import('./system.js').System} System */

/**
 * @param {string | undefined} set
 * @param {System} system
 * @returns {string[] | undefined} Nothing, if the names depend on a version that is not known.
 */
function namesIn(set, system) {
  if (!set?.includes('-N')) return set?.split(' ');
  const version = system.poclsLlvm();
  return version ? set.replaceAll('-N', `-${version}`).split(' ') : undefined;
}

/**
 * The system's own packages for it, if it offers any.
 * @param {Need} need
 * @param {System} system
 * @returns {string[] | undefined}
 */
export function packagesFor(need, system) {
  if (system.family === 'fedora' || system.family === 'rhel') return packaging[need][system.family]?.split(' ');
  for (const set of packaging[need].apt) {
    const names = namesIn(set, system);
    if (names?.every(system.offers)) return names;
  }
  return undefined;
}

/**
 * @param {string[]} names
 * @param {System} system
 */
function installCommand(names, { family, hasLists }) {
  if (family === 'fedora' || family === 'rhel') return `sudo dnf install ${names.join(' ')}`;
  return `${hasLists ? '' : 'sudo apt update && '}sudo apt install --no-install-recommends ${names.join(' ')}`;
}

/**
 * @param {Need} need
 * @param {System} system
 */
function withoutPackage(need, system) {
  const { apt, conda, fromDebian12, fromIntel, library, otherwise = '' } = packaging[need];
  if (system.family === 'ubuntu' && fromIntel) {
    const command = installCommand(apt[0].split(' '), { ...system, hasLists: true });
    return `Add Intel’s packages with \`sudo add-apt-repository ppa:kobuk-team/intel-graphics\`, and run \`${command}\`.`;
  }
  if (system.family === 'debian' && fromDebian12)
    return `${otherwise} Or take Debian 12’s, as “Debian 13” in docs/install.md says.`;
  const names = namesIn(conda, system);
  if (!names) return otherwise;
  const linked = library || need === 'pocl' ? ', and add the environment’s lib folder to LD_LIBRARY_PATH' : '';
  return `Run \`conda install -c conda-forge ${names.join(' ')}\`${linked}.`;
}

/**
 * Sentences that say how to get these on that system.
 * @param {Need[]} needs
 * @param {System} system
 * @returns {string}
 */
export function adviceFor(needs, system) {
  /** @type {string[]} */
  const names = [];
  /** @type {string[]} */
  const sentences = [];
  for (const need of needs) {
    const { library, fromIntel } = packaging[need];
    const folder = library && system.unlinkedFolder(library);
    const offered = folder ? undefined : packagesFor(need, system);
    names.push(...(offered ?? []));
    if (folder) sentences.push(`Add ${folder} to LD_LIBRARY_PATH.`);
    else if (!offered) sentences.push(withoutPackage(need, system));
    else if (system.family === 'rhel' && fromIntel)
      sentences.push('Intel’s packages need its repository, which dgpu-docs.intel.com describes.');
    else if (need === 'ocloc' && offered.includes(DRIVER_WITH_OCLOC))
      sentences.push(`${DRIVER_WITH_OCLOC} is also a GPU driver: if yours came from elsewhere, get ocloc there.`);
  }
  if (names.length > 0) sentences.unshift(`Run \`${installCommand([...new Set(names)], system)}\`.`);
  return [...new Set(sentences)].filter(Boolean).join(' ');
}

/** @type {System | undefined} */
let system;

/**
 * How to get these on this machine. It may wait for apt, so call it only once something is known to be missing.
 * @param {...Need} needs
 * @returns {string}
 */
export function installAdvice(...needs) {
  return adviceFor(needs, (system ??= thisSystem(process.env)));
}
