import path from 'node:path';
import { expect, test } from 'vitest';
import { tableId } from '../../../shared/model/series.ts';
import { forwardingSink } from '../../../shared/model/sink.ts';
import { feed } from '../../live/feed.ts';
import { liveTimeline } from '../../live/live.ts';
import { nowNs } from '../../system/clock.ts';
import { rig } from '../../counters/testing/rig.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { summarizeFile } from '../any-file.ts';
import { recordLive } from './live-recording.ts';
import { writeRange } from './range.ts';
import { within } from './window.ts';

test('keeps the rows that end in a window, the spans that overlap it, and its own part of a gap', () => {
  const kept = [];
  const sink = within(
    { startNs: 1020n, endNs: 1045n },
    forwardingSink(({ value }) => void kept.push(value)),
  );
  const rows = {
    table: 't',
    endNs: Float64Array.of(10, 20, 30, 40, 50, 60),
    durationNs: new Float64Array(6).fill(10),
    columns: [Uint32Array.of(1, 2, 3, 4, 5, 6)],
  };
  for (const baseNs of [900n, 1000n, 1100n]) sink.append({ ...rows, baseNs });
  for (const startNs of [1000n, 1040n, 1045n]) sink.span({ startNs, endNs: startNs + 20n });
  sink.gap({ startNs: 1040n, endNs: 1140n, lostRows: 200 });

  expect(kept).toMatchObject([
    { baseNs: 1000n, endNs: Float64Array.of(30, 40), columns: [Uint32Array.of(3, 4)] },
    { startNs: 1040n, endNs: 1060n },
    { startNs: 1040n, endNs: 1045n, lostRows: 10 },
  ]);
});

test.each([
  ['mean', 10, [10]],
  ['sum', 10, []],
  ['sum', 60, [100]],
])('a row with a %s that ends %i ns into the window is kept for %j', (aggregation, endNs, durations) => {
  const kept = [];
  const keep = ({ value }) => void kept.push(...(value.durationNs ?? []));
  const sink = within({ startNs: 0n, endNs: 1000n }, forwardingSink(keep));
  const table = { device: 'gpu', tile: null, group: 'Slow', columns: [{ aggregation }] };
  sink.declare(table);
  const row = { endNs: Float64Array.of(endNs), durationNs: Float64Array.of(100), columns: [] };
  sink.append({ table: tableId(table), baseNs: 0n, ...row });
  expect(kept).toEqual(durations);
});

test('a recording holds its duration, though the server is too busy to stop it in time', async () => {
  const { app, sim } = rig('max');
  const file = path.join(temporaryFolder(), 'busy.zescope');
  const request = { name: 'Busy', owner: 'ada', events: ['GpuTime'], periodNs: 1e6, durationNs: 100e6 };
  const recording = await recordLive(app, file, request);
  // Reading the simulator blocks this process, while the streams run on far past the end.
  const lateNs = nowNs() + 500_000_000n;
  while (!sim.read().totals.every(({ lastNs }) => lastNs > lateNs));
  await recording.ended;

  const { series, durationNs } = await summarizeFile(file);
  // A row of counts that is kept reaches back by no more than it reaches in.
  expect(durationNs).toBeLessThanOrEqual(200e6);
  const tiles = series.filter(({ name, tile }) => name === 'GpuTime' && tile !== null);
  // 100 ms are 152.6 periods of 655,360 ns. A stream's first row takes two.
  expect(tiles).toHaveLength(4);
  for (const { count } of tiles) expect(Math.abs(count - 152.6)).toBeLessThan(3);
});

test('a recording that ends before its counters’ first row says so', async () => {
  const file = path.join(temporaryFolder(), 'short.zescope');
  const request = { name: 'Short', owner: 'ada', events: ['GpuTime'], periodNs: 4e9, durationNs: 1e6 };
  const machine = rig('arc');
  // However slow the machine is, no report comes.
  machine.sim.fault('zetMetricStreamerReadData', { fail: 'UNKNOWN', after: 1 });
  await (
    await recordLive(machine.app, file, request)
  ).ended;
  expect((await summarizeFile(file)).warnings).toEqual([expect.stringContaining('gave no row')]);
});

test('a recording has only its own part of an hour of throttling', async () => {
  const { app } = testApp();
  const live = app.get(liveTimeline);
  const [open, timed, saved] = ['open', 'timed', 'saved'].map((name) => path.join(temporaryFolder(), name));
  const about = { name: 'Hot', owner: 'ada' };
  const beforeNs = nowNs();
  const recordings = [
    await recordLive(app, open, { ...about, periodNs: 1e6 }),
    await recordLive(app, timed, { ...about, periodNs: 1e6, durationNs: 60e9 }),
  ];
  const endNs = nowNs();
  const where = { device: 'gpu', tile: null, provenance: 'measured' };
  app
    .get(feed)
    .sink.span({ ...where, kind: 'throttle', id: 'hot', name: 'thermal', startNs: endNs - 3600n * 10n ** 9n, endNs });
  await Promise.all(recordings.map(({ stop }) => stop()));
  await writeRange(app, saved, about, { startNs: live.place(endNs) - 3e9, endNs: live.place(endNs) - 1e9 });

  const throttledNs = async (file) => (await summarizeFile(file)).throttles[0].totalNs;
  for (const file of [open, timed]) expect(await throttledNs(file)).toBeLessThanOrEqual(Number(endNs - beforeNs));
  expect(await throttledNs(saved)).toBe(2e9);
});
