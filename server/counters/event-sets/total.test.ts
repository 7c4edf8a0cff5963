import { expect, test } from 'vitest';
import { Total, acrossTiles } from './total.ts';

function total(column, values, durations = [1, 3]) {
  const result = new Total({ name: 'x', unit: '', ...column });
  result.add(values, Float64Array.from(durations));
  return result;
}

test('counts are summed exactly, past 64 bits', () => {
  const big = total({ type: 'u64', aggregation: 'sum' }, BigUint64Array.of(2n ** 64n - 1n, 2n ** 53n + 1n));
  expect(big.value).toBe(2n ** 64n + 2n ** 53n);
  expect(acrossTiles([big, big])).toBe(2n ** 65n + 2n ** 54n);
});

test('levels are weighted by time, without their missing values', () => {
  expect(total({ type: 'f32', aggregation: 'mean' }, Float32Array.of(20, 60, NaN), [1, 3, 5]).value).toBe(50);
});

test('a card averages its tiles’ percentages and adds their rates', () => {
  const tiles = (unit) => [10, 30].map((n) => total({ type: 'f64', aggregation: 'mean', unit }, Float64Array.of(n, n)));
  expect([acrossTiles(tiles('%')), acrossTiles(tiles('GB/s'))]).toEqual([20, 40]);
});

test('flags are ORed, and codes and empty series have no value', () => {
  expect(total({ type: 'u32', aggregation: 'or' }, Uint32Array.of(1, 4)).value).toBe(5n);
  expect(total({ type: 'u32', aggregation: 'none' }, Uint32Array.of(1, 4)).value).toBeNull();
  expect(total({ type: 'u32', aggregation: 'sum' }, new Uint32Array(), []).value).toBeNull();
});
