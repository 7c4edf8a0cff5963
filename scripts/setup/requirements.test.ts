import { expect, test } from 'vitest';
import { systemOf } from '../../server/system/testing/systems.ts';
import { disturbedDrivers, findMissing, planFor } from './requirements.js';

function machineWith(...things) {
  const has = (...names) => names.some((name) => things.includes(name));
  return {
    hasProgram: has,
    hasLibrary: has,
    hasHeader: has,
    hasOpenClDriver: (pattern) => things.some((thing) => pattern.test(thing)),
    variable: (name) => (has(name) ? 'set' : undefined),
  };
}

function planned(machine, system, forTests = false) {
  const plan = planFor(findMissing(machine, system, forTests), machine, system);
  return { installed: plan.flatMap(({ install }) => install), unpacked: plan.flatMap(({ unpack }) => unpack) };
}

test('a bare machine gets a loader and a compiler, and the tests’ tools only for the tests', () => {
  const { installed } = planned(machineWith(), systemOf('debian 12'));
  expect(installed).toEqual(expect.arrayContaining(['g++', 'libze1', 'clang-15', 'llvm-spirv-15']));
  expect(installed).not.toContain('chromium');
  expect(planned(machineWith(), systemOf('debian 12'), true).installed).toContain('chromium');
});

test.each([
  ['debian 12', [], ['intel-opencl-icd']],
  ['ubuntu 24.04', [], ['intel-opencl-icd']],
  ['debian 13', [], []],
  ['debian sid', ['intel-ocloc'], []],
])('on %s ocloc comes without a GPU driver', (release, installed, unpacked) => {
  const plan = planned(machineWith(), systemOf(release));
  const intels = (names) => names.filter((name) => name.includes('intel'));
  expect([intels(plan.installed), intels(plan.unpacked)]).toEqual([installed, unpacked]);
});

test('the user’s own loaders and tools are used, and the headers come without Debian’s loader', () => {
  const machine = machineWith('libze_loader.so.1', 'libOpenCL.so.1', 'ZESCOPE_OCLOC', 'CXX');
  const { installed, unpacked } = planned(machine, systemOf('debian sid'));
  for (const name of ['libze1', 'libze-dev', 'ocl-icd-libopencl1', 'intel-ocloc', 'g++'])
    expect(installed).not.toContain(name);
  expect(unpacked).toContain('libze-dev');
});

test.each(['libze_intel_gpu.so.1', 'libigc.so.2', '/opt/intel/libigdrcl.so'])(
  'with %s, ocloc is taken from apt only if the driver was',
  (driver) => {
    const installed = (system) => planned(machineWith(driver), system).installed;
    expect(installed(systemOf('debian sid'))).not.toContain('libigc2');
    expect(installed({ ...systemOf('debian sid'), installedFromApt: () => true })).toContain('intel-ocloc');
  },
);

test('an installation that would upgrade, remove or bring a driver is recognised', () => {
  const simulation = [
    'Inst libze1 (1.8.12-1 Debian:12/stable [amd64])',
    'Inst libc6 [2.36-9] (2.36-9+deb12u4 Debian:12/stable [amd64])',
    'Inst libigdgmm12 [22.1.0] (22.3.3 Debian:12/stable [amd64])',
    'Inst pocl-opencl-icd (3.1-3 Debian:12/stable [amd64])',
    'Inst intel-opencl-icd (22.43.24595.41-1 Debian:12/stable [amd64])',
    'Remv level-zero [1.17.6]',
  ].join('\n');
  expect(disturbedDrivers(simulation, [])).toEqual(['libigdgmm12', 'intel-opencl-icd', 'level-zero']);
  expect(disturbedDrivers(simulation, ['intel-opencl-icd'])).toEqual(['libigdgmm12', 'level-zero']);
});
