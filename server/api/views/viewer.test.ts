import fc from 'fast-check';
import pino from 'pino';
import { expect, test, vi } from 'vitest';
import { seriesId } from '../../../shared/model/series.ts';
import { evenRows, tableOf } from '../../storage/testing/samples.ts';
import { Picture, decodeMessage, followingView } from '../../testing/viewer.ts';
import { Topics } from '../../app/topics.ts';
import { memoryHistory } from '../../live/history-file.ts';
import { History } from '../../live/history.ts';
import { LiveTimeline } from '../../live/live.ts';
import { Ring } from '../../live/ring.ts';
import { joinParts, partsOf } from './grid-parts.ts';
import { Round } from './round.ts';
import { Viewer } from './viewer.ts';

const table = tableOf(Array(12).fill({ type: 'u32', aggregation: 'sum' }), { periodNs: 10_000 });
const ids = table.columns.map(({ name }) => seriesId(table, name));

/** The present is the end of the last row, unless the clock is made to lag. */
function stage() {
  let rows = 0;
  const clock = { lagNs: 0 };
  const history = new History(memoryHistory(), 2 ** 26, pino({ level: 'silent' }));
  const live = new LiveTimeline(history, 2 ** 27, () => BigInt(rows * 10_000 - clock.lagNs));
  live.segment({ clockNs: 0n, wallNs: 0n });
  live.declare(table);
  const topics = new Topics();
  return {
    live,
    topics,
    clock,
    sample: (count) => live.append(evenRows(table, rows, (rows += count), (row) => (row * 7919) % 1009)),
    span: (name, startNs, endNs, id) =>
      live.span({ ...table, id, kind: 'kernel', name, startNs: BigInt(startNs), endNs: BigInt(endNs) }),
    round(...pages) {
      const round = new Round(() => live, topics);
      for (const { viewer } of pages) viewer.update(round);
    },
  };
}

/** By default it follows the last 10 s of one series, in buckets of 33.6 ms, and answers when asked to. */
function page({ answers = true, topics = [], ...view } = {}) {
  const request = { ...followingView({ series: [ids[0]], windowNs: 10e9, pixels: 500 }), ...view };
  const received = [];
  const picture = new Picture(request.series.length);
  const viewer = new Viewer((data) => {
    const message = decodeMessage(data);
    received.push(message);
    picture.take(message);
    if (answers && message.ack) viewer.acknowledge();
  }, topics);
  viewer.open(request);
  return { viewer, request, picture, ofType: (type) => received.filter((message) => message.type === type) };
}

test('following sends only new buckets, and ends with the picture that a newcomer gets', () => {
  const { sample, round } = stage();
  const follower = page();
  for (let step = 0; step < 100; step++) {
    sample(3777);
    round(follower);
  }
  const newcomer = page();
  round(newcomer);
  expect(newcomer.picture.maxima[0].size).toBeGreaterThan(100);
  expect(follower.picture.maxima).toEqual(newcomer.picture.maxima);
  expect(follower.ofType('update').at(-1).views[0].runs[0].run.length).toBeLessThanOrEqual(4);
});

test('rows stamped ahead of the present are sent when it reaches them', () => {
  const { sample, round, clock } = stage();
  const follower = page();
  sample(100_000);
  for (clock.lagNs = 500e6; clock.lagNs > 0; clock.lagNs -= 100e6) round(follower);
  round(follower);
  expect(follower.picture.maxima[0].size).toBe(Math.ceil(1e9 / 2 ** 25));
});

test('viewers at one zoom share the reading of buckets and spans, whatever their windows', () => {
  const { live, sample, span, round } = stage();
  const pages = [page(), page({ endNs: 9e9, id: 5 }), page({ endNs: 20e9, pixels: 1000 })];
  sample(100_000);
  round(...pages);
  const [buckets, annotations] = [vi.spyOn(live, 'buckets'), vi.spyOn(live, 'annotations')];
  sample(4000);
  span('launch', 1.01e9, 1.02e9);
  round(...pages);
  expect([buckets.mock.calls.length, annotations.mock.calls.length]).toEqual([1, 1]);
  for (const { ofType } of pages) expect(ofType('annotations').at(-1).spans).toMatchObject([{ name: 'launch' }]);
});

test('the series of a table share one descent, and each gets its own values', () => {
  const [searches, pictures] = [[], []];
  for (const series of [[ids[2]], ids]) {
    const { live, round } = stage();
    const watcher = page({ series });
    live.append(evenRows(table, 0, 100_000, (_, column) => 10 * column));
    const find = vi.spyOn(Ring.prototype, 'find');
    round(watcher);
    searches.push(find.mock.calls.length);
    find.mockRestore();
    pictures.push(watcher.picture.maxima.map((maxima) => [...new Set(maxima.values())]));
  }
  expect(searches[0]).toBeGreaterThan(0);
  expect(searches[1]).toBe(searches[0]);
  expect(pictures).toEqual([[[20]], ids.map((_, column) => [10 * column])]);
});

test('a view of a day is updated about four times a second', () => {
  const { sample, round } = stage();
  const day = page({ endNs: 86_400e9 });
  for (let step = 0; step < 50; step++) {
    sample(4000);
    round(day);
  }
  expect(day.picture.updates).toBe(Math.ceil(2e9 / 2 ** 28));
});

