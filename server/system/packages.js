// What each thing that zescope needs is called on each system. This folder is plain JavaScript, because the set-up
// scripts read it before anything is built.

/**
 * @typedef {object} Packaging
 * @property {string} purpose
 * @property {string[]} apt Sets of packages, of which the first that is offered whole is taken. N is PoCL's LLVM.
 * @property {string} [fedora]
 * @property {string} [rhel]
 * @property {string} [conda] conda-forge's.
 * @property {string} [library] The file that is loaded by name.
 * @property {boolean} [fromIntel] Intel's repositories for Ubuntu and RHEL have it.
 * @property {boolean} [fromDebian12] That release's package works on later ones that lack it.
 * @property {string} [otherwise] How to get it where no package is offered.
 */

/** @param {string} name */
const rpm = (name) => ({ fedora: name, rhel: name });

const BUILDING = 'building the native parts';

/** @satisfies {Record<string, Packaging>} */
const table = {
  compiler: { purpose: BUILDING, apt: ['g++'], ...rpm('gcc-c++'), conda: 'gxx' },
  make: { purpose: BUILDING, apt: ['make'], ...rpm('make'), conda: 'make' },
  python: {
    purpose: 'building SQLite where no ready-made build can be fetched',
    apt: ['python3'],
    ...rpm('python3'),
    conda: 'python',
  },
  levelZeroLoader: {
    purpose: 'Intel GPUs, real or simulated',
    apt: ['libze1', 'level-zero'],
    fedora: 'oneapi-level-zero',
    rhel: 'level-zero',
    conda: 'level-zero',
    library: 'libze_loader.so.1',
    fromIntel: true,
  },
  levelZeroHeaders: {
    purpose: 'building the Level Zero parts',
    apt: ['libze-dev', 'level-zero-dev'],
    fedora: 'oneapi-level-zero-devel',
    rhel: 'level-zero-devel',
    fromIntel: true,
    otherwise: 'Clone github.com/oneapi-src/level-zero, and name its folder in ZESCOPE_HEADERS.',
  },
  openClLoader: {
    purpose: 'OpenCL devices',
    apt: ['ocl-icd-libopencl1'],
    ...rpm('ocl-icd'),
    conda: 'ocl-icd',
    library: 'libOpenCL.so.1',
  },
  openClHeaders: {
    purpose: 'building the OpenCL parts',
    apt: ['opencl-c-headers'],
    ...rpm('opencl-headers'),
    conda: 'opencl-headers',
  },
  pocl: { purpose: 'running kernels on the CPU', apt: ['pocl-opencl-icd'], fedora: 'pocl', conda: 'pocl-cpu ocl-icd' },
  intelCpuRuntime: {
    purpose: 'sub-groups, half and matrix instructions on the CPU and the simulated GPU',
    apt: [],
    otherwise:
      'Run `conda create -p ~/intel-cpu -c conda-forge intel-opencl-rt`, and register it with `sudo cp ~/intel-cpu/etc/OpenCL/vendors/*.icd /etc/OpenCL/vendors`. Without root, copy the .icd files of both folders into one of yours, and name that in OCL_ICD_VENDORS.',
  },
  clang: {
    purpose: 'reading kernels’ signatures',
    apt: ['clang-N', 'clang'],
    ...rpm('clang'),
    conda: 'clang',
  },
  spirvTools: {
    purpose: 'kernels on the simulated GPU',
    apt: ['llvm-spirv-N clang-N'],
    fedora: 'spirv-llvm-translator-tools clang',
    conda: 'llvm-spirv-N clang-N',
    otherwise: 'Install the llvm-spirv and clang of the LLVM that PoCL was built with.',
  },
  intelDriver: {
    purpose: 'Intel GPUs',
    apt: ['libze-intel-gpu1 intel-opencl-icd', 'intel-level-zero-gpu intel-opencl-icd', 'intel-opencl-icd'],
    fedora: 'intel-level-zero intel-opencl',
    rhel: 'intel-level-zero-gpu intel-opencl',
    library: 'libze_intel_gpu.so.1',
    fromIntel: true,
    otherwise: 'Install the packages that the latest release of github.com/intel/compute-runtime lists.',
  },
  ocloc: {
    purpose: 'ocloc, which compiles kernels for Intel GPUs',
    // It loads the compiler's libraries, yet its own package does not depend on them.
    apt: ['intel-ocloc libigc2 libigdfcl2', 'intel-ocloc libigc1 libigdfcl1', 'intel-opencl-icd libigc1 libigdfcl1'],
    fedora: 'intel-ocloc intel-igc',
    rhel: 'intel-ocloc intel-igc-opencl',
    fromIntel: true,
    fromDebian12: true,
    otherwise:
      'Install intel-ocloc, intel-igc-core-2 and intel-igc-opencl-2 as the latest release of github.com/intel/compute-runtime lists them.',
  },
  iga64: {
    purpose: 'iga64, which shows Intel assembly',
    apt: ['libigc2-tools', 'libigc-tools'],
    fedora: 'intel-igc',
    rhel: 'intel-igc-core',
    fromIntel: true,
    fromDebian12: true,
    otherwise: 'Install intel-igc-core-2 from the latest release of github.com/intel/intel-graphics-compiler.',
  },
  metricsDiscovery: {
    purpose: 'counters',
    apt: ['intel-metrics-discovery'],
    rhel: 'intel-metrics-discovery',
    library: 'libigdmd.so.1',
    fromIntel: true,
    otherwise: 'Build and install github.com/intel/metrics-discovery.',
  },
  metricsLibrary: {
    purpose: 'counters',
    apt: ['intel-metrics-library', 'libigdml1'],
    rhel: 'intel-metrics-library',
    library: 'libigdml.so.1',
    fromIntel: true,
    otherwise: 'Build and install github.com/intel/metrics-library.',
  },
  bubblewrap: { purpose: 'the sandbox for kernels', apt: ['bubblewrap'], ...rpm('bubblewrap'), conda: 'bubblewrap' },
  prlimit: { purpose: 'the sandbox’s limits', apt: ['util-linux'], ...rpm('util-linux'), conda: 'util-linux' },

  chromium: { purpose: 'the page’s tests', apt: ['chromium', 'chromium-browser'], ...rpm('chromium') },
  clangFormat: { purpose: 'checking the C++ format', apt: ['clang-format-15'], conda: 'clang-format-15' },
  dwarfdump: {
    purpose: 'a peer for the reader of line tables',
    apt: ['llvm-14'],
    otherwise: 'Put LLVM 14’s llvm-dwarfdump on the PATH as llvm-dwarfdump-14.',
  },
  openssl: { purpose: 'the TLS test’s certificate', apt: ['openssl'], ...rpm('openssl'), conda: 'openssl' },
  prometheus: { purpose: 'the Prometheus tests', apt: ['prometheus'], conda: 'prometheus' },
  doctest: { purpose: 'the native tests', apt: ['doctest-dev'], ...rpm('doctest-devel'), conda: 'doctest' },
  mmdebstrap: {
    purpose: 'the test bed’s Debian roots',
    apt: ['mmdebstrap'],
    otherwise: 'The test bed runs only on Debian 12.',
  },
};

