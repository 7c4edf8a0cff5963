import { clamp } from '../../shared/numbers.ts';
import { fractionOf, lengthOf, type Interval } from '../canvas/interval.ts';
import { blend, mix, type Pixel, type Raster } from '../canvas/raster.ts';
import type { Plot } from './plot.ts';
import { pointOf } from './points.ts';
import type { Chart } from './scene.ts';

/** Where and how a series is drawn, in device pixels. */
export interface Lane {
  top: number;
  bottom: number;
  ratio: number;
  color: Pixel;
  background: Pixel;
}

/** Heights are whole 256ths of a pixel from the raster's top, which keeps the loops below to integers. */
const SUBPIXEL_BITS = 8;
const SUBPIXELS = 1 << SUBPIXEL_BITS;
const NOTHING = -1 << 30;

/** A plot's heights by pixel column, or `NOTHING`. */
type Columns = Record<'low' | 'high' | 'mean', Int32Array>;
type Height = (value: number) => number;

const OPACITY = { area: 0.11, extremes: 0.45 };
const LINE_PX = 1.25;
/** Samples at least this far apart are each shown by a dot. */
const DOT_SPACING_PX = 48;
/** A bucket wider than this is a sample at a moment, rather than a stretch of many. */
const WIDEST_BUCKET_PX = 4;

function columnsOf({ points, bucketNs }: Plot, range: Interval, width: number, heightOf: Height): Columns {
  const [low, high, mean] = [0, 1, 2].map(() => new Int32Array(width).fill(NOTHING));
  const pixelsPerNs = width / lengthOf(range);
  const halfBucket = bucketNs * pixelsPerNs > WIDEST_BUCKET_PX ? 0 : (bucketNs * pixelsPerNs) / 2;
  let lastX = NaN;
  let lastY = NaN;
  for (let index = 0; index < points.length; index++) {
    const x = (points.time[index] - range.start) * pixelsPerNs;
    const y = heightOf(points.mean[index]);
    const own = Math.floor(x);
    if (index > 0 && points.joined[index]) {
      const slope = (y - lastY) / (x - lastX);
      for (let column = Math.max(0, Math.floor(lastX) + 1); column < own && column < width; column++) {
        mean[column] = lastY + slope * (column + 0.5 - lastX);
      }
    }
    lastX = x;
    lastY = y;
    if (own < 0 || own >= width) continue;
    mean[own] = y;
    const bottom = heightOf(points.low[index]);
    const top = heightOf(points.high[index]);
    const last = Math.min(width - 1, Math.max(own, (x + halfBucket - 0.5) | 0));
    for (let column = Math.max(0, Math.min(own, (x - halfBucket + 0.5) | 0)); column <= last; column++) {
      if (bottom > low[column]) low[column] = bottom;
      if (top < high[column] || high[column] === NOTHING) high[column] = top;
    }
  }
  return { low, high, mean };
}

/** Fills each column between two heights, in either order. */
function fillBetween({ pixels, width, height }: Raster, one: Int32Array, other: Int32Array, color: Pixel): void {
  const word = color | 0;
  for (let x = 0; x < width; x++) {
    if (one[x] === NOTHING || one[x] === other[x]) continue;
    const from = Math.max(0, Math.min(one[x], other[x]) >> SUBPIXEL_BITS);
    const to = Math.min(height, (Math.max(one[x], other[x]) + SUBPIXELS - 1) >> SUBPIXEL_BITS);
    for (let at = from * width + x, end = to * width; at < end; at += width) pixels[at] = word;
  }
}

/** The pixel at each end of a column's stroke is only partly covered, which keeps a slope smooth. */
function strokeLine({ pixels, width, height }: Raster, line: Int32Array, thicknessPx: number, color: Pixel): void {
  const half = Math.round((thicknessPx * SUBPIXELS) / 2);
  const word = color | 0;
  for (let x = 0; x < width; x++) {
    if (line[x] === NOTHING) continue;
    const before = x > 0 && line[x - 1] !== NOTHING ? line[x - 1] : line[x];
    const from = Math.min(before, line[x]) - half;
    const to = Math.max(before, line[x]) + half;
    const last = Math.min(height - 1, to >> SUBPIXEL_BITS);
    for (let y = Math.max(0, from >> SUBPIXEL_BITS); y <= last; y++) {
      const covered = Math.min(to, (y + 1) << SUBPIXEL_BITS) - Math.max(from, y << SUBPIXEL_BITS);
      pixels[y * width + x] = mix(pixels[y * width + x] | 0, word, covered);
    }
  }
}

function drawDots(raster: Raster, { points }: Plot, range: Interval, lane: Lane, heightOf: Height): void {
  const pixelsPerNs = raster.width / lengthOf(range);
  const sparse = raster.width / points.length >= DOT_SPACING_PX * lane.ratio;
  const radius = Math.round(1.5 * lane.ratio);
  for (let index = 0; index < points.length; index++) {
    if (!sparse && (points.joined[index] || points.joined[index + 1])) continue;
    const { time, mean } = pointOf(points, index);
    const [x, y] = [Math.round((time - range.start) * pixelsPerNs), Math.round(heightOf(mean) / SUBPIXELS)];
    raster.fill(x - radius, y - radius + 1, x + radius, y + radius - 1, lane.color);
    raster.fill(x - radius + 1, y - radius, x + radius - 1, y + radius, lane.color);
  }
}

/** The mean as a line over a band from each bucket's least to its greatest sample, so that no spike is lost. */
export function drawSeries(raster: Raster, chart: Chart, range: Interval, lane: Lane): void {
  const { top, bottom, color, background, ratio } = lane;
  const { domain } = chart;
  const perUnit = ((bottom - top) * SUBPIXELS) / (domain.high - domain.low);
  const heightOf: Height = (value) => (bottom * SUBPIXELS - (value - domain.low) * perUnit) | 0;
  const { low, high, mean } = columnsOf(chart, range, raster.width, heightOf);
  const zero = new Int32Array(raster.width).fill(heightOf(clamp(0, domain.low, domain.high)));

  fillBetween(raster, mean, zero, blend(background, color, OPACITY.area));
  fillBetween(raster, low, high, blend(background, color, OPACITY.extremes));
  strokeLine(raster, mean, LINE_PX * ratio, color);
  drawDots(raster, chart, range, lane, heightOf);
}

/** Flags as a bar wherever any is set, over a thin line wherever they were sampled. */
export function drawFlags(
  raster: Raster,
  { points }: Plot,
  range: Interval,
  { top, bottom, color, ratio }: Lane,
): void {
  const xOf = (time: number): number => Math.floor(fractionOf(range, time) * raster.width);
  const { time, high, joined } = points;
  time.forEach((end, index) => {
    const left = xOf(joined[index] && index > 0 ? time[index - 1] : end);
    raster.fill(left, high[index] === 0 ? bottom - Math.round(ratio) : top, xOf(end) + 1, bottom, color);
  });
}
