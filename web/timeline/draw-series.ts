import { clamp } from '../../shared/numbers.ts';
import { fractionOf, lengthOf, type Interval } from '../canvas/interval.ts';
import { mix, type Pixel, type Raster } from '../canvas/raster.ts';
import type { Plot } from './plot.ts';
import type { Chart } from './scene.ts';
import type { Strip } from './strip.ts';

/** Where and how a series is drawn, in device pixels. */
export interface Lane {
  top: number;
  bottom: number;
  ratio: number;
  color: Pixel;
}

/** Heights are whole 256ths of a pixel from the raster's top, which keeps the loops below to integers. */
const SUBPIXEL_BITS = 8;
const SUBPIXELS = 1 << SUBPIXEL_BITS;
const NOTHING = -1 << 30;

/** A plot's heights by pixel column, or `NOTHING`. */
type Columns = Record<'low' | 'high' | 'mean', Int32Array>;

/** The value `low` is at the height `bottom`. */
interface Heights {
  low: number;
  bottom: number;
  perUnit: number;
}

const OPACITY = { area: 0.11, extremes: 0.45 };
const LINE_PX = 1.25;
/** Samples at least this far apart are each shown by a dot. */
const DOT_SPACING_PX = 48;
/** A bucket wider than this is a sample at a moment, rather than a stretch of many. */
const WIDEST_BUCKET_PX = 4;

const heightOf = ({ low, bottom, perUnit }: Heights, value: number): number => (bottom - (value - low) * perUnit) | 0;

let scratch = new Int32Array();

/** Some arrays of a raster's width, full of `NOTHING`. They are valid until the next call. */
function blankColumns(width: number, count: number): Int32Array[] {
  if (scratch.length < count * width) scratch = new Int32Array(count * width);
  scratch.fill(NOTHING, 0, count * width);
  return Array.from({ length: count }, (_, at) => scratch.subarray(at * width, (at + 1) * width));
}

function placeMeans(line: Int32Array, { points }: Plot, range: Interval, heights: Heights): void {
  const { time, mean, joined, length } = points;
  const [width, start] = [line.length, range.start];
  const pixelsPerNs = width / lengthOf(range);
  let lastX = 0;
  let lastY = 0;
  let nextColumn = 0;
  for (let index = 0; index < length; index++) {
    const x = (time[index] - start) * pixelsPerNs;
    const y = heightOf(heights, mean[index]);
    const own = x < 0 ? -1 : x >= width ? width : x | 0;
    if (nextColumn < own && index > 0 && joined[index]) {
      const slope = (y - lastY) / (x - lastX);
      for (let column = nextColumn; column < own; column++) line[column] = lastY + slope * (column + 0.5 - lastX);
    }
    if (own >= 0 && own < width) line[own] = y;
    lastX = x;
    lastY = y;
    nextColumn = own + 1;
  }
}

function placeExtremes({ low, high }: Columns, { points, bucketNs }: Plot, range: Interval, heights: Heights): void {
  const [width, start] = [low.length, range.start];
  const pixelsPerNs = width / lengthOf(range);
  const bucketPx = bucketNs * pixelsPerNs;
  // How far a bucket reaches from its middle, to the middles of the columns that it covers.
  const reach = bucketPx > WIDEST_BUCKET_PX ? 0 : Math.max(0, bucketPx / 2 - 0.5);
  const { time, low: lows, high: highs, length } = points;
  for (let index = 0; index < length; index++) {
    const x = (time[index] - start) * pixelsPerNs;
    if (x < 0 || x >= width) continue;
    const bottom = heightOf(heights, lows[index]);
    const top = heightOf(heights, highs[index]);
    const last = Math.min(width - 1, (x + reach) | 0);
    for (let column = Math.max(0, (x - reach) | 0); column <= last; column++) {
      if (low[column] === NOTHING || top < high[column]) high[column] = top;
      if (bottom > low[column]) low[column] = bottom;
    }
  }
}

const rowAt = (height: number): number => height >> SUBPIXEL_BITS;
const rowAfter = (height: number): number => (height + SUBPIXELS - 1) >> SUBPIXEL_BITS;

/** Turns the extremes into the band's rows, and gives the area the rows between the band and the baseline. */
function toRuns({ low, high, mean }: Columns, baseline: number, areaTops: Int32Array, areaBottoms: Int32Array): void {
  for (let x = 0; x < mean.length; x++) {
    const hasBand = low[x] !== high[x];
    const top = hasBand ? rowAt(high[x]) : rowAt(mean[x]);
    const bottom = hasBand ? rowAfter(low[x]) : top;
    high[x] = top;
    low[x] = bottom;
    if (mean[x] === NOTHING) continue;
    areaTops[x] = mean[x] <= baseline ? bottom : rowAt(baseline);
    areaBottoms[x] = mean[x] <= baseline ? rowAfter(baseline) : top;
  }
}

