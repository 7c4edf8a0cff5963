import { clamp } from '../../../shared/base/numbers.ts';
import { fractionOf, lengthOf, type Interval } from '../../ui/canvas/interval.ts';
import { mix, type Pixel, type Raster } from '../../ui/canvas/raster.ts';
import type { Plot } from './plot.ts';
import type { Chart } from './scene.ts';
import { NOTHING, type Strip } from './strip.ts';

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

/** A plot by pixel column, or `NOTHING`: the mean's height, and the rows of the band between the extremes. */
type Columns = Record<'line' | 'tops' | 'bottoms', Int32Array>;

/** The value `low` is at the height `bottom`. */
interface Heights {
  low: number;
  bottom: number;
  perUnit: number;
}

const OPACITY = { area: 0.11, band: 0.45 };
const LINE_PX = 1.25;
/** Samples at least this far apart are each shown by a dot. */
const DOT_SPACING_PX = 48;

const heightOf = ({ low, bottom, perUnit }: Heights, value: number): number => (bottom - (value - low) * perUnit) | 0;

const rowAt = (height: number): number => height >> SUBPIXEL_BITS;
const rowAfter = (height: number): number => (height + SUBPIXELS - 1) >> SUBPIXEL_BITS;

let scratch = new Int32Array();

/** Valid until the next call. */
function blankColumns(width: number): Columns {
  if (scratch.length < 3 * width) scratch = new Int32Array(3 * width);
  scratch.fill(NOTHING, 0, 3 * width);
  const [line, tops, bottoms] = [0, 1, 2].map((at) => scratch.subarray(at * width, (at + 1) * width));
  return { line, tops, bottoms };
}

/**
 * A column shows the points that fall in it. Between two joined ones it has the line that joins them, and the band of
 * the nearer if they are buckets that touch.
 */
function columnsOf({ points, bucketNs }: Plot, range: Interval, width: number, heights: Heights): Columns {
  const { line, tops, bottoms } = blankColumns(width);
  const { time, low, high, mean, joined, length } = points;
  const [start, pixelsPerNs] = [range.start, width / lengthOf(range)];
  const touchingPx = 1.5 * bucketNs * pixelsPerNs;
  let lastX = 0;
  let lastY = 0;
  let lastTop = 0;
  let lastBottom = 0;
  let lastColumn = -1;
  for (let index = 0; index < length; index++) {
    const x = (time[index] - start) * pixelsPerNs;
    const y = heightOf(heights, mean[index]);
    let top = rowAt(heightOf(heights, high[index]));
    let bottom = rowAfter(heightOf(heights, low[index]));
    const column = x < 0 ? -1 : x >= width ? width : x | 0;
    if (column - lastColumn > 1 && index > 0 && joined[index]) {
      const touches = x - lastX < touchingPx;
      for (let between = lastColumn + 1; between < column; between++) {
        const along = (between + 0.5 - lastX) / (x - lastX);
        const height = (lastY + (y - lastY) * along) | 0;
        line[between] = height;
        tops[between] = !touches ? rowAt(height) : along < 0.5 ? lastTop : top;
        bottoms[between] = !touches ? rowAt(height) : along < 0.5 ? lastBottom : bottom;
      }
    }
    if (column >= 0 && column < width) {
      if (column === lastColumn) {
        top = Math.min(top, lastTop);
        bottom = Math.max(bottom, lastBottom);
      }
      line[column] = y;
      tops[column] = top;
      bottoms[column] = bottom;
    }
    lastX = x;
    lastY = y;
    lastTop = top;
    lastBottom = bottom;
    lastColumn = column;
  }
  return { line, tops, bottoms };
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
  const { line, tops, bottoms } = columnsOf(chart, range, strip.raster.width, heights);
  const baseline = Math.round(heightOf(heights, clamp(0, domain.low, domain.high)) / SUBPIXELS);
  strip.paint({ tops, bottoms, baseline, color, opacity: OPACITY });
  strokeLine(strip.raster, line, LINE_PX * ratio, color);
  drawDots(strip.raster, chart, range, lane, heights);
}

/** Paints a strip with flags as a bar wherever any is set, over a thin line wherever they were sampled. */
export function drawFlags(strip: Strip, { points }: Plot, range: Interval, { top, bottom, color, ratio }: Lane): void {
  const { width } = strip.raster;
  const xOf = (time: number): number => clamp(Math.floor(fractionOf(range, time) * width), -1, width);
  const { time, high, joined } = points;
  const { tops, bottoms } = blankColumns(width);
  time.forEach((end, index) => {
    const barTop = high[index] === 0 ? bottom - Math.round(ratio) : top;
    const [left, right] = [xOf(joined[index] && index > 0 ? time[index - 1] : end), Math.min(width - 1, xOf(end))];
    for (let x = Math.max(0, left); x <= right; x++) if (tops[x] !== top) tops[x] = barTop;
  });
  strip.paint({ tops, bottoms: bottoms.fill(bottom), baseline: bottom, color, opacity: { band: 1, area: 0 } });
}
