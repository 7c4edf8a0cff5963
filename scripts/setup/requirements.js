// What zescope needs from the system. Each need is looked for as a file or a program, so the user's own build of
// anything counts, whatever installed it.
import { packagesFor } from '../../server/system/advice.js';
import { DRIVER_WITH_OCLOC, SPIRV_TOOLS } from '../../server/system/packages.js';

/** @typedef {import('../../server/system/packages.js').Need} Need */
/** @typedef {import('../../server/system/system.js').System} System */

/**
 * @typedef {object} Machine
 * @property {(...names: string[]) => boolean} hasProgram
 * @property {(name: string) => boolean} hasLibrary
 * @property {(name: string) => boolean} hasHeader
 * @property {(pattern: RegExp) => boolean} hasOpenClDriver
 * @property {(name: string) => string | undefined} variable
 */

/**
 * @typedef {object} Requirement
 * @property {Need} need
 * @property {(machine: Machine, system: System) => boolean} present
 * @property {boolean} [unpack] Unpacked inside build/ and not installed: that takes no rights and pulls in nothing.
 * @property {boolean} [forTests]
 */

/** @param {Machine} machine */
const hasIntelDriver = ({ hasLibrary, hasOpenClDriver }) =>
  hasLibrary('libze_intel_gpu.so.1') || hasOpenClDriver(/igdrcl/);

/** @param {Machine} machine */
export const hasIntelCompiler = ({ hasLibrary }) => hasLibrary('libigc.so.1') || hasLibrary('libigc.so.2');

/** @type {(need: Need, ...programs: string[]) => Requirement} */
const program = (need, ...programs) => ({ need, present: (machine) => machine.hasProgram(...programs) });

/** @type {(need: Need, variable: string, ...programs: string[]) => Requirement} */
const nameable = (need, variable, ...programs) => ({
  need,
  present: (machine) => Boolean(machine.variable(variable)) || machine.hasProgram(...programs),
});

/** @type {(need: Need, file: string) => Requirement} */
const header = (need, file) => ({ need, present: (machine) => machine.hasHeader(file), unpack: true });

const clangs = ['clang', ...Array.from({ length: 30 }, (_, at) => `clang-${13 + at}`)];

/** @type {Requirement[]} */
export const requirements = [
  nameable('compiler', 'CXX', 'g++'),
  program('make', 'make'),
  program('python', 'python3'),
  { need: 'levelZeroLoader', present: ({ hasLibrary }) => hasLibrary('libze_loader.so.1') },
  header('levelZeroHeaders', 'level_zero/zes_ddi.h'),
  { need: 'openClLoader', present: ({ hasLibrary }) => hasLibrary('libOpenCL.so.1') },
  header('openClHeaders', 'CL/cl_layer.h'),
  { need: 'pocl', present: ({ hasOpenClDriver }) => hasOpenClDriver(/pocl/) },
  nameable('clang', 'ZESCOPE_CLANG', ...clangs),
  nameable('ocloc', 'ZESCOPE_OCLOC', 'ocloc'),
  nameable('iga64', 'ZESCOPE_IGA64', 'iga64'),
  {
    need: 'spirvTools',
    present: ({ hasProgram }, { poclsLlvm }) => SPIRV_TOOLS.every((name) => hasProgram(`${name}-${poclsLlvm()}`, name)),
  },
  program('bubblewrap', 'bwrap'),
  .../** @type {Requirement[]} */ ([
    // Only the driver of Debian 12 can be tested without a root of its own.
    { need: 'intelDriver', present: (machine, system) => hasIntelDriver(machine) || !oclocComesWithDriver(system) },
    program('chromium', 'chromium', 'chromium-browser', 'google-chrome'),
    program('clangFormat', 'clang-format-15'),
    program('dwarfdump', 'llvm-dwarfdump-14'),
    program('openssl', 'openssl'),
    // Installing it would start a server.
    { ...program('prometheus', 'promtool'), unpack: true },
    header('doctest', 'doctest/doctest.h'),
    { ...program('mmdebstrap', 'mmdebstrap'), unpack: true },
  ]).map((requirement) => ({ ...requirement, forTests: true })),
];

/** @param {System} system */
function oclocComesWithDriver(system) {
  return packagesFor('ocloc', system)?.includes(DRIVER_WITH_OCLOC) ?? false;
}

/**
 * Another source's compiler libraries could be loaded by the user's driver in place of its own.
 * @param {Need} need
 * @param {Machine} machine
 * @param {System} system
 */
export function wouldMixStacks(need, machine, system) {
  if (need !== 'ocloc' && need !== 'intelDriver') return false;
  const isFromApt = ['libze-intel-gpu1', 'libigc2', 'libigc1'].some(system.installedFromApt);
  return (hasIntelDriver(machine) || hasIntelCompiler(machine)) && !isFromApt;
}

/**
 * @param {Machine} machine
 * @param {System} system
 * @param {boolean} forTests
 * @returns {Requirement[]}
 */
export function findMissing(machine, system, forTests) {
  return requirements.filter((wanted) => (forTests || !wanted.forTests) && !wanted.present(machine, system));
}

/**
 * The packages for what is missing, less those that the system lacks and those that could harm the user's GPU stack.
 * @param {Requirement[]} missing
 * @param {Machine} machine
 * @param {System} system
 * @returns {{ need: Need, install: string[], unpack: string[] }[]}
 */
export function planFor(missing, machine, system) {
  return missing.flatMap(({ need, unpack }) => {
    const names = packagesFor(need, system);
    if (!names || wouldMixStacks(need, machine, system)) return [];
    const toUnpack = names.filter((name) => unpack || (need === 'ocloc' && name === DRIVER_WITH_OCLOC));
    return { need, install: names.filter((name) => !toUnpack.includes(name)), unpack: toUnpack };
  });
}

/**
 * The GPU drivers and loaders that an installation would upgrade or remove, and the drivers that it would bring unasked.
 * @param {string} simulation What `apt-get --simulate install` printed.
 * @param {string[]} asked
 * @returns {string[]}
 */
export function disturbedDrivers(simulation, asked) {
  const steps = [...simulation.matchAll(/^(?:Inst|Remv) (\S+) (\[)?/gm)];
  return steps
    .filter(([, name, wasInstalled]) =>
      wasInstalled
        ? /^(libze[1-]|level-zero|intel-|libig|ocl-icd|(lib)?nvidia|libcuda)/.test(name)
        : /^(libze-intel|intel-level-zero|(?!pocl).*-opencl-icd)/.test(name) && !asked.includes(name),
    )
    .map(([, name]) => name);
}
