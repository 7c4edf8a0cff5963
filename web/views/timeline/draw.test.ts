import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { pixelOf, Raster } from '../../ui/canvas/raster.ts';
import { chartsOf } from './charts.ts';
import { drawOverview } from './draw-overview.ts';
import { Painter } from './draw.ts';
import { adjacent, hitTest } from './hit.ts';
import { plotOf } from './plot.ts';
import { layOut, stackSpans, underHeadings } from './rows.ts';
import { seriesTrack, spansTrack, traceTracks } from './track.ts';
import { gapWith, seriesWith, spanWith, cacheOf } from './testing/samples.ts';

const WIDTH = 200;
const WHITE = pixelOf('#ffffff');
const palette = {
  surface: '#ffffff',
  background: '#eeeeee',
  border: '#cccccc',
  muted: '#555555',
  danger: '#ff0000',
  series: Array(8).fill('#0000ff'),
};

const sceneWith = (fields) => ({
  range: { start: 0, end: WIDTH },
  ticks: [],
  charts: new Map(),
  spans: new Map(),
  throttles: [],
  gaps: [],
  ...fields,
});
const rowsOf = (...series) => series.map((one, index) => ({ ...seriesTrack(one), top: 50 * index, height: 50 }));

function chartScene(series, cache, range, gaps = []) {
  return sceneWith({
    range,
    gaps,
    charts: chartsOf([{ series, plot: plotOf(series, 'value', cache, range, gaps) }], 'zero', false),
  });
}

function paint(scene, rows, ratio = 1) {
  const raster = new Raster(WIDTH * ratio, 100 * ratio);
  const put = ({ pixels }, top) => raster.pixels.set(pixels, top * raster.width);
  const painter = new Painter({ ...raster, ratio, palette, put }, scene);
  painter.paint(rows, 0);
  const inked = (y) =>
    [...Array(raster.width).keys()].filter((x) => raster.pixels[y * ratio * raster.width + x] !== WHITE);
  return { inked, labels: painter.labels.map(({ text }) => text) };
}

test('a one-sample spike reaches the top of its track, wherever it falls and at any pixel ratio', () => {
  const series = seriesWith();
  fc.assert(
    fc.property(fc.integer({ min: 100, max: 400 }), fc.nat(), fc.constantFrom(1, 2), (buckets, spike, ratio) => {
      const cache = cacheOf(Array(buckets).fill(1));
      cache.max[spike % buckets] = 100;
      const top = paint(chartScene(series, cache, { start: 0, end: buckets }), rowsOf(series), ratio).inked(7);
      const x = (((spike % buckets) + 0.5) / buckets) * WIDTH * ratio;
      expect(top).toContain(Math.floor(x));
      expect(top.length).toBeLessThanOrEqual(3 * ratio);
    }),
  );
});

test('a hole is left blank, not drawn as zero', () => {
  const series = seriesWith();
  const cache = cacheOf([...Array(WIDTH).keys()].map((time) => (time >= 80 && time < 120 ? null : 5)));
  const { inked } = paint(chartScene(series, cache, { start: 0, end: WIDTH }), rowsOf(series));
  for (let y = 0; y < 49; y++) expect(inked(y).filter((x) => x >= 80 && x < 120)).toEqual([]);
  expect(inked(30)).toHaveLength(160);
});

test('a gap says why, and how much was lost', () => {
  const gaps = [gapWith({ startNs: 50, endNs: 150, lostRows: 1200 })];
  expect(paint(sceneWith({ gaps }), rowsOf(seriesWith())).labels).toEqual(['Dropped: 1,200 reports']);
});

test('a 300 ms throttle shows at 24-hour zoom, over its own tile only, and can be pointed at', () => {
  const span = spanWith({ kind: 'throttle', tile: 1, startNs: 43_200e9, endNs: 43_200.3e9 });
  const scene = sceneWith({ range: { start: 0, end: 86_400e9 }, throttles: [span] });
  const rows = rowsOf(seriesWith({ tile: 0 }), seriesWith({ tile: 1 }));
  const { inked } = paint(scene, rows);
  expect(inked(25)).toEqual([]);
  expect(inked(75)).toEqual([100, 101]);
  expect(hitTest(scene, rows, WIDTH, { x: 102, y: 75 })?.span).toBe(span);
  expect(hitTest(scene, rows, WIDTH, { x: 102, y: 25 })?.span).toBeUndefined();
});

test('a card shows the throttling of its tiles as one band, with every reason', () => {
  const throttles = [
    spanWith({ kind: 'throttle', tile: 0, name: 'power limit', startNs: 10, endNs: 100 }),
    spanWith({ kind: 'throttle', tile: 1, name: 'thermal limit', startNs: 50, endNs: 150 }),
  ];
  const { inked, labels } = paint(sceneWith({ throttles }), rowsOf(seriesWith()));
  expect(inked(25)).toHaveLength(140);
  expect(labels).toEqual(['Throttled: power limit, thermal limit']);
});

test('the minimap shades only the throttling of its own series’ device', () => {
  const series = seriesWith();
  const bounds = { start: 0, end: WIDTH };
  const chart = chartScene(series, cacheOf(Array(WIDTH).fill(0)), bounds).charts.get(series.id);
  const spans = [
    spanWith({ kind: 'throttle', startNs: 10, endNs: 13 }),
    spanWith({ kind: 'throttle', device: 'other card', startNs: 50, endNs: 53 }),
  ];
  const paint = vi.spyOn(Raster.prototype, 'paint').mockReturnValue();
  const context = { canvas: { width: WIDTH, height: 30 } };
  drawOverview({ context, palette, ratio: 1 }, { bounds, plotted: { chart, location: series }, spans });
  const [raster] = paint.mock.contexts;
  expect([...Array(WIDTH).keys()].filter((x) => raster.pixels[15 * WIDTH + x] !== WHITE)).toEqual([10, 11, 12]);
});

