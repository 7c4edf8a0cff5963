import { expect, test } from 'vitest';
import { contentsOf, type Contents } from '../arguments/contents.ts';
import { outputCheckOf } from '../run/output-check.ts';
import { difference, summarize } from './values.ts';

const float = { kind: 'scalar', scalar: 'float', size: 4 } as const;
const floats = (...values: number[]) => contentsOf(new Uint8Array(new Float32Array(values).buffer));
const verdict = (actual: Contents, reference: Contents, varying?: string[]) =>
  outputCheckOf([difference('c', float, actual, reference) ?? []].flat(), varying).verdict;

test('outputs are judged by value, allowing for rounding', () => {
  expect(verdict(floats(-0, NaN), floats(0, NaN))).toBe('identical');
  expect(verdict(floats(100.001, 100, 1e-4), floats(100, 100, 0))).toBe('close');
  expect(verdict(floats(1, 1, 2, 3e38), floats(1, 1, 1, 3e38))).toBe('different');
  expect(verdict(floats(NaN, NaN, 1, 2, 3e38), floats(NaN, NaN, 1, 1, 3e38))).toBe('different');
  expect(verdict(floats(NaN), floats(1))).toBe('different');
  expect(verdict(floats(1), floats(Infinity))).toBe('different');
  expect(verdict(floats(2), floats(1), ['c'])).toBe('unstable');
});

test('a difference names its first element', () => {
  expect(difference('c', float, floats(1, 5, 6), floats(1, 2, 3))?.description).toBe(
    'c[1] is 5 against 2, and 1 more value differs',
  );
});

test('every element counts in the totals, wherever the loop leaves off', () => {
  for (const count of [1, 7, 8, 9, 21]) {
    const values = Array.from({ length: count }, (_, at) => count - at);
    expect(summarize(floats(...values), float)).toMatchObject({ sum: (count * (count + 1)) / 2, min: 1, max: count });
    expect(summarize(floats(NaN, ...values), float)).toMatchObject({ min: 1, max: count, nans: 1 });
  }
});

test('a NaN is counted, and is not taken for zero', () => {
  expect(summarize(floats(3, NaN, -1), float)).toMatchObject({ sum: NaN, min: -1, max: 3, nans: 1, count: 3 });
});
