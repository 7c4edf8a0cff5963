import { expect, test } from 'vitest';
import { BatchPool } from './batch-pool.ts';
import { evenRows, tableOf } from './testing/samples.ts';

const table = tableOf([{ type: 'bool' }, { type: 'f64' }]);
/** Over a megabyte, and of a length that leaves the doubles to be aligned. */
const batchOf = (value: number) => evenRows(table, 0, 50_001, () => value);

test('a batch keeps its memory until it has been read, and then gives it to another', () => {
  const pool = new BatchPool();
  const [first, second] = [1, 2].map((value) => pool.share(batchOf(value)));
  expect(new Set(first.batch.columns[1])).toEqual(new Set([1]));
  Atomics.sub(first.readers, 0, 1);
  const third = pool.share(batchOf(3));
  expect(third.batch.endNs.buffer).toBe(first.batch.endNs.buffer);
  expect([second, third].map(({ batch }) => [...new Set(batch.columns[1])])).toEqual([[2], [3]]);
});
