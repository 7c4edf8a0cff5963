import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../testing/app.ts';
import { capturedProgram } from './program.ts';

test('an absolute, quoted folder gives its headers, and options that a replay would refuse are named', () => {
  const root = temporaryFolder();
  mkdirSync(path.join(root, 'my headers'));
  writeFileSync(path.join(root, 'my headers/outer.h'), '#include "inner.h"');
  writeFileSync(path.join(root, 'my headers/inner.h'), 'typedef T real;');
  const unit = {
    source: '#include "outer.h"',
    options: `-I "${root}/my headers" -D T="unsigned int" -DFAST -O3 -cl-std=CL2.0`,
    folder: path.join(root, 'build'),
    headers: [],
  };
  const { program, notes } = capturedProgram({ units: [unit], linkOptions: '', offset: [0, 0] });
  expect(program).toMatchObject({
    files: { '../my headers/inner.h': 'typedef T real;' },
    include: ['../my headers'],
    options: '-cl-std=CL2.0',
  });
  expect(program.defines).toEqual({ T: 'unsigned int', FAST: '1' });
  expect(notes).toEqual(['These build options are left out: -O3']);
});
