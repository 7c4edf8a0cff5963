import { lengthOf, type Interval } from '../canvas/interval.ts';
import type { Palette } from '../canvas/palette.ts';
import { blend, pixelOf, type Raster } from '../canvas/raster.ts';
import { barsIn, type LaneLayout } from './lane-layout.ts';
import type { ThreadModel } from './model.ts';
import { SLOW_SHADE, regionSeries, shadeColors, unselectedColor } from './shades.ts';

/** What to draw, with lengths in device pixels. */
export interface LaneScene extends LaneLayout {
  model: ThreadModel;
  range: Interval;
  mask?: Uint8Array;
  palette: Palette;
}

/** A bar or a lane this large is set apart from the next by a pixel. */
const ROOM_FOR_GAP_PX = 5;
const ROOM_FOR_REGIONS_PX = 8;
/** So that one thread among hundreds of idle lanes can still be seen. */
const LEAST_OPACITY = 0.3;
const EMPTY = 1e-7;

/**
 * How much of each pixel in a row is covered by bars, and their total shade. It holds differences from one pixel to
 * the next, so that a bar of any length costs the same, and one shorter than a pixel counts for its share.
 */
class Coverage {
  readonly #steps: Float64Array;
  #isEmpty = true;

  constructor(width: number) {
    this.#steps = new Float64Array(2 * (width + 2));
  }

  add(left: number, right: number, shade: number): void {
    this.#isEmpty = false;
    this.#step(left, 1, shade);
    this.#step(right, -1, shade);
  }

  /** Lays the bars over a line of pixels, and forgets them. A pixel that `full` bars cover is opaque. */
  paint(line: Uint32Array, colors: Uint32Array, leastOpacity: number, full: number): void {
    if (this.#isEmpty) return;
    const steps = this.#steps;
    for (let x = 0, cover = 0, shade = 0; x < line.length; x++) {
      cover += steps[2 * x];
      shade += steps[2 * x + 1];
      if (cover < EMPTY) continue;
      const opacity = leastOpacity + (1 - leastOpacity) * Math.min(1, cover / full);
      line[x] = blend(line[x], colors[Math.round(shade / cover)], opacity);
    }
    steps.fill(0);
    this.#isEmpty = true;
  }

  #step(x: number, sign: number, shade: number): void {
    const steps = this.#steps;
    const pixel = x | 0;
    const next = sign * (x - pixel);
    steps[2 * pixel] += sign - next;
    steps[2 * pixel + 1] += (sign - next) * shade;
    steps[2 * pixel + 2] += next;
    steps[2 * pixel + 3] += next * shade;
  }
}

/** Each layer hides those before it, so that no zoom averages a selected or a slow thread away. */
interface Row {
  rest: Coverage;
  selected: Coverage;
  slow: Coverage;
}

/** Returns how many bars were in view. */
export function drawLanes(raster: Raster, scene: LaneScene): number {
  const { model, laneHeight, scrollTop } = scene;
  const { width, height, pixels } = raster;
  const colors = shadeColors(scene.palette);
  const row = { rest: new Coverage(width), selected: new Coverage(width), slow: new Coverage(width) };
  const topOf = (lane: number): number => Math.floor(lane * laneHeight - scrollTop);
  pixels.fill(pixelOf(scene.palette.surface));

  let drawn = 0;
  let lane = Math.floor(scrollTop / laneHeight);
  while (lane < model.lanes.count && topOf(lane) < height) {
    const [first, top] = [lane, topOf(lane)];
    while (lane < model.lanes.count && topOf(lane) === top) drawn += binLane(row, scene, lane++, width);
    const bottom = Math.max(top + 1, topOf(lane) - (laneHeight >= ROOM_FOR_GAP_PX ? 1 : 0));
    const y = Math.max(0, top);
    paintRow(pixels.subarray(y * width, (y + 1) * width), row, lane - first, colors, scene);
    for (let copy = y + 1; copy < Math.min(height, bottom); copy++)
      pixels.copyWithin(copy * width, y * width, (y + 1) * width);
    if (laneHeight >= ROOM_FOR_REGIONS_PX) drawRegions(raster, scene, first, top, bottom);
  }
  return drawn;
}

function binLane(
  { rest, selected, slow }: Row,
  { model, range, mask }: LaneScene,
  lane: number,
  width: number,
): number {
  const { start, end, shade } = model.bars;
  const { items } = model.lanes;
  const [from, to] = barsIn(model, lane, range);
  const [origin, scale] = [range.start, width / lengthOf(range)];
  for (let k = from; k < to; k++) {
    const left = Math.max(0, (start[k] - origin) * scale);
    let right = (end[k] - origin) * scale;
    if (right - left >= ROOM_FOR_GAP_PX) right -= 1;
    const layer = mask && mask[items[k]] === 0 ? rest : shade[k] >= SLOW_SHADE ? slow : mask ? selected : rest;
    layer.add(left, Math.min(width, layer === rest ? right : Math.max(right, left + 1)), shade[k]);
  }
  return to - from;
}

function paintRow(line: Uint32Array, row: Row, lanes: number, colors: Uint32Array, scene: LaneScene): void {
  const rest = scene.mask ? new Uint32Array(colors.length).fill(unselectedColor(scene.palette)) : colors;
  row.rest.paint(line, rest, LEAST_OPACITY, lanes);
  row.selected.paint(line, colors, 0, 1);
  row.slow.paint(line, colors, 0, 1);
}

/** A region is one block as long as all its entries, at its first entry if that is known, else after its siblings. */
function drawRegions(raster: Raster, scene: LaneScene, lane: number, top: number, bottom: number): void {
  const { model, range, mask, palette } = scene;
  const { regions = [] } = model.table;
  if (regions.length === 0) return;
  const scale = raster.width / lengthOf(range);
  const colors = regions.map((_, index) => pixelOf(palette.series[regionSeries(index)]));

  const drawInside = (i: number, parent: number | null, from: number, y: number): void => {
    let next = from;
    regions.forEach((region, index) => {
      if (region.parent !== parent || region.count[i] === 0) return;
      const at = region.offset ? model.start[i] + region.offset[i] : next;
      next = Math.min(at + region.cycles[i], model.end[i]);
      raster.fill(
        Math.round((at - range.start) * scale),
        y,
        Math.round((next - range.start) * scale) - 1,
        bottom,
        colors[index],
      );
      drawInside(i, index, at, Math.round(y + (bottom - y) * 0.4));
    });
  };
  for (const i of model.lanes.items.subarray(...barsIn(model, lane, range))) {
    if (model.cycles[i] * scale < ROOM_FOR_REGIONS_PX || mask?.[i] === 0) continue;
    drawInside(i, null, model.start[i], Math.round(top + (bottom - top) * 0.5));
  }
}
