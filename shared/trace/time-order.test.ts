import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inTimeOrder } from './time-order.ts';

test('spans come in the order of a stable sort by start, the longer first', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(6), fc.nat(3)), { maxLength: 60, size: 'max' }), (spans) => {
      const startNs = Float64Array.from(spans, ([start]) => start);
      const endNs = Float64Array.from(spans, ([start, length]) => start + length);
      const expected = [...spans.keys()].sort((a, b) => startNs[a] - startNs[b] || endNs[b] - endNs[a]);
      expect([...inTimeOrder(Int32Array.from(spans.keys()), { startNs, endNs }, new Int32Array(spans.length))]).toEqual(
        expected,
      );
    }),
    { seed: 1 },
  );
});
