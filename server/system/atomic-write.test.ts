import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../testing/app.ts';
import { replaceFile } from './atomic-write.ts';
import { explained } from './file-errors.ts';

test('a write that fills the disk names the user’s file, and leaves it as it was', async () => {
  const folder = temporaryFolder();
  const file = path.join(folder, 'out.csv');
  writeFileSync(file, 'before');
  const writing = replaceFile(file, (draft) => explained('write', draft, () => writeFileSync('/dev/full', 'after')));
  await expect(writing).rejects.toThrow(`Cannot write ${file}: the disk is full.`);
  expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['out.csv'], 'before']);
});
