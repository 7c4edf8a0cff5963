// What zescope needs from the system. Each need is looked for as a file or a program, so the user's own build of
// anything counts, whatever installed it.

/**
 * @typedef {object} Machine
 * @property {(...names: string[]) => boolean} hasProgram
 * @property {(name: string) => boolean} hasLibrary
 * @property {(name: string) => boolean} hasHeader
 * @property {(pattern: RegExp) => boolean} hasOpenClDriver
 */

/**
 * @typedef {object} Requirement
 * @property {string} name Debian's package.
 * @property {string} purpose
 * @property {(machine: Machine) => boolean} present
 * @property {(machine: Machine) => boolean} [wouldDisplace] Installing it could replace part of the user's GPU stack.
 * @property {boolean} [unpack] Unpacked inside build/ and not installed: that takes no rights and pulls in nothing.
 * @property {boolean} [forTests]
 */

/** @param {Machine} machine */
const hasIntelDriver = ({ hasLibrary, hasOpenClDriver }) =>
  hasLibrary('libze_intel_gpu.so.1') ||
  hasLibrary('libigc.so.1') ||
  hasLibrary('libigc.so.2') ||
  hasOpenClDriver(/igdrcl/);

/**
 * @param {string} name
 * @param {string} purpose
 * @param {string[]} programs
 * @returns {Requirement}
 */
const program = (name, purpose, programs = [name]) => ({
  name,
  purpose,
  present: (machine) => machine.hasProgram(...programs),
});

/**
 * @param {string} name
 * @param {string} purpose
 * @param {string} file
 * @returns {Requirement}
 */
const header = (name, purpose, file) => ({ name, purpose, present: (machine) => machine.hasHeader(file) });

const clangs = ['clang', ...Array.from({ length: 12 }, (_, at) => `clang-${13 + at}`)];

/** @type {Requirement[]} */
export const requirements = [
  program('g++', 'building the native parts', ['g++', 'c++']),
  program('make', 'building the native parts'),
  program('python3', 'building SQLite where no ready-made build can be fetched'),
  {
    name: 'libze1',
    purpose: 'Intel GPUs, real or simulated',
    present: ({ hasLibrary }) => hasLibrary('libze_loader.so.1'),
  },
  { ...header('libze-dev', 'building the Level Zero parts', 'level_zero/zes_ddi.h'), unpack: true },
  { name: 'ocl-icd-libopencl1', purpose: 'OpenCL devices', present: ({ hasLibrary }) => hasLibrary('libOpenCL.so.1') },
  { ...header('opencl-c-headers', 'building the OpenCL parts', 'CL/cl.h'), unpack: true },
  {
    name: 'pocl-opencl-icd',
    purpose: 'running kernels on the CPU',
    present: ({ hasOpenClDriver }) => hasOpenClDriver(/pocl/),
  },
  program('clang-15', 'reading kernels’ signatures', clangs),
  {
    ...program('intel-opencl-icd', 'ocloc, which compiles kernels for Intel GPUs', ['ocloc']),
    wouldDisplace: hasIntelDriver,
  },
  { ...program('libigc-tools', 'iga64, which shows Intel assembly', ['iga64']), wouldDisplace: hasIntelDriver },
  program('llvm-spirv-15', 'kernels on the simulated GPU'),
  program('llvm-15', 'kernels on the simulated GPU', ['llvm-link-15']),
  program('oclgrind', 'the instruction mix'),
  header('liboclgrind-dev', 'the instruction mix', 'oclgrind/Plugin.h'),
  header('llvm-14-dev', 'the instruction mix', 'llvm-14/llvm/IR/Instruction.h'),
  program('bubblewrap', 'the sandbox for kernels', ['bwrap']),
  ...[
    program('chromium', 'the page’s tests', ['chromium', 'chromium-browser', 'google-chrome']),
    program('clang-format-15', 'checking the C++ format'),
    program('openssl', 'the TLS test’s certificate'),
    // Installing it would start a server.
    { ...program('prometheus', 'the Prometheus tests', ['promtool']), unpack: true },
    { ...header('doctest-dev', 'the native tests', 'doctest/doctest.h'), unpack: true },
  ].map((requirement) => ({ ...requirement, forTests: true })),
];

/**
 * @param {Machine} machine
 * @param {boolean} forTests
 * @returns {{ wanted: Requirement[], withheld: Requirement[] }}
 */
export function findMissing(machine, forTests) {
  const missing = requirements.filter((need) => (forTests || !need.forTests) && !need.present(machine));
  return {
    wanted: missing.filter((need) => !need.wouldDisplace?.(machine)),
    withheld: missing.filter((need) => need.wouldDisplace?.(machine)),
  };
}

/**
 * The GPU drivers and loaders that an installation would upgrade or remove.
 * @param {string} simulation What `apt-get --simulate install` printed.
 * @returns {string[]}
 */
export function displacedDrivers(simulation) {
  const changed = [...simulation.matchAll(/^(?:Inst|Remv) (\S+) \[/gm)].map(([, name]) => name);
  return changed.filter((name) => /^(libze|level-zero|intel-|libig|ocl-icd|(lib)?nvidia|libcuda)/.test(name));
}
