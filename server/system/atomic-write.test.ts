import { chmodSync, lstatSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { replaceFile, writeOutput } from './atomic-write.ts';
import { explained } from './file-errors.ts';

test('a write that fills the disk names the user’s file, and leaves it as it was', async () => {
  const folder = temporaryFolder();
  const file = path.join(folder, 'out.csv');
  writeFileSync(file, 'before');
  const writing = replaceFile(file, (draft) => explained('write', draft, () => writeFileSync('/dev/full', 'after')));
  await expect(writing).rejects.toThrow(`Cannot write ${file}: the disk is full.`);
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['out.csv'], 'before']);
});

test.each([0o600, 0o640, 0o755])('a file of mode %o keeps it, and a link to it stays a link', async (mode) => {
  const [file, link] = ['out', 'link'].map((name) => path.join(temporaryFolder(), name));
  writeFileSync(file, 'before');
  chmodSync(file, mode);
  symlinkSync(file, link);
  await writeOutput(link, 'after');
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['after', mode]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test('a download that breaks off leaves the earlier file', async () => {
  const file = path.join(temporaryFolder(), 'out');
  writeFileSync(file, 'before');
  async function* broken() {
    yield Buffer.from('half');
    throw new Error('It broke off.');
  }
  await expect(writeOutput(file, broken())).rejects.toThrow('It broke off.');
  expect([readdirSync(path.dirname(file)), readFileSync(file, 'utf8')]).toEqual([['out'], 'before']);
});

test('a file that is kept as NAME.old takes its journal along', async () => {
  const folder = temporaryFolder();
  for (const name of ['run', 'run-journal', 'run.old', 'run.old-journal']) writeFileSync(path.join(folder, name), name);
  await writeOutput(path.join(folder, 'run'), 'new', { keepOld: true });
  const found = readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name), 'utf8')]);
  expect(Object.fromEntries(found)).toEqual({ run: 'new', 'run.old': 'run', 'run.old-journal': 'run-journal' });
});

test('a device is written to, not replaced', async () => {
  await expect(writeOutput('/dev/full', 'text')).rejects.toThrow('Cannot write /dev/full: the disk is full.');
});
