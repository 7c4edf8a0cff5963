import fc from 'fast-check';
import { expect, test } from 'vitest';
import { modelOf } from './model.ts';
import { overviewOf } from './overview.ts';
import { tableOf } from './testing/tables.ts';

test('a table with no valid record has an empty overview', () => {
  const { headline, findings, sketch } = overviewOf(modelOf({ table: tableOf([[5, 5]], { core: [1] }) }));
  expect(headline).toMatchObject({ count: 1, invalid: 1, spanCycles: null, laneCount: 0 });
  expect([findings, sketch.shades.length]).toMatchObject([[{ kind: 'invalid-records' }], 0]);
});

test('records that lie further apart than a double can count still get lanes in which none overlap', () => {
  const start = fc.tuple(fc.constantFrom(0n, 2n ** 60n, 2n ** 63n), fc.bigInt(0n, 999n)).map(([a, b]) => a + b);
  const length = fc.constantFrom(1n, 300n, 2n ** 63n - 1000n);
  const record = fc.tuple(start, length, fc.nat(2));
  fc.assert(
    fc.property(fc.array(record, { minLength: 1, maxLength: 100, size: 'max' }), (records) => {
      const rows = records.map(([start, length]) => [start, start + length]);
      const { lanes, bars } = modelOf({ table: tableOf(rows, { slot: records.map(([, , slot]) => slot) }) });
      expect([...lanes.keys]).toEqual([...Array(lanes.count).keys()]);
      const overlaps = (k) => !lanes.bounds.includes(k) && bars.start[k] < bars.end[k - 1];
      expect([...lanes.items.keys()].filter(overlaps)).toEqual([]);
    }),
  );
});
