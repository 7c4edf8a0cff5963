import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { launchOf } from '../testing/launches.ts';
import { Workspace } from './workspace.ts';
import { clangPath } from '../source/clang.ts';
import { inspectProgram } from '../source/compile.ts';

const SOURCE = '#include "type.h"\nkernel void k(TYPE NAME) {}';

/** With a clang that counts its starts. */
function setUp() {
  const [clang, starts] = ['clang', 'starts'].map((name) => path.join(temporaryFolder(), name));
  writeFileSync(starts, '');
  writeFileSync(clang, `#!/bin/sh\nprintf x >> ${starts}\nexec ${clangPath(process.env)} "$@"\n`, {
    mode: 0o755,
  });
  const { app } = testApp({ env: { ZESCOPE_CLANG: clang, ZESCOPE_SANDBOX: 'off' } });

  async function compile({ user = 'ann', header = '#define TYPE int', name = 'a', target = undefined } = {}) {
    const launch = launchOf(SOURCE, { defines: { NAME: name } });
    const program = { ...launch, files: { ...launch.files, 'type.h': header } };
    const before = readFileSync(starts).length;
    const { kernels } = await Workspace.use({ app, user: { name: user } }, (workspace) =>
      inspectProgram(workspace, program, target),
    );
    const [{ declared, name: parameter }] = kernels[0].parameters;
    return [`${declared} ${parameter}`, readFileSync(starts).length - before];
  }
  return { compile, clang };
}

test('clang is asked again only if a file, an option, the user or clang itself is another', async () => {
  const { compile, clang } = setUp();
  expect(await compile()).toEqual(['int a', 2]);
  expect(await compile()).toEqual(['int a', 0]);
  expect(await compile({ header: '#define TYPE float' })).toEqual(['float a', 2]);
  expect(await compile({ name: 'b' })).toEqual(['int b', 2]);
  expect(await compile({ user: 'bob' })).toEqual(['int a', 2]);
  appendFileSync(clang, '# upgraded\n');
  expect(await compile()).toEqual(['int a', 2]);
});

test('it is asked again for a device with other extensions, and not for another reading of its clock', async () => {
  const { compile } = setUp();
  const target = { dialect: 'cpu', extensions: [], cyclesPerSecond: 2e9 };
  await compile({ target });
  expect(await compile({ target: { ...target, cyclesPerSecond: 2.0001e9 } })).toEqual(['int a', 0]);
  expect(await compile({ target: { ...target, extensions: ['cl_khr_fp64'] } })).toEqual(['int a', 2]);
});

test('a source that reads the clock is preprocessed every time', async () => {
  const { compile } = setUp();
  const header = '#define TYPE int\n#define WHEN __TIME__';
  await compile({ header });
  expect(await compile({ header })).toEqual(['int a', 1]);
});
