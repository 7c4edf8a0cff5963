// Runs in the browser: the same moving buckets, drawn by the timeline and by uPlot.
import uPlot from 'uplot';
import type { Series } from '../../shared/model/series.ts';
import type { BucketRun } from '../../shared/protocol/update.ts';
import type { Palette } from '../../web/ui/canvas/palette.ts';
import { chartsOf } from '../../web/views/timeline/charts.ts';
import { SERIES_MARGIN_PX, drawRows } from '../../web/views/timeline/draw.ts';
import { plotOf } from '../../web/views/timeline/plot.ts';
import { requestsFor } from '../../web/views/timeline/requests.ts';
import { restack } from '../../web/views/timeline/rows.ts';
import { seriesTrack } from '../../web/views/timeline/track.ts';
import { overlay, type BucketCache } from '../../web/views/timeline/bucket-cache.ts';

const [TRACKS, WIDTH, TRACK_HEIGHT, FRAMES] = [32, 1600, 32, 150];
const WARM_UP_FRAMES = 30;
/** A 10 s window, which moves on by five buckets a frame, as it does in a round of updates. */
const [LEVEL, BUCKETS, STEP] = [23, 1192, 5];
const SPIKE = { bucket: 1400, value: 1000 };
const COLOR = '#0072b2';

export interface Drawing {
  /** The main thread's time for each frame. */
  frameMs: number[];
  /** Whether the one-sample spike of the first track reached its top, in the last frame. */
  showsSpike: boolean;
}

function noisyTrace(track: number): BucketCache {
  const length = BUCKETS + FRAMES * STEP;
  const noise = (index: number): number => Math.abs((Math.sin(index * 12.9898 + track * 78.233) * 43_758.5453) % 1);
  const mean = Float64Array.from(
    { length },
    (_, index) => 450 + 250 * Math.sin(index / 90 + track) + 60 * noise(index),
  );
  const max = mean.map((value, index) => value + 90 * noise(index + 0.3));
  max[SPIKE.bucket] = SPIKE.value;
  return {
    level: LEVEL,
    first: 0,
    length,
    mean,
    max,
    min: mean.map((value, index) => value - 90 * noise(index + 0.6)),
    perSecond: mean,
  };
}

const caches = Array.from({ length: TRACKS }, (_, track) => noisyTrace(track));

/** What the server would send of a cache for a frame. */
function runOf({ min, max, mean }: BucketCache, windowFirst: number): BucketRun {
  const [first, end] = [windowFirst === 0 ? 0 : windowFirst + BUCKETS - STEP - 2, windowFirst + BUCKETS];
  const part = (column: Float64Array): Float64Array => column.subarray(first, end);
  return { first, length: end - first, min: part(min), max: part(max), mean: part(mean) };
}

/** Reading a pixel makes the browser carry out the drawing that it has only recorded. */
async function timeFrames(contexts: CanvasRenderingContext2D[], draw: (first: number) => void): Promise<number[]> {
  const times: number[] = [];
  for (let frame = 0; frame <= FRAMES; frame++) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    draw(frame * STEP);
    // uPlot draws in a microtask.
    await Promise.resolve();
    for (const context of contexts) context.getImageData(0, 0, 1, 1);
    times.push(performance.now() - began);
  }
  return times.slice(WARM_UP_FRAMES);
}

function showsSpike(context: CanvasRenderingContext2D, topPx: number): boolean {
  const x = ((SPIKE.bucket - FRAMES * STEP) / BUCKETS) * context.canvas.width;
  const { data } = context.getImageData(x - 4, (topPx + 1) * devicePixelRatio, 10, 1);
  return data.some((red, at) => at % 4 === 0 && red < 240 && data[at + 3] > 0);
}

export async function timeline(): Promise<Drawing> {
  const [ratio, height] = [devicePixelRatio, TRACKS * TRACK_HEIGHT];
  const canvas = Object.assign(document.createElement('canvas'), { width: WIDTH * ratio, height: height * ratio });
  document.body.replaceChildren(canvas);
  const context = canvas.getContext('2d')!;
  const palette = { surface: '#ffffff', border: '#dcdfe5', series: Array<string>(8).fill(COLOR) } as Palette;
  const all = caches.map(
    (_, track) => ({ id: `${track}`, name: `${track}`, unit: '', aggregation: 'mean', periodNs: 5e4 }) as Series,
  );
  const rows = restack(all.map((series) => ({ ...seriesTrack(series), height: TRACK_HEIGHT })));
  const [request] = requestsFor({
    series: all,
    range: { start: 0, end: BUCKETS * 2 ** LEVEL },
    pixels: WIDTH,
    follow: true,
  });
  let held: BucketCache[] = [];

  const frameMs = await timeFrames([context], (first) => {
    held = caches.map((cache, track) => overlay(held.at(track), runOf(cache, first), request));
    const range = { start: first * 2 ** LEVEL, end: (first + BUCKETS) * 2 ** LEVEL };
    const plotted = all.map((series, track) => ({ series, plot: plotOf(series, 'value', held[track], range, []) }));
    const scene = {
      range,
      charts: chartsOf(plotted, 'zero', false),
      received: [],
      ticks: [],
      spans: new Map(),
      throttles: [],
      gaps: [],
    };
    drawRows({ context, width: WIDTH, height, ratio, palette }, scene, rows, 0);
  });
  return { frameMs, showsSpike: showsSpike(context, SERIES_MARGIN_PX.top) };
}

/** With `extremes`, it draws what the timeline does: the mean, filled below, over a band from least to greatest. */
export async function baseline(extremes: boolean): Promise<Drawing> {
  document.body.replaceChildren();
  const times = Float64Array.from({ length: caches[0].length }, (_, index) => index);
  const unseen = { stroke: 'transparent', width: 0, points: { show: false } };
  const options: uPlot.Options = {
    ...{ width: WIDTH, height: TRACK_HEIGHT, padding: [0, 0, 0, 0], legend: { show: false }, cursor: { show: false } },
    axes: [{ show: false }, { show: false }],
    scales: { x: { time: false }, y: { range: [0, SPIKE.value] } },
    series: [{}, { stroke: COLOR, fill: `${COLOR}1c`, points: { show: false } }, ...(extremes ? [unseen, unseen] : [])],
    bands: extremes ? [{ series: [2, 3], fill: `${COLOR}73` }] : [],
  };
  const charts = caches.map(() => new uPlot(options, undefined, document.body));
  const contexts = charts.map(({ ctx }) => ctx);
  const frameMs = await timeFrames(contexts, (first) => {
    caches.forEach(({ mean, max, min }, track) => {
      const columns = [times, mean, ...(extremes ? [max, min] : [])];
      charts[track].setData(columns.map((column) => column.subarray(first, first + BUCKETS)));
    });
  });
  return { frameMs, showsSpike: showsSpike(contexts[0], 4) };
}
