import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readInput } from './read-input.ts';
import { temporaryFolder } from '../testing/app.ts';

test('a file is read up to its limit, and what is no file is refused with its cause', () => {
  const folder = temporaryFolder();
  const file = path.join(folder, 'data');
  writeFileSync(file, 'four');
  expect(readInput(file, 4).toString()).toBe('four');
  expect(() => readInput(file, 3)).toThrow('larger than the limit of 3 B');
  expect(() => readInput(`${file}s`, 4)).toThrow('there is no such file');
  expect(() => readInput(folder, 2 ** 20)).toThrow('it is a folder');
  expect(() => readInput('/dev/null', 4)).toThrow('it is a device');
});
