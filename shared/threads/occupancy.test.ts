import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coreRows } from './cores.ts';
import { limitFromResources, meanOf, meansOf, occupancyOf, peakOf } from './occupancy.ts';
import { tableOf } from './testing/tables.ts';
import { timingOf } from './timing.ts';

const timing = timingOf(
  tableOf(
    [
      [0, 10],
      [5, 10],
      [10, 20],
      [30, 40],
    ],
    { core: [7, 7, 7, 7] },
  ),
);

test('occupancy is the mean number of threads running', () => {
  const occupancy = occupancyOf(timing);
  expect([...meansOf(occupancy, 0, 40, 4)]).toEqual([1.5, 1, 0, 1]);
  expect([meanOf(occupancy, 6, 8), meanOf(occupancy, 0, 40)]).toEqual([2, 35 / 40]);
  expect(peakOf(occupancy)).toBe(2);
  expect([...meansOf(occupancyOf(timing, Uint8Array.of(0, 1, 0, 1)), 0, 40, 4)]).toEqual([0.5, 0, 0, 1]);
});

test('each step’s mean is the threads’ time in it over its length, however they bunch', () => {
  const span = fc.tuple(fc.nat(99), fc.integer({ min: 1, max: 30 })).map(([start, length]) => [start, start + length]);
  fc.assert(
    fc.property(fc.array(span, { maxLength: 300, size: 'max' }), (spans) => {
      const rows = [[0, 1], ...spans];
      const within = (from) =>
        rows.reduce((sum, [a, b]) => sum + Math.max(0, Math.min(b, from + 8) - Math.max(a, from)), 0);
      const expected = Array.from({ length: 18 }, (_, step) => within(8 * step - 8) / 8);
      expect([...meansOf(occupancyOf(timingOf(tableOf(rows))), -8, 136, 18)]).toEqual(expected);
    }),
  );
});

test('a core is busy while any of its threads runs', () => {
  expect(coreRows(timing)).toMatchObject([{ core: 7, threads: 4, peak: 2, busy: 30, lastEnd: 40, median: 10 }]);
});

test.each([
  [{}, 640, /thread slots/],
  [{ threadsPerGroup: 24 }, 480, /work-group size/],
  [{ threadsPerGroup: 1, groupsPerUnit: 32 }, 320, /small work-groups/],
  [{ localBytes: { perUnit: 65_536, perGroup: 20_000 } }, 120, /local memory/],
  [{ registers: { perUnit: 65_536, perThread: 64 * 32 } }, 320, /registers/],
])('the limit of 10 units of 64 slots, with %j, is %i', (resources, threads, reason) => {
  const limit = limitFromResources({ units: 10, threadsPerUnit: 64, threadsPerGroup: 4, ...resources });
  expect(limit.threads).toBe(threads);
  expect(limit.reason).toMatch(reason);
});

test('a small launch sets its own limit', () => {
  expect(limitFromResources({ units: 10, threadsPerUnit: 64, threadsPerGroup: 4 }, [3, 2]).threads).toBe(24);
});
