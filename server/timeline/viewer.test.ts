import pino from 'pino';
import { expect, test } from 'vitest';
import { seriesId } from '../../shared/model/series.ts';
import { decodeFrame } from '../../shared/protocol/frame.ts';
import { evenRows, tableOf } from '../storage/testing/samples.ts';
import { Topics } from '../topics.ts';
import { memoryHistory } from './history-file.ts';
import { History } from './history.ts';
import { LiveTimeline } from './live.ts';
import { beginRound } from './round.ts';
import { Viewer } from './viewer.ts';

const table = tableOf([{ type: 'u32', aggregation: 'sum' }], { periodNs: 10_000 });
const id = seriesId(table, 'c0');

function stage() {
  let rows = 0;
  const live = new LiveTimeline(new History(memoryHistory(), 2 ** 26, pino({ level: 'silent' })), 2 ** 26, () =>
    BigInt(rows * 10_000),
  );
  live.segment({ clockNs: 0n, wallNs: 0n });
  live.declare(table);
  const topics = new Topics();
  return {
    live,
    topics,
    sample: (count) => live.append(evenRows(table, rows, (rows += count), (row) => (row * 7919) % 1009)),
    round(...pages) {
      const round = beginRound(() => live);
      for (const { viewer } of pages) viewer.update(round, topics);
    },
  };
}

/** A page that follows the last 10 s, and lays each frame over what it has. */
function page() {
  const received = [];
  const max = new Map();
  const viewer = new Viewer((message) => {
    received.push(message);
    if (!(message instanceof Uint8Array)) return;
    const buckets = decodeFrame(message);
    buckets.max.forEach((value, at) =>
      Number.isNaN(value) ? max.delete(buckets.first + at) : max.set(buckets.first + at, value),
    );
  });
  viewer.open({
    type: 'view',
    id: 'v',
    source: 'live',
    series: [id],
    startNs: 0,
    endNs: 10e9,
    pixels: 500,
    follow: true,
  });
  return { viewer, received, max, frames: () => received.filter((message) => message instanceof Uint8Array) };
}

test('following sends only new buckets, and ends with the picture that a newcomer gets', () => {
  const { sample, round } = stage();
  const follower = page();
  for (let step = 0; step < 100; step++) {
    sample(3777);
    round(follower);
    follower.viewer.acknowledge();
  }
  const newcomer = page();
  round(newcomer);
  expect(newcomer.max.size).toBeGreaterThan(100);
  expect(follower.max).toEqual(newcomer.max);
  expect(decodeFrame(follower.frames().at(-1)).length).toBeLessThanOrEqual(4);
});

test('viewers at one zoom share one encoding', () => {
  const { sample, round } = stage();
  const [a, b] = [page(), page()];
  sample(1000);
  round(a, b);
  expect(a.frames()[0]).toBe(b.frames()[0]);
});

test('a viewer that stops answering is sent nothing, and catches up when it answers', () => {
  const { sample, round, topics } = stage();
  const stalled = page();
  for (let step = 0; step < 300; step++) {
    sample(1000);
    topics.publish({ name: 'step', initial: 0 }, step);
    round(stalled);
  }
  expect(stalled.received.filter(({ type }) => type === 'update')).toHaveLength(4);
  stalled.viewer.acknowledge();
  const newcomer = page();
  round(stalled, newcomer);
  expect(stalled.max).toEqual(newcomer.max);
  expect(stalled.received.filter(({ type }) => type === 'topic').map(({ value }) => value)).toEqual([0, 1, 2, 3, 299]);
});

test('a new span is sent with its track, without the old ones', () => {
  const { live, sample, round } = stage();
  const launch = (name, startNs) => live.span({ ...table, kind: 'kernel', name, startNs, endNs: startNs + 1000n });
  const watcher = page();
  sample(500_000);
  round(watcher);
  launch('first', 1_000_000_000n);
  round(watcher);
  launch('second', 4_000_000_000n);
  round(watcher);
  const last = (type) => watcher.received.findLast((message) => message.type === type);
  expect(last('index').index.spanTracks).toMatchObject([{ kind: 'kernel' }]);
  expect(last('annotations').spans).toMatchObject([{ name: 'second' }]);
});