/** @typedef {keyof typeof table} Need */
/** @type {Record<Need, Packaging>} */
export const packaging = table;

/** What the simulated driver runs, each as NAME-N for PoCL's LLVM or else as NAME. */
export const SPIRV_TOOLS = ['llvm-spirv', 'clang'];

/** Before ocloc had a package of its own, it came in this one, with both of Intel's GPU drivers. */
export const DRIVER_WITH_OCLOC = 'intel-opencl-icd';

const INTELS_OWN = /^(level-zero|intel-level-zero-gpu|intel-metrics-|libigdml1)/;
const NEW_COMPILER = /^(intel-ocloc|libigc2|libigdfcl2)/;
const DROPPED = /^(clang-format-15|llvm-14)/;

/**
 * What releases lack, for when apt has no lists to ask. A name alone stands for any later release.
 * @type {Record<string, RegExp[]>}
 */
export const notOffered = {
  'debian 12': [INTELS_OWN, NEW_COMPILER, /^libze-intel-gpu1/],
  'debian 13': [INTELS_OWN, DROPPED, /^(intel-|libig|libze-intel)/],
  debian: [INTELS_OWN, DROPPED],
  'ubuntu 24.04': [INTELS_OWN, NEW_COMPILER, /^chromium$/],
  ubuntu: [INTELS_OWN, DROPPED, /^chromium$/],
};
