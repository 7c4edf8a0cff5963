import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lanesOf } from './lanes.ts';
import { tableOf } from './testing/tables.ts';
import { timingOf } from './timing.ts';

test('lanes follow slice, core and slot, and records that overlap stack', () => {
  const table = tableOf(
    [
      [0, 9],
      [0, 5],
      [3, 8],
      [5, 9],
      [0, 1],
    ],
    { slice: [0, 1, 1, 1, 1], core: [9, 2, 2, 2, 2], slot: [0, 4, 4, 4, 1] },
  );
  expect([...lanesOf(timingOf(table)).laneOf]).toEqual([0, 2, 3, 2, 1]);
});

test('no lane holds two records at once, and there are no more lanes than that takes', () => {
  const span = fc.tuple(fc.nat(50), fc.integer({ min: 1, max: 20 })).map(([start, length]) => [start, start + length]);
  fc.assert(
    fc.property(fc.array(span, { minLength: 1, maxLength: 30 }), (rows) => {
      const { laneOf, count } = lanesOf(timingOf(tableOf(rows)));
      const running = rows.map(([at]) => [...rows.keys()].filter((i) => rows[i][0] <= at && at < rows[i][1]));
      for (const together of running) expect(new Set(together.map((i) => laneOf[i])).size).toBe(together.length);
      expect(count).toBe(Math.max(...running.map(({ length }) => length)));
    }),
  );
});
