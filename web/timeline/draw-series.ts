import { fractionOf, lengthOf, type Interval } from '../canvas/interval.ts';
import { blend, type Pixel, type Raster } from '../canvas/raster.ts';
import type { Plot } from './plot.ts';
import type { Chart } from './scene.ts';

/** Where and how a series is drawn, in device pixels. */
export interface Lane {
  top: number;
  bottom: number;
  ratio: number;
  color: Pixel;
  background: Pixel;
}

/** A plot by pixel column. NaN where there is nothing. */
export type Columns = Record<'low' | 'high' | 'mean', Float64Array>;

const OPACITY = { area: 0.11, extremes: 0.45 };
const LINE_PX = 1.25;
/** Samples at least this far apart are each shown by a dot. */
const DOT_SPACING_PX = 48;
/** A bucket wider than this is a sample at a moment, rather than a stretch of many. */
const WIDEST_BUCKET_PX = 4;

export function columnsOf({ points, bucketNs }: Plot, range: Interval, width: number): Columns {
  const [low, high, mean] = [0, 1, 2].map(() => new Float64Array(width).fill(NaN));
  const pixelsPerNs = width / lengthOf(range);
  const halfBucket = bucketNs * pixelsPerNs > WIDEST_BUCKET_PX ? 0 : (bucketNs * pixelsPerNs) / 2;
  for (let index = 0; index < points.length; index++) {
    const point = points[index];
    const x = (point.time - range.start) * pixelsPerNs;
    if (point.joined && index > 0) {
      const before = points[index - 1];
      const fromX = (before.time - range.start) * pixelsPerNs;
      const slope = (point.mean - before.mean) / (x - fromX);
      for (let column = Math.max(0, Math.floor(fromX) + 1); column < Math.min(width, Math.floor(x)); column++) {
        mean[column] = before.mean + slope * (column + 0.5 - fromX);
      }
    }
    if (x >= 0 && x < width) mean[Math.floor(x)] = point.mean;
    const first = Math.min(Math.round(x - halfBucket), Math.floor(x));
    const end = Math.max(Math.round(x + halfBucket), Math.floor(x) + 1);
    for (let column = Math.max(0, first); column < Math.min(width, end); column++) {
      if (!(low[column] <= point.low)) low[column] = point.low;
      if (!(high[column] >= point.high)) high[column] = point.high;
    }
  }
  return { low, high, mean };
}

function fillColumn({ pixels, width, height }: Raster, x: number, from: number, to: number, color: Pixel): void {
  const end = Math.min(height, to) * width;
  for (let at = Math.max(0, from) * width + x; at < end; at += width) pixels[at] = color;
}

/** Its ends may lie within a pixel, which is then partly covered: that keeps a slope smooth. */
function strokeColumn(raster: Raster, x: number, from: number, to: number, color: Pixel): void {
  const { pixels, width, height } = raster;
  const [first, last] = [Math.floor(from), Math.floor(to)];
  fillColumn(raster, x, first + 1, last, color);
  if (first >= 0 && first < height)
    pixels[first * width + x] = blend(pixels[first * width + x], color, first + 1 - from);
  if (last >= 0 && last < height) pixels[last * width + x] = blend(pixels[last * width + x], color, to - last);
}

function drawDots(raster: Raster, { points }: Plot, range: Interval, lane: Lane, yOf: (value: number) => number): void {
  const pixelsPerNs = raster.width / lengthOf(range);
  const sparse = raster.width / points.length >= DOT_SPACING_PX * lane.ratio;
  const radius = Math.round(1.5 * lane.ratio);
  for (let index = 0; index < points.length; index++) {
    const { time, mean, joined } = points[index];
    if (!sparse && (joined || points[index + 1]?.joined)) continue;
    const [x, y] = [Math.round((time - range.start) * pixelsPerNs), Math.round(yOf(mean))];
    raster.fill(x - radius, y - radius + 1, x + radius, y + radius - 1, lane.color);
    raster.fill(x - radius + 1, y - radius, x + radius - 1, y + radius, lane.color);
  }
}

/** The mean as a line over a band from each bucket's least to its greatest sample, so that no spike is lost. */
export function drawSeries(raster: Raster, chart: Chart, range: Interval, lane: Lane): void {
  const { top, bottom, color, background, ratio } = lane;
  const { low, high, mean } = columnsOf(chart, range, raster.width);
  const pixelsPerUnit = (bottom - top) / (chart.domain.high - chart.domain.low);
  const yOf = (value: number): number =>
    Math.max(top, Math.min(bottom, bottom - (value - chart.domain.low) * pixelsPerUnit));
  const [area, extremes] = [blend(background, color, OPACITY.area), blend(background, color, OPACITY.extremes)];
  const zero = Math.round(yOf(0));
  const half = (LINE_PX * ratio) / 2;

  for (let x = 0; x < raster.width; x++) {
    const y = yOf(mean[x]);
    const hasMean = !Number.isNaN(y);
    if (hasMean) fillColumn(raster, x, Math.min(zero, Math.round(y)), Math.max(zero, Math.round(y)), area);
    if (low[x] < high[x]) fillColumn(raster, x, Math.floor(yOf(high[x])), Math.ceil(yOf(low[x])), extremes);
    if (!hasMean) continue;
    const before = x > 0 && !Number.isNaN(mean[x - 1]) ? yOf(mean[x - 1]) : y;
    strokeColumn(raster, x, Math.min(y, before) - half, Math.max(y, before) + half, color);
  }
  drawDots(raster, chart, range, lane, yOf);
}

/** Flags as a bar wherever any is set, over a thin line wherever they were sampled. */
export function drawFlags(
  raster: Raster,
  { points }: Plot,
  range: Interval,
  { top, bottom, color, ratio }: Lane,
): void {
  const xOf = (time: number): number => Math.floor(fractionOf(range, time) * raster.width);
  points.forEach(({ time, high, joined }, index) => {
    const left = xOf(joined && index > 0 ? points[index - 1].time : time);
    raster.fill(left, high === 0 ? bottom - Math.round(ratio) : top, xOf(time) + 1, bottom, color);
  });
}
