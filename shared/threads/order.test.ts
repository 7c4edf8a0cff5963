import { quantile, selectQuantile } from '../base/numbers.ts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { indices, masked, part, partition, sortedBy } from './order.ts';

/** Long enough for the radix sort, with keys of one, several or more than 32 bits. */
const keysUpTo = (...largest) =>
  fc.constantFrom(...largest).chain((max) => fc.array(fc.integer({ min: 0, max }), { maxLength: 200, size: 'max' }));

test('the radix sort agrees with a stable comparison sort, and leaves its input alone', () => {
  fc.assert(
    fc.property(keysUpTo(1, 5000, 2 ** 32 - 1, 2 ** 52), (keys) => {
      const items = indices(keys.length).reverse();
      expect([...sortedBy(items, Float64Array.from(keys))]).toEqual([...items].sort((a, b) => keys[a] - keys[b]));
      expect(items).toEqual(indices(keys.length).reverse());
    }),
  );
});

test('a partition has a part for each key, dense or sparse', () => {
  fc.assert(
    fc.property(keysUpTo(3, 150, 2 ** 32 - 1), (keys) => {
      const parts = partition(indices(keys.length), Uint32Array.from(keys));
      const distinct = [...new Set(keys)].sort((a, b) => a - b);
      expect([...parts.keys]).toEqual(distinct);
      expect(distinct.map((_, index) => [...part(parts, index)])).toEqual(
        distinct.map((key) => [...keys.keys()].filter((i) => keys[i] === key)),
      );
    }),
  );
});

test('selecting a quantile gives what sorting does', () => {
  fc.assert(
    fc.property(keysUpTo(2, 1e6), fc.constantFrom(0, 0.25, 0.5, 0.99, 1), (values, fraction) => {
      expect(selectQuantile(Float64Array.from(values), fraction)).toBe(
        quantile(Float64Array.from(values).sort(), fraction),
      );
    }),
  );
});

test('a mask keeps its items, or the others, in their order', () => {
  const [items, mask] = [Uint32Array.of(3, 0, 2), Uint8Array.of(0, 1, 1, 1)];
  expect([[...masked(items, mask)], [...masked(items, mask, 0)]]).toEqual([[3, 2], [0]]);
});