test('a view too large for one round is completed by those that follow', () => {
  const { sample, round } = stage();
  const wide = page({ series: ids, endNs: 2 ** 30, pixels: 2 ** 14 });
  sample(110_000);
  for (let count = 0; count < 6; count++) round(wide);
  // 16,385 buckets of 16 bytes are just over a quarter of a MiB.
  expect(wide.ofType('update').map(({ views }) => views[0].runs.length)).toEqual(Array(6).fill(2));
  expect(wide.picture.maxima.map(({ size }) => size)).toEqual(Array(12).fill(16_385));
});

test('a viewer that stops answering is sent nothing, and catches up when it answers', () => {
  const { sample, round, topics } = stage();
  const stalled = page({ answers: false, topics: 'all' });
  for (let step = 0; step < 300; step++) {
    sample(1000);
    topics.publish({ name: 'step', initial: 0 }, step);
    round(stalled);
  }
  expect(stalled.ofType('update').filter(({ ack }) => ack)).toHaveLength(3);
  stalled.viewer.acknowledge();
  const newcomer = page();
  round(stalled, newcomer);
  expect(stalled.picture.maxima).toEqual(newcomer.picture.maxima);
  expect(stalled.ofType('topic').map(({ value }) => value)).toEqual([...Array(48).keys(), 299]);
});

test('a viewer gets only the topics and annotations that it asked for', () => {
  const { round, topics } = stage();
  const choosy = page({ topics: ['wanted'], annotations: false });
  for (const name of ['wanted', 'other']) topics.publish({ name, initial: 0 }, 1);
  round(choosy);
  expect(choosy.ofType('topic').map(({ name }) => name)).toEqual(['wanted']);
  expect(choosy.ofType('annotations')).toEqual([]);
});

test('an id that is open is refused', () => {
  const { viewer, request } = page();
  expect(() => viewer.open(request)).toThrow('View 1 was open already.');
});

test('a new span comes with its track, and a growing one without the launches under it', () => {
  const { sample, span, round } = stage();
  const watcher = page();
  sample(300_000);
  round(watcher);
  span('episode', 1e9, 3e9, 'growing');
  span('launch', 2e9, 2.001e9);
  sample(4000);
  round(watcher);
  span('episode', 1e9, 3.04e9, 'growing');
  sample(4000);
  round(watcher);
  expect(watcher.ofType('index').at(-1).index.spanTracks).toMatchObject([{ kind: 'kernel' }]);
  expect(watcher.ofType('annotations').at(-1).spans).toMatchObject([{ name: 'episode', endNs: 3.04e9 }]);
});

test('changes to spans add up to what a newcomer gets', () => {
  const spans = fc.record({ agoMs: fc.nat(300), lengthMs: fc.nat(80), id: fc.constantFrom(undefined, 'a', 'b') });
  const spansHeldBy = ({ ofType }) =>
    ofType('annotations')
      .reduce((held, { sinceNs, spans }) => [...held.filter(({ endNs }) => endNs < (sinceNs ?? 0)), ...spans], [])
      .map(({ startNs, endNs, count }) => `${startNs} ${endNs} ${count}`)
      .sort();
  fc.assert(
    fc.property(fc.array(spans, { maxLength: 30, size: 'max' }), (sent) => {
      const { clock, span, round } = stage();
      const [follower, newcomer] = [page(), page()];
      for (const [step, { agoMs, lengthMs, id }] of sent.entries()) {
        const presentMs = 1000 + 40 * step;
        clock.lagNs = -presentMs * 1e6;
        span('launch', (presentMs - agoMs - lengthMs) * 1e6, (presentMs - agoMs) * 1e6, id);
        round(follower);
      }
      round(newcomer);
      expect(spansHeldBy(follower)).toEqual(spansHeldBy(newcomer));
    }),
    { numRuns: 40 },
  );
});

test('a new view that outlasts a round comes over several, with each series and span once', () => {
  const { live, topics, sample, span, round } = stage();
  sample(1_000_000);
  span('long', 1e9, 9e9);
  for (let at = 0; at < 400; at++) span('short', at * 2 ** 24, at * 2 ** 24 + 1000);
  const [hurried, unhurried] = [page({ series: ids }), page({ series: ids })];
  round(unhurried);
  let rounds = 0;
  for (let isCutShort = true; isCutShort; rounds++) {
    const spent = new Round(() => live, topics, -1);
    hurried.viewer.update(spent);
    isCutShort = spent.wasCutShort;
  }
  expect(rounds).toBeGreaterThanOrEqual(ids.length);
  expect(hurried.picture.maxima).toEqual(unhurried.picture.maxima);
  const [{ spans }, ...later] = hurried.ofType('annotations');
  expect(later).toEqual([]);
  // Two short ones start in each bucket of 2^25 ns.
  expect(spans.map(({ count }) => count).sort()).toEqual([1, ...Array(200).fill(2)]);
});

test('a grid that is read in parts gives what it does whole', () => {
  const { live, sample } = stage();
  sample(100_000);
  const grid = { level: 18, first: 5, length: 2500 };
  const parts = partsOf(grid).map((part) => live.buckets(ids[0], part));
  expect(parts).toHaveLength(10);
  expect(joinParts(grid, parts)).toEqual(live.buckets(ids[0], grid));
});
