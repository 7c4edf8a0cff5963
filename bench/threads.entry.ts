// Time and memory of the thread analysis at ten times the size, and of drawing lanes beside a fill for each bar.
import assert from 'node:assert/strict';
import { findingsOf } from '../shared/threads/findings/all.ts';
import { lanesOf } from '../shared/threads/lanes.ts';
import { launchTable } from '../shared/threads/testing/tables.ts';
import { timingOf } from '../shared/threads/timing.ts';
import type { Palette } from '../web/canvas/palette.ts';
import { Raster } from '../web/canvas/raster.ts';
import { drawLanes } from '../web/threads/draw-lanes.ts';
import { modelOf, type ThreadModel } from '../web/threads/model.ts';

const SIZES = [100_000, 1_000_000];
const STRIDE = 5003;
const ROUNDS = 5;

function quickestMs(work: () => unknown): number {
  const times = Array.from({ length: ROUNDS }, () => {
    const began = performance.now();
    work();
    return performance.now() - began;
  });
  return Math.min(...times);
}

function bytesIn(value: unknown): number {
  if (ArrayBuffer.isView(value)) return value.byteLength;
  return value && typeof value === 'object'
    ? Object.values(value).reduce((sum: number, part) => sum + bytesIn(part), 0)
    : 0;
}

/** The baseline: the same pixels in memory, with one rectangle for each bar. */
function fillEachBar(raster: Raster, { bars, lanes, span }: ThreadModel): void {
  const scale = raster.width / span;
  raster.pixels.fill(0);
  lanes.items.forEach((record, k) => {
    const top = Math.floor((lanes.laneOf[record] / lanes.count) * raster.height);
    raster.fill(Math.floor(bars.start[k] * scale), top, Math.ceil(bars.end[k] * scale), top + 1, bars.shade[k]);
  });
}

function measure(groups: number): Record<string, number> {
  const table = launchTable({ groups, cores: 128, slots: 8, cycles: (group) => (group % STRIDE === 7 ? 3e5 : 1e5) });
  const timing = timingOf(table);
  const truth = table.trueStartNs!;
  assert(timing.start.every((start, i) => Math.abs(start - (truth[i] - truth[0])) < 0.0025 * timing.span));
  assert.deepEqual(findingsOf(timing)[0].groups, Array.from(table.group!.filter((group) => group % STRIDE === 7)));

  const model = modelOf(table);
  const raster = new Raster(1800, 600);
  const palette = { surface: '#ffffff', series: Array<string>(8).fill('#0072b2') } as Palette;
  const scene = {
    model,
    palette,
    range: { start: 0, end: model.span },
    laneHeight: raster.height / model.lanes.count,
    scrollTop: 0,
  };
  assert.equal(drawLanes(raster, scene), groups);
  return {
    'align (ms)': quickestMs(() => timingOf(table)),
    'findings (ms)': quickestMs(() => findingsOf(timing)),
    'lanes (ms)': quickestMs(() => lanesOf(timing)),
    'view model (MB)': bytesIn(model) / 1e6,
    'draw, binned (ms)': quickestMs(() => drawLanes(raster, scene)),
    'draw, a fill per bar (ms)': quickestMs(() => fillEachBar(raster, model)),
  };
}

const [small, large] = SIZES.map(measure);
const rounded = (value: number): number => Number(value.toPrecision(3));
console.table(
  Object.keys(small).map((work) => ({
    work,
    '100 k threads': rounded(small[work]),
    '1 M threads': rounded(large[work]),
    ratio: rounded(large[work] / small[work]),
  })),
);
console.log(
  `Binning is ${rounded(large['draw, a fill per bar (ms)'] / large['draw, binned (ms)'])}× the speed of a fill per bar.`,
);
