import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { fixture, fixturePath } from '../../recordings/formats/testing/read.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { checkOutputs } from './outputs.ts';

const SOURCE = '__kernel void nothing() {}';

test.each([
  'export trace.json --format csv -o link',
  'compare trace.json trace.json --markdown ./trace.json',
  'compare trace.json trace.json --markdown report --junit report',
  'record --simulate arc -o trace.json -- cat trace.json',
  'run nothing.cl --global 1 -o nothing.cl',
  'run nothing.cl --global 1 --save-source nothing.cl',
  'run nothing.cl --global 1 --save out=nothing.cl',
])('%s is refused, and loses nothing', async (command) => {
  const cwd = temporaryFolder();
  const [trace, source] = ['trace.json', 'nothing.cl'].map((name) => path.join(cwd, name));
  copyFileSync(fixturePath('trace.json'), trace);
  symlinkSync(trace, path.join(cwd, 'link'));
  writeFileSync(source, SOURCE);
  const { code, stderr } = await runCli(command.split(' '), { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining('Choose another name')]);
  expect([trace, source].map((file) => readFileSync(file, 'utf8'))).toEqual([fixture('trace.json'), SOURCE]);
});

test.each([
  ['-', 'cannot write to stdout'],
  ['.', 'it is a folder'],
  ['no/such/folder', 'there is no such file or folder'],
])('the output %s is refused before any work', (file, cause) => {
  expect(() => checkOutputs({ '-o': file })).toThrow(cause);
});
