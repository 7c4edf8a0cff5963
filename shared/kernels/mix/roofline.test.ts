import { expect, test } from 'vitest';
import { placeOnRoofline } from './roofline.ts';

// In a millisecond, this device does 1e9 FLOPs or moves 1e8 bytes.
const ceilings = { precision: 'fp32', flopsPerSecond: 1e12, bytesPerSecond: 1e11 } as const;

test.each([
  [8e8, 1e7, 1e6, 'compute', '80% of the compute ceiling'],
  [8e8, 4e8, 1e6, 'compute', '80% of the compute ceiling'],
  [1e7, 9e7, 1e6, 'memory', '90% of the bandwidth ceiling'],
  [0, 1.05e8, 1e6, 'memory', '105% of the bandwidth ceiling'],
  [1e8, 4e8, 1e6, 'cached', '4 times what memory delivers'],
  [1e8, 2e7, 1e6, 'latency', '10% of the compute ceiling and 20% of the bandwidth ceiling'],
  [100, 400, 5000, 'too-short', 'larger size'],
])('%d FLOPs and %d bytes in %d ns: %s', (flops, bytes, timeNs, bound, words) => {
  const placed = placeOnRoofline({ flops, bytes, timeNs }, ceilings);
  expect(placed.bound).toBe(bound);
  expect(placed.verdict.replace(/\s%/g, '%')).toContain(words);
});

test('a kernel that moves no bytes has no intensity', () => {
  expect(placeOnRoofline({ flops: 1, bytes: 0, timeNs: 1e6 }, ceilings).flopsPerByte).toBeNull();
});
