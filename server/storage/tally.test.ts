import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { Tally } from '../../shared/recordings/tally.ts';
import { TimelineReader } from './reader.ts';
import { evenRows, tableOf } from './testing/samples.ts';
import { TimelineWriter } from './writer.ts';

const ROWS = 100_000;
const HUGE = 2n ** 60n;
const table = tableOf([
  { type: 'u64', aggregation: 'sum' },
  { type: 'u64', aggregation: 'sum' },
  { type: 'u32', aggregation: 'or' },
  { type: 'f32', aggregation: 'mean' },
]);
const valueOf = (row, column) =>
  [BigInt(row), row === 40_000 ? HUGE : 1n, row === 50_000 ? 5 : 2, [1, 3, NaN, Infinity][row % 4]][column];

const db = new Database(':memory:');
const writer = new TimelineWriter(db, { zeroNs: 0n });
writer.declare(table);
writer.append(evenRows(table, 0, ROWS, valueOf));
writer.finish();

function total(range?) {
  const tallies = table.columns.map(({ aggregation }) => new Tally(aggregation));
  let extent;
  new TimelineReader(db).total({ rows: (_, found) => ((extent = found), tallies), spans() {}, gaps() {} }, range);
  return { extent, figures: tallies.map((tally) => tally.figures()) };
}

test.each([
  [0, ROWS],
  [1000, 99_000],
  [32_768, 65_536],
])('the totals of rows %i to %i are exact, past 2^53 too', (first, end) => {
  const count = end - first;
  expect(total({ startNs: (first + 1) * 1000, endNs: end * 1000 })).toMatchObject({
    extent: { startNs: first * 1000, endNs: end * 1000 },
    figures: [
      { count, min: first, max: end - 1, aggregate: (count * (first + end - 1)) / 2 },
      { min: 1, max: HUGE, aggregate: HUGE + BigInt(count - 1) },
      { min: 2, max: 5, aggregate: 7 },
      { count: count / 2, missing: count / 2, min: 1, max: 3, mean: 2, aggregate: 2 },
    ],
  });
});

test('a range between two rows has no extent', () => {
  expect(total({ startNs: 1001, endNs: 1999 }).extent).toBeUndefined();
});