test('the area reaches from the line to zero, on either side of it', () => {
  const series = seriesWith();
  const cache = cacheOf([...Array(WIDTH).keys()].map((time) => (time < 100 ? 4 : -4)));
  // The lane is rows 6 to 46, so zero is at row 26. Column 100 has the line's step.
  const { inked } = paint(chartScene(series, cache, { start: 0, end: WIDTH }), rowsOf(series));
  expect([inked(25).at(0), inked(25).at(-1), inked(26).at(0), inked(26).at(-1)]).toEqual([0, 100, 100, 199]);
});

test('flags are a bar where any is set, and a line where none is', () => {
  const series = seriesWith({ aggregation: 'or' });
  const cache = cacheOf([...Array(WIDTH).keys()].map((time) => (time === 60 ? 2 : 0)));
  const { inked } = paint(chartScene(series, cache, { start: 0, end: WIDTH }), rowsOf(series));
  expect(inked(20)).toEqual([59, 60]);
  expect(inked(45)).toHaveLength(WIDTH);
});

test('overlapping spans get lanes of their own, and each is hit in its lane', () => {
  const spans = stackSpans(
    [
      ['inner', 20, 40],
      ['outer', 0, 100],
      ['next', 100, 150],
    ].map(([name, startNs, endNs]) => spanWith({ name, startNs, endNs })),
  );
  const rows = layOut([spansTrack({ id: 'kernels', kind: 'kernel', lane: '' })], () => 2, 0);
  const nameAt = (x, y) => hitTest(sceneWith({ spans }), rows, WIDTH, { x, y })?.span?.name;
  expect([nameAt(30, 10), nameAt(30, 30), nameAt(120, 10), nameAt(120, 30)]).toEqual([
    'outer',
    'inner',
    'next',
    undefined,
  ]);
});

test('host calls nest to any depth, and merged ones stay below their callers', () => {
  const call = (startNs, endNs, count = 1) => spanWith({ kind: 'host', startNs, endNs, count });
  const depths = (spans) =>
    stackSpans(spans)
      .get('kernels')
      .map(({ depth }) => depth);
  const levels = [...Array(50).keys()];
  expect(depths(levels.map((level) => call(level, 200 - level)))).toEqual(levels);
  expect(depths([call(0, 100), call(0, 50), call(49, 52, 3), call(51, 90), call(60, 70)])).toEqual([0, 1, 2, 1, 2]);
  expect(depths([call(0, 10), call(5, 15), call(12, 20), call(13, 14)])).toEqual([0, 1, 0, 2]);
});

test('only the part in view of a very tall row is painted', () => {
  const calls = [...Array(500).keys()].map((level) =>
    spanWith({ kind: 'host', name: `f${level}`, startNs: 0, endNs: 150 }),
  );
  const rows = layOut([spansTrack({ id: 'kernels', kind: 'host', lane: '' })], () => calls.length, 0);
  expect(paint(sceneWith({ spans: stackSpans(calls) }), rows).labels).toEqual(['f0', 'f1', 'f2', 'f3', 'f4', 'f5']);
});

test('the idle track names its cause, and the queue is as high as it is deep', () => {
  const [idle, queue] = layOut(
    traceTracks(['kernel', 'host'].map((kind) => ({ id: kind, kind, device: kind, tile: null, lane: '' }))).slice(0, 2),
    () => 1,
    0,
  );
  const stretch = { startNs: 50, endNs: 150, idleNs: 100, cause: 'compile', name: 'zeModuleCreate' };
  const known = { startNs: 0, endNs: WIDTH, idle: [stretch], queueDepth: [4, 0, 0, 1] };
  const scene = sceneWith({ activity: new Map([idle, queue].map(({ id }) => [id, known])) });
  const { inked, labels } = paint(scene, [idle, queue]);
  expect(labels).toEqual(['zeModuleCreate · The host was compiling']);
  expect([10, queue.top + 5, queue.top + 28].map((y) => inked(y).length)).toEqual([100, 50, 100]);
  const at = (x, y) => hitTest(scene, [idle, queue], WIDTH, { x, y });
  expect([at(100, 10).idle, at(10, 10).idle, at(10, 40).queueDepth]).toEqual([stretch, undefined, 4]);
});

test('tracks are listed by location: the card, then its tiles', () => {
  const tracks = [1, null, 0, 1].map((tile, id) => seriesTrack(seriesWith({ tile, id, name: `s${id}` })));
  expect(underHeadings(tracks, ({ tile }) => `tile ${tile}`).map(({ title }) => title)).toEqual([
    'tile null',
    's1',
    'tile 0',
    's2',
    'tile 1',
    's0',
    's3',
  ]);
});

test('stepping finds the nearest event in each direction, and never the one it starts from', () => {
  const events = [30, 10.4, 20].map((startNs) => ({ startNs, endNs: startNs + 1 }));
  expect([adjacent(events, 10, 1), adjacent(events, 30, -1), adjacent(events, 30, 1)]).toEqual([
    events[2],
    events[2],
    undefined,
  ]);
});
