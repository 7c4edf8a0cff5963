import { statSync, writeFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import pino from 'pino';
import { expect, test } from 'vitest';
import { seriesId } from '../../shared/model/series.ts';
import { gridFor } from '../../shared/model/timeline.ts';
import { evenRows, tableOf } from '../storage/testing/samples.ts';
import { temporaryFolder } from '../testing/app.ts';
import { Feed } from './feed.ts';
import { openHistory } from './history-file.ts';
import { History } from './history.ts';
import { LiveTimeline } from './live.ts';

const log = pino({ level: 'silent' });
const MIB = 2 ** 20;
const HOUR_NS = 3600e9;
const WALL_NS = 1_800_000_000_000_000_000n;
const noise = (row, column) => 1500 + (Math.imul(row * 31 + column, 2654435761) >>> 8) / 2 ** 18;

function start(folder, { atNs = 0, memoryBytes = 8 * MIB, diskBytes = 64 * MIB } = {}) {
  const db = openHistory(folder, log);
  const live = new LiveTimeline(new History(db, diskBytes, log), memoryBytes, () => 0n);
  live.segment({ clockNs: 0n, wallNs: WALL_NS + BigInt(atNs) });
  return { db, live };
}

test('a 300 ms throttle is still visible at 24-hour zoom, after a restart and under a small disk budget', () => {
  const folder = temporaryFolder();
  const table = tableOf(Array(12).fill({ type: 'f32' }), { kind: 'telemetry', periodNs: 250e6 });
  const dipRow = 9000;
  const { live } = start(folder, { memoryBytes: MIB, diskBytes: 2 * MIB });
  live.declare(table);
  const startNs = BigInt(dipRow * 250e6);
  live.span({ ...table, id: 'episode', kind: 'throttle', name: 'power', startNs, endNs: startNs + 300_000_000n });
  for (let row = 0; row < 24 * 14_400; row += 14_400) {
    live.append(evenRows(table, row, row + 14_400, (at, column) => (at === dipRow ? 400 : noise(at, column))));
    live.commit();
  }
  live.finish();
  expect(statSync(path.join(folder, 'history.sqlite')).size).toBeLessThanOrEqual(2 * MIB);

  const later = start(folder, { atNs: 25 * HOUR_NS }).live;
  const day = { startNs: 0, endNs: 25 * HOUR_NS };
  const grid = gridFor(day, 2000);
  const id = seriesId(table, 'c0');
  expect(later.buckets(id, grid).min.filter((value) => value === 400)).toHaveLength(1);
  expect(later.statistics(id, day)).toMatchObject({ count: 24 * 14_400, min: 400 });
  expect(later.statistics(id, { startNs: 2250e9, endNs: 2251e9 })).toMatchObject({ min: 400, exact: false });
  expect(later.annotations(day, 2 ** grid.level)).toMatchObject({
    spans: [{ name: 'power', startNs: 2250e9, endNs: 2250.3e9 }],
    gaps: [{ reason: 'restart', startNs: 24 * HOUR_NS, endNs: 25 * HOUR_NS }],
  });
  later.finish();
});

test('rows that have left the ring keep their totals, and a replay says how coarse they are', () => {
  const table = tableOf([{ type: 'u32', aggregation: 'sum' }], { periodNs: 10_000 });
  const { live } = start(temporaryFolder(), { memoryBytes: MIB });
  live.declare(table);
  for (let row = 0; row < 1_000_000; row += 1000) live.append(evenRows(table, row, row + 1000, () => 2));

  const replayed = (range) => {
    let total = 0;
    for (const messages = live.messages(range); ;) {
      const { done, value } = messages.next();
      if (done) return { total, coarsestNs: value };
      if (value.method === 'append') total += value.value.columns[0].reduce((sum, count) => sum + count, 0);
    }
  };
  expect(live.statistics(seriesId(table, 'c0'), { startNs: 0, endNs: 1e10 }).aggregate).toBe(2_000_000);
  expect(replayed({ startNs: 9.99e9 + 1, endNs: 1e10 })).toEqual({ total: 2000, coarsestNs: 0 });
  const whole = replayed({ startNs: 0, endNs: 1e10 });
  expect(whole.total).toBe(2_000_000);
  expect(whole.coarsestNs).toBeGreaterThanOrEqual(64 * 10_000);
  live.finish();
});

test('what was committed outlives a server that never closed', () => {
  const folder = temporaryFolder();
  const table = tableOf([{}], { kind: 'telemetry', periodNs: 250e6 });
  const { db, live } = start(folder);
  live.declare(table);
  live.append(evenRows(table, 0, 10, () => 1));
  live.commit();
  live.append(evenRows(table, 10, 20, () => 1));
  db.close();
  const later = start(folder, { atNs: HOUR_NS }).live;
  expect(later.statistics(seriesId(table, 'c0'), { startNs: 0, endNs: HOUR_NS }).count).toBe(10);
  later.finish();
});

test('a full disk costs the history and not the live data', () => {
  const table = tableOf([{}], { kind: 'telemetry', periodNs: 250e6 });
  const { db, live } = start(temporaryFolder());
  db.pragma('max_page_count = 1');
  live.declare(table);
  live.append(evenRows(table, 0, 50_000, noise));
  live.commit();
  expect(live.statistics(seriesId(table, 'c0'), { startNs: 0, endNs: 24 * HOUR_NS }).count).toBe(50_000);
  live.finish();
});

test('a damaged history is set aside, and one in use is left to its server', () => {
  const folder = temporaryFolder();
  writeFileSync(path.join(folder, 'history.sqlite'), 'not a database, though long enough to be read as one'.repeat(9));
  const first = openHistory(folder, log);
  expect(first.memory).toBe(false);
  expect(readdirSync(folder).filter((name) => name.includes('damaged'))).toHaveLength(1);
  expect(openHistory(folder, log).memory).toBe(true);
  first.close();
});

test('a suspend opens a new segment and leaves a labelled gap', () => {
  let now = { clockNs: 5n, wallNs: WALL_NS };
  const feed = new Feed(expect.unreachable, () => now);
  const seen = [];
  feed.subscribe({ segment: (segment) => seen.push(segment), gap: (gap) => seen.push(gap) });
  now = { clockNs: 1005n, wallNs: WALL_NS + 60_000_001_000n };
  feed.sink.declare(tableOf([]));
  expect(seen.slice(1)).toMatchObject([now, { reason: 'suspended', startNs: 1005n - 60_000_000_000n, endNs: 1005n }]);
});
