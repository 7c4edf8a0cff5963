import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { adviceFor } from './advice.js';
import { packaging } from './packages.js';
import { poclsLlvm, thisSystem } from './system.js';
import { systemOf } from './testing/systems.ts';

test.each([
  ['debian 12', 'ocloc', /apt install .*intel-opencl-icd.*also a GPU driver/],
  ['debian 13', 'ocloc', /^Install .*github.com\/intel\/compute-runtime.* Or take Debian 12’s/],
  ['debian sid', 'ocloc', /apt install .*intel-ocloc libigc2 libigdfcl2`\.$/],
  ['debian 12', 'iga64', /libigc-tools/],
  ['debian sid', 'iga64', /libigc2-tools/],
  ['debian 13', 'spirvTools', /llvm-spirv-18 clang-18/],
  ['debian sid', 'metricsDiscovery', /^Build/],
  ['ubuntu 24.04', 'metricsDiscovery', /ppa:kobuk-team\/intel-graphics.*intel-metrics-discovery`/],
  ['ubuntu 26.04', 'clang', /recommends clang`/],
  ['fedora', 'levelZeroHeaders', /dnf install oneapi-level-zero-devel`/],
  ['rocky', 'intelDriver', /dnf install intel-level-zero-gpu.*need its repository/],
  ['rocky', 'pocl', /conda install -c conda-forge pocl-cpu.*LD_LIBRARY_PATH/],
  ['rocky', 'spirvTools', /conda-forge llvm-spirv-19 clang-19/],
  ['arch', 'levelZeroHeaders', /ZESCOPE_HEADERS/],
])('on %s, the advice for %s', (release, need, advice) => {
  expect(adviceFor([need], systemOf(release))).toMatch(advice);
});

test.each(['debian 13', 'ubuntu 26.04', 'fedora', 'arch'])('on %s, every need has some advice', (release) => {
  const needs = Object.keys(packaging).filter((need) => need !== 'chromium');
  expect(needs.filter((need) => !/^[A-Z].*\.$/.test(adviceFor([need], systemOf(release))))).toEqual([]);
});

test('several needs share one command, which first fetches apt’s lists where there are none', () => {
  expect(adviceFor(['compiler', 'make'], { ...systemOf('debian 13'), hasLists: false })).toBe(
    'Run `sudo apt update && sudo apt install --no-install-recommends g++ make`.',
  );
});

test('a library that an activated environment has, unseen by the linker, is not installed again', () => {
  const CONDA_PREFIX = temporaryFolder();
  const lib = path.join(CONDA_PREFIX, 'lib');
  mkdirSync(lib);
  writeFileSync(path.join(lib, 'libigdml.so.1'), '');
  const system = { ...systemOf('debian 13'), unlinkedFolder: thisSystem({ CONDA_PREFIX }).unlinkedFolder };
  expect(adviceFor(['metricsLibrary'], system)).toBe(`Add ${lib} to LD_LIBRARY_PATH.`);
});

test('LLVM’s version is that of the PoCL that is registered', () => {
  const OCL_ICD_VENDORS = temporaryFolder();
  expect(poclsLlvm({ OCL_ICD_VENDORS })).toBeUndefined();
  const library = path.join(OCL_ICD_VENDORS, 'libpocl.so.2');
  writeFileSync(library, '\0LLVM 3\0OpenCL 3.0 PoCL 7.1  Linux, Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF\0');
  writeFileSync(path.join(OCL_ICD_VENDORS, 'pocl.icd'), `${library}\r\n`);
  expect(poclsLlvm({ OCL_ICD_VENDORS })).toBe('19');
});
