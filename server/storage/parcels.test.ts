import { expect, test } from 'vitest';
import { Parcels, batchesIn } from './parcels.ts';

function batchOf(rows: number, value: number) {
  const filled = () => new Float64Array(rows).fill(value);
  return { table: 't', baseNs: 0n, endNs: filled(), durationNs: filled(), columns: [filled()] };
}

test('a full parcel goes at once, and none is overwritten by the batches after it', () => {
  const sent = [];
  const parcels = new Parcels((parcel) => sent.push(parcel), 3_600_000);
  parcels.add(batchOf(1, 1), '3');
  expect(sent).toHaveLength(0);
  parcels.add(batchOf(100_000, 2), '3');
  expect(sent).toHaveLength(2);
  parcels.add(batchOf(2, 3), '3');
  parcels.flush();
  const batches = sent.flatMap((parcel) => [...batchesIn(parcel)]);
  expect(batches.map(({ columns: [values] }) => values.reduce((sum, value) => sum + value))).toEqual([1, 200_000, 6]);
});
