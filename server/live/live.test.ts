import { cpSync, statSync, writeFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import pino from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getStatistics } from '../../shared/api/timeline.ts';
import { sum } from '../../shared/base/numbers.ts';
import { seriesId } from '../../shared/model/series.ts';
import { gridFor } from '../../shared/model/timeline.ts';
import { ALL_TIME } from '../storage/replay.ts';
import { nowNs } from '../system/clock.ts';
import { evenRows, tableOf } from '../storage/testing/samples.ts';
import { temporaryFolder, testApp } from '../testing/app.ts';
import { Feed, feed } from './feed.ts';
import { openHistory } from './history-file.ts';
import { History } from './history.ts';
import { LiveTimeline, liveTimeline } from './live.ts';

const log = pino({ level: 'silent' });
const MIB = 2 ** 20;
const HOUR_NS = 3600e9;
const WALL_NS = 1_800_000_000_000_000_000n;
const noise = (row, column) => 1500 + (Math.imul(row * 31 + column, 2654435761) >>> 8) / 2 ** 18;

function start(folder, { atNs = 0, memoryBytes = 8 * MIB, diskBytes = 64 * MIB, clock = () => 0n } = {}) {
  const db = openHistory(folder, log);
  const live = new LiveTimeline(new History(db, diskBytes, log), memoryBytes, clock);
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
  const around = later.widen({ startNs: 2250e9, endNs: 2251e9 });
  expect(around.endNs - around.startNs).toBeGreaterThan(16e9);
  expect(later.statistics(id, around).min).toBe(400);
  expect(later.annotations(day, 2 ** grid.level)).toMatchObject({
    spans: [{ name: 'power', startNs: 2250e9, endNs: 2250.3e9 }],
    gaps: [{ reason: 'restart', startNs: 24 * HOUR_NS, endNs: 25 * HOUR_NS }],
  });
  later.finish();
});