/** The pixel at each end of a column's stroke is only partly covered, which keeps a slope smooth. */
function strokeLine({ pixels, width, height }: Raster, line: Int32Array, thicknessPx: number, color: Pixel): void {
  const half = Math.round((thicknessPx * SUBPIXELS) / 2) | 0;
  const word = color | 0;
  const end = (height << SUBPIXEL_BITS) - 1;
  let before = NOTHING;
  for (let x = 0; x < width; before = line[x++]) {
    const here = line[x];
    if (here === NOTHING) continue;
    if (before === NOTHING) before = here;
    const from = Math.max(0, Math.min(before, here) - half);
    const to = Math.min(end, Math.max(before, here) + half);
    if (from >= to) continue;
    let at = rowAt(from) * width + x;
    const last = rowAt(to) * width + x;
    if (at < last) pixels[at] = mix(pixels[at] | 0, word, SUBPIXELS - (from & (SUBPIXELS - 1)));
    for (at += width; at < last; at += width) pixels[at] = word;
    pixels[last] = mix(pixels[last] | 0, word, to & (SUBPIXELS - 1));
  }
}

function drawDots(raster: Raster, { points }: Plot, range: Interval, lane: Lane, heights: Heights): void {
  const { time, mean, joined, length } = points;
  const pixelsPerNs = raster.width / lengthOf(range);
  const sparse = raster.width / length >= DOT_SPACING_PX * lane.ratio;
  const radius = Math.round(1.5 * lane.ratio);
  // Among many points, only one that no line leads to or from gets a dot.
  const nextFrom = (index: number): number => (sparse ? index : joined.indexOf(0, index));
  for (let index = nextFrom(0); index >= 0 && index < length; index = nextFrom(index + 1)) {
    if (!sparse && index + 1 < length && joined[index + 1]) continue;
    const x = Math.round((time[index] - range.start) * pixelsPerNs);
    const y = Math.round(heightOf(heights, mean[index]) / SUBPIXELS);
    raster.fill(x - radius, y - radius + 1, x + radius, y + radius - 1, lane.color);
    raster.fill(x - radius + 1, y - radius, x + radius - 1, y + radius, lane.color);
  }
}

/**
 * Paints a strip with the mean as a line, over a band from each bucket's least to its greatest sample so that no spike
 * is lost.
 */
export function drawSeries(strip: Strip, chart: Chart, range: Interval, lane: Lane): void {
  const { top, bottom, color, ratio } = lane;
  const { domain } = chart;
  const perUnit = ((bottom - top) * SUBPIXELS) / (domain.high - domain.low);
  const heights = { low: domain.low, bottom: bottom * SUBPIXELS, perUnit };
  const [low, high, mean, areaTops, areaBottoms] = blankColumns(strip.raster.width, 5);
  const columns = { low, high, mean };
  placeMeans(mean, chart, range, heights);
  placeExtremes(columns, chart, range, heights);
  toRuns(columns, heightOf(heights, clamp(0, domain.low, domain.high)), areaTops, areaBottoms);

  strip.addRuns(areaTops, areaBottoms, color, OPACITY.area);
  strip.addRuns(high, low, color, OPACITY.extremes);
  strip.paint();
  strokeLine(strip.raster, mean, LINE_PX * ratio, color);
  drawDots(strip.raster, chart, range, lane, heights);
}

/** Paints a strip with flags as a bar wherever any is set, over a thin line wherever they were sampled. */
export function drawFlags(strip: Strip, { points }: Plot, range: Interval, { top, bottom, color, ratio }: Lane): void {
  const { width } = strip.raster;
  const xOf = (time: number): number => clamp(Math.floor(fractionOf(range, time) * width), -1, width);
  const { time, high, joined } = points;
  const [tops, bottoms] = blankColumns(width, 2);
  tops.fill(bottom);
  bottoms.fill(bottom);
  time.forEach((end, index) => {
    const barTop = high[index] === 0 ? bottom - Math.round(ratio) : top;
    const [left, right] = [xOf(joined[index] && index > 0 ? time[index - 1] : end), Math.min(width - 1, xOf(end))];
    for (let x = Math.max(0, left); x <= right; x++) tops[x] = Math.min(tops[x], barTop);
  });
  strip.addRuns(tops, bottoms, color, 1);
  strip.paint();
}
