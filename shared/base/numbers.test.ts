import { expect, test } from 'vitest';
import { firstWhere, median, quantile, selectQuantile } from './numbers.ts';

test('a quantile interpolates between neighbours, and of nothing is not a number', () => {
  expect([0, 0.25, 0.5, 1].map((fraction) => quantile([10, 20, 40], fraction))).toEqual([10, 15, 20, 40]);
  expect(median([100, 9, 10, 2])).toBe(9.5);
  expect(median([])).toBeNaN();
});

test.each([
  ['scattered', (at) => Math.sin(at * at)],
  ['few and tied', (at) => at % 3],
  ['partly missing', (at) => (at % 2 ? NaN : at % 1009)],
])('selecting among many %s values agrees with sorting them', (_, valueAt) => {
  const values = new Float64Array(70_000).map((__, at) => valueAt(at));
  const sorted = values.toSorted();
  for (const fraction of [0, 0.25, 0.5, 0.99, 1])
    expect(selectQuantile(values.slice(), fraction)).toBe(quantile(sorted, fraction));
});

test('a search finds the first of equal values, or the end', () => {
  const values = [1, 3, 3, 7];
  const firstFrom = (least) => firstWhere(0, values.length, (index) => values[index] >= least);
  expect([0, 3, 4, 8].map(firstFrom)).toEqual([0, 1, 3, 4]);
});
