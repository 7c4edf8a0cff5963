import { expect, test } from 'vitest';
import { contentsOf } from '../arguments/contents.ts';
import { groupCycles } from './group-cycles.ts';

test('a work-group lasts as long as its slowest valid record, across a carry of the counter', () => {
  // Start and end as low and high words, the location and the work-group. One region makes a record 16 words.
  const records = [
    [100, 7, 400, 7, 0, 2],
    [2 ** 32 - 50, 7, 450, 8, 0, 2],
    [900, 7, 0, 0, 0, 1],
    [10, 0, 30, 0, 0, 0],
    [0, 0, 0, 0, 0, 0],
  ];
  const words = new Uint32Array(32 + 16 * records.length).fill(9, 0, 32);
  records.forEach((record, at) => words.set(record, 32 + 16 * at));
  expect([...groupCycles(contentsOf(new Uint8Array(words.buffer)), 1, 3)]).toEqual([20, 0, 500]);
});
