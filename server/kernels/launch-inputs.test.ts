import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { program } from '../../shared/kernels/launch.ts';
import { temporaryFolder } from '../testing/app.ts';
import { withSourceFiles } from './launch-inputs.ts';

test.each([
  ['#include TEXT(seven.h)', {}, ['seven.h']],
  ['#define HEADER seven.h\n#include TEXT(HEADER)', {}, ['seven.h']],
  ['#define NAME seven\r\n#include TEXT(NAME.h)\r\n', {}, ['seven.h']],
  ['#include TEXT(HEADER)', { defines: { HEADER: 'seven.h' } }, ['seven.h']],
  ['#include TEXT(FOLDER/eight.h)', { options: '-D FOLDER=lib' }, ['lib/eight.h']],
  ['#define HEADER "seven.h"\n#include HEADER', {}, ['seven.h']],
  ['#include PICK("seven.h", \\\n "lib/eight.h")', {}, ['seven.h', 'lib/eight.h']],
  ['#define A 1 // as in seven.h\n// see "seven.h"', {}, []],
])('the headers that %j names through a macro travel with it', (source, fields, headers) => {
  const folder = temporaryFolder();
  mkdirSync(path.join(folder, 'lib'));
  for (const [name, text] of Object.entries({ 'k.cl': source, 'seven.h': '', 'lib/eight.h': '' })) {
    writeFileSync(path.join(folder, name), text);
  }
  const { files } = withSourceFiles(program.parse({ source: 'k.cl', ...fields }), folder);
  expect(Object.keys(files)).toEqual(['k.cl', ...headers]);
});
