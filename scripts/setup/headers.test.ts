import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { toolchainPrefixes } from '../../server/system/files.js';
import { temporaryFolder } from '../../server/testing/app.ts';
import { HEADERS, findHeaders } from './headers.js';

test.each([
  ['conda', 'CONDA_PREFIX', '', 'include/CL', 'CL'],
  ['oneAPI', 'ONEAPI_ROOT', '', 'compiler/latest/include/sycl/CL', 'CL'],
  ['Spack', 'CMAKE_PREFIX_PATH', '', 'include/level_zero', 'level_zero'],
  ['EasyBuild', 'EBROOTLEVELMINZERO', '', 'include/level_zero', 'level_zero'],
  ['a module', 'LD_LIBRARY_PATH', 'lib64/', 'include/level_zero', 'level_zero'],
  ['a module', 'PKG_CONFIG_PATH', 'lib/x86_64-linux-gnu/pkgconfig', 'include/level_zero', 'level_zero'],
  ['a source tree', 'LEVEL_ZERO_ROOT', '', 'include', 'level_zero'],
])('the headers of %s are found through %s', (_, variable, named, folder, name) => {
  const prefix = temporaryFolder();
  const found = () =>
    findHeaders(toolchainPrefixes({ ONEAPI_ROOT: prefix, [variable]: path.join(prefix, named) }), name);
  expect(found()).toBeUndefined();
  mkdirSync(path.join(prefix, folder), { recursive: true });
  writeFileSync(path.join(prefix, folder, HEADERS[name]), '');
  expect(found()).toBe(path.join(prefix, folder));
});