test('a replay holds what was there when it began, however much arrives while it is read', async () => {
  const table = tableOf([{ type: 'u32', aggregation: 'sum' }, ...Array(8).fill({ type: 'f32' })], { periodNs: 1e9 });
  const { live } = start(temporaryFolder(), { memoryBytes: MIB / 4, diskBytes: MIB / 2 });
  live.declare(table);
  function add(from, to, value) {
    for (let row = from; row < to; row += 2000) {
      live.append(evenRows(table, row, row + 2000, (at, column) => (column === 0 ? value : noise(at, column))));
      live.commit();
    }
  }
  add(0, 10_000, 1);
  const messages = await live.withoutPruning(async () => {
    const waiting = live.messages({ startNs: 0, endNs: 1e15 });
    add(10_000, 50_000, 1000);
    return [...waiting];
  });
  expect(sum(messages.flatMap(({ method, value }) => (method === 'append' ? [...value.columns[0]] : [])))).toBe(10_000);
  live.finish();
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

test.each([1e5, 1e6, 10e6, 45e6, 250e6])(
  'a killed server has saved all but 2 s, unwatched, at a period of %d ns',
  (periodNs) => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const { app } = testApp({ mode: 'serve' });
    app.get(liveTimeline);
    const table = tableOf([{ type: 'u32', aggregation: 'sum' }], { periodNs });
    const { sink } = app.get(feed);
    const zeroNs = nowNs();
    const rowsBy = (ms) => Math.max(0, Math.floor((ms * 1e6) / periodNs));
    sink.declare(table);

    for (let ms = 100; ms <= 20_000; ms += 100) {
      const batch = evenRows(table, rowsBy(ms - 100), rowsBy(ms), (row) => row);
      sink.append({ ...batch, baseNs: zeroNs + batch.baseNs });
      // The worst moment is just before a commit.
      if (ms % 4000 === 0) {
        const left = temporaryFolder();
        cpSync(app.config.dataDir, left, { recursive: true });
        const later = start(left).live;
        const { count, aggregate } = later.statistics(seriesId(table, 'c0'), ALL_TIME);
        expect(count).toBeGreaterThanOrEqual(rowsBy(ms - 2000));
        expect(aggregate).toBe((count * (count - 1)) / 2);
        later.finish();
      }
      vi.advanceTimersByTime(100);
    }
  },
);

/** Two tiles that start at different times and work in bursts, and their card's total. */
function burstyCard(sink, zeroNs = 0n) {
  const tables = [0, 1, null].map((tile) => tableOf([{ type: 'u32', aggregation: 'sum' }], { tile, periodNs: 1e6 }));
  const work = (tile, row) => (tile === null ? work(0, row) + work(1, row) : (row + 31 * tile) % 97 < 9 ? 1000 : 1);
  for (const table of tables) sink.declare(table);
  return {
    ids: tables.map((table) => seriesId(table, 'c0')),
    run(fromRow, toRow) {
      for (const [position, table] of tables.entries()) {
        const batch = evenRows(table, Math.max(fromRow, 17 * position), toRow, (row) => work(table.tile, row));
        sink.append({ ...batch, baseNs: zeroNs + batch.baseNs });
      }
    },
  };
}

test('in coarse history every series has the same edges, so that tiles add up to their card', async () => {
  const { app, api } = testApp({ liveMemoryBytes: MIB / 2, mode: 'serve' });
  const zeroNs = nowNs();
  const { ids, run } = burstyCard(app.get(liveTimeline), zeroNs);
  for (let row = 0; row < 60_000; row += 1000) run(row, row + 1000);

  const nodeNs = 2 ** 26;
  const firstNode = Math.ceil(app.get(liveTimeline).place(zeroNs) / nodeNs);
  for (let node = firstNode + 10; node < firstNode + 110; node += 5) {
    const asked = { startNs: (node + 0.5) * nodeNs, endNs: (node + 45.5) * nodeNs };
    const { range, statistics } = await api.call(getStatistics, { source: 'live', series: ids, ...asked });
    const [first, second, card] = statistics;
    expect(first.aggregate + second.aggregate).toBe(card.aggregate);
    expect(Math.abs(card.count - (range.endNs - range.startNs) / 1e6)).toBeLessThanOrEqual(1);
    expect(range).toEqual({ startNs: node * nodeNs, endNs: (node + 46) * nodeNs });
    expect(card.exact).toBe(false);
  }
});

test('a selection keeps its rows after they have left the ring, until another takes its place', () => {
  let nowMs = 0;
  const { live } = start(temporaryFolder(), { memoryBytes: MIB / 2, clock: () => BigInt(nowMs * 1e6) });
  const { ids, run } = burstyCard(live);
  const selection = { startNs: 1000.5e6, endNs: 4000.5e6 };
  const saved = () => [...live.messages(selection)].flatMap(({ value }) => (value.table ? value.endNs.length : []));
  run(0, (nowMs = 5000));
  live.keep('page', selection);
  for (; nowMs < 60_000; nowMs += 1000) run(nowMs, nowMs + 1000);

  expect(live.widen(selection)).toEqual(selection);
  expect(live.statistics(ids[2], selection)).toMatchObject({ count: 3000, exact: true });
  expect(sum(saved())).toBe(3 * 3000);
  expect(live.statistics(ids[0], ALL_TIME).count).toBe(60_000);
  live.keep('page', { startNs: 50e9, endNs: 51e9 });
  expect(sum(saved())).toBeLessThan(3 * 60);
  live.finish();
});

test('a counter is one series, whichever group supplied it and across a restart', () => {
  const folder = temporaryFolder();
  const busy = { name: 'Busy', type: 'u32', aggregation: 'sum' };
  const basic = tableOf([busy], { group: 'Basic', periodNs: 250e6 });
  const memory = tableOf([{}, busy], { group: 'Memory', periodNs: 250e6 });
  const { live } = start(folder);
  for (const [turn, table] of [basic, memory, basic].entries()) {
    live.declare(table);
    live.append(evenRows(table, 10 * turn, 10 * turn + 10, () => turn + 1));
  }
  live.finish();
  const later = start(folder, { atNs: HOUR_NS }).live;
  expect(later.statistics('gpu/-/*/Busy', ALL_TIME)).toMatchObject({ count: 30, aggregate: 10 + 20 + 30 });
  expect(later.statistics('gpu/-/Basic/Busy', ALL_TIME)).toMatchObject({ count: 20, aggregate: 10 + 30 });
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
