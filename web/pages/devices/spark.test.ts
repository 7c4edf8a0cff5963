import { expect, test } from 'vitest';
import { SPARK_POINTS, sparkValues } from './spark.ts';

test('keeps a dip of one bucket, and leaves a gap open', () => {
  // Ten buckets of 1 ns to a point, from time 1000.
  const min = new Float64Array(10 * SPARK_POINTS).fill(1600).fill(NaN, 20, 30);
  min[57] = 700;
  const values = sparkValues(
    { level: 0, first: 1000, length: min.length, min },
    1000 + min.length - 1,
    min.length,
    'min',
  );
  expect(values.slice(0, 7)).toEqual([1600, 1600, NaN, 1600, 1600, 700, 1600]);
});
