// Which system this is, and what its package manager offers.
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { findLibrary, openClDrivers, toolchainPrefixes } from './files.js';
import { notOffered, packaging } from './packages.js';
import { outputOf } from './query.js';

/**
 * @typedef {object} System
 * @property {'debian' | 'ubuntu' | 'fedora' | 'rhel' | undefined} family
 * @property {boolean} hasLists Whether apt knows what is offered, which in a new container it does not.
 * @property {(name: string) => boolean} offers
 * @property {(name: string) => boolean} installedFromApt It is installed, in a version that apt's sources offer.
 * @property {() => string | undefined} poclsLlvm The installed PoCL's version of LLVM, or else the offered one's.
 * @property {(library: string) => string | undefined} unlinkedFolder Where a toolchain has it, unseen by the linker.
 */

/** A derivative names its nearest relative first. */
const FAMILIES = /** @type {const} */ (['ubuntu', 'debian', 'rhel', 'fedora']);
const APT_LISTS = '/var/lib/apt/lists';

/**
 * @param {string} osRelease The text of os-release.
 * @returns {Pick<System, 'family' | 'offers'>} What is known of the release without asking apt.
 */
export function releaseOf(osRelease) {
  /** @param {string} name */
  const field = (name) => new RegExp(`^${name}=["']?([^"'\n]*)`, 'm').exec(osRelease)?.[1] ?? '';
  const ids = [field('ID'), ...field('ID_LIKE').split(' ')];
  const family = FAMILIES.find((name) => ids.includes(name));
  const lacks = notOffered[`${family} ${field('VERSION_ID')}`] ?? notOffered[family ?? ''];
  return { family, offers: (name) => lacks?.every((pattern) => !pattern.test(name)) ?? false };
}

/**
 * The major version of the LLVM in the PoCL that is installed, from the text that it gives as its own version.
 * @param {NodeJS.ProcessEnv} env
 * @returns {string | undefined}
 */
export function poclsLlvm(env) {
  const name = openClDrivers(env).libraries.find((library) => path.basename(library).startsWith('libpocl'));
  // The linker's cache lists it by its major version only.
  const file = name && (path.isAbsolute(name) ? name : findLibrary(name.replace(/(\.so\.\d+).*/, '$1'), env));
  return file && /LLVM (\d+)/.exec(outputOf(['grep', '-aoE', '-m1', 'PoCL [ -~]*LLVM [0-9]+', file]))?.[1];
}

/**
 * @template T
 * @param {(key: string) => T} compute
 * @returns {(key: string) => T}
 */
function memoized(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

/**
 * Each question is put once, and only when its answer is needed.
 * @param {NodeJS.ProcessEnv} env
 * @returns {System}
 */
export function thisSystem(env) {
  // The sandbox shows only the second.
  const osRelease = ['/etc/os-release', '/usr/lib/os-release'].find(existsSync);
  const release = releaseOf(osRelease ? readFileSync(osRelease, 'utf8') : '');
  const hasLists = existsSync(APT_LISTS) && readdirSync(APT_LISTS).some((name) => name.includes('_Packages'));

  const allNames = Object.values(packaging).flatMap(({ apt }) => apt.join(' ').split(' '));
  // Starting apt can take a second, so it is asked for all names at once, and again only for another LLVM.
  const madison = memoized((llvm) => {
    const names = allNames.map((name) => name.replace('-N', `-${llvm}`));
    return outputOf(['apt-cache', 'madison', ...names]).split('\n');
  });
  /** @param {string} name */
  const versionsOf = (name) =>
    madison(/^(?:clang|llvm|llvm-spirv)-(\d+)/.exec(name)?.[1] ?? 'none')
      .map((line) => line.split('|').map((cell) => cell.trim()))
      .filter(([offered, , source]) => offered === name && source.endsWith('Packages'))
      .map(([, version]) => version);

  const offeredLlvm = memoized((name) => {
    const dependencies = outputOf(['apt-cache', 'depends', '--recurse', '--important', name]);
    return /^ +Depends: (?:clang-|libclang-cpp|libllvm)(\d+)/m.exec(dependencies)?.[1];
  });
  const llvmOf = memoized((pocl) => poclsLlvm(env) ?? offeredLlvm(pocl));

  return {
    family: release.family,
    hasLists,
    offers: hasLists ? (name) => versionsOf(name).length > 0 : release.offers,
    installedFromApt: (name) => versionsOf(name).includes(outputOf(['dpkg-query', '-W', '-f', '${Version}', name])),
    poclsLlvm: () => llvmOf(packaging.pocl.apt[0]),
    unlinkedFolder: (library) =>
      toolchainPrefixes(env)
        .flatMap((prefix) => ['lib', 'lib64'].map((lib) => path.join(prefix, lib)))
        .find((folder) => existsSync(path.join(folder, library)) && !findLibrary(library, env)),
  };
}
