import { expect, test } from 'vitest';
import { displacedDrivers, findMissing } from './requirements.js';

function machineWith(...things) {
  const has = (...names) => names.some((name) => things.includes(name));
  return {
    hasProgram: has,
    hasLibrary: has,
    hasHeader: has,
    hasOpenClDriver: (pattern) => things.some((thing) => pattern.test(thing)),
  };
}
const names = (needs) => needs.map(({ name }) => name);
const installed = (machine) => names(findMissing(machine, false).wanted.filter(({ unpack }) => !unpack));

test('a bare machine gets a loader and a compiler, and the tests’ tools only for the tests', () => {
  expect(installed(machineWith())).toEqual(expect.arrayContaining(['g++', 'libze1', 'intel-opencl-icd', 'clang-15']));
  expect(installed(machineWith())).not.toContain('chromium');
  expect(names(findMissing(machineWith(), true).wanted)).toContain('chromium');
});

test('the user’s own loaders and clang are used, and the headers come without Debian’s loader', () => {
  const packages = installed(machineWith('libze_loader.so.1', 'libOpenCL.so.1', 'clang-18'));
  for (const name of ['libze1', 'libze-dev', 'ocl-icd-libopencl1', 'clang-15']) expect(packages).not.toContain(name);
});

test.each(['libze_intel_gpu.so.1', 'libigc.so.2', '/opt/intel/libigdrcl.so'])(
  'with %s, Debian’s Intel driver is withheld',
  (driver) => {
    const machine = machineWith(driver);
    expect(names(findMissing(machine, false).withheld)).toEqual(['intel-opencl-icd', 'libigc-tools']);
    expect(installed(machine)).not.toContain('intel-opencl-icd');
  },
);

test('an installation that would upgrade or remove a driver is recognised', () => {
  const simulation = [
    'Inst libze1 (1.8.12-1 Debian:12/stable [amd64])',
    'Inst libc6 [2.36-9] (2.36-9+deb12u4 Debian:12/stable [amd64])',
    'Inst libigdgmm12 [22.1.0] (22.3.3 Debian:12/stable [amd64])',
    'Remv level-zero [1.17.6]',
  ].join('\n');
  expect(displacedDrivers(simulation)).toEqual(['libigdgmm12', 'level-zero']);
});
