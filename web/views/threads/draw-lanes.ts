import { Coverage, LAYERS, ROOM_FOR_GAP_PX, barsIn, inkFor, type Ink } from '../../../shared/threads/coverage.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import type { Preview } from '../../../shared/threads/overview.ts';
import { lengthOf, type Interval } from '../../ui/canvas/interval.ts';
import type { Palette } from '../../ui/canvas/palette.ts';
import { Raster, mix, pixelOf } from '../../ui/canvas/raster.ts';
import type { LaneLayout } from './lane-layout.ts';
import { regionSeries, shadeColors, unselectedColor } from './shades.ts';

/** What to draw, with lengths in device pixels. */
export interface LaneScene extends LaneLayout {
  model: ThreadModel;
  range: Interval;
  mask?: Uint8Array;
  palette: Palette;
}

const ROOM_FOR_REGIONS_PX = 8;
const BARS_AT_ONCE = 20_000;

/** Pauses after each row and within a crowded lane, so that the caller can spread the work over frames. */
export function* drawLanes(raster: Raster, scene: LaneScene): Generator<void> {
  const { model, range, mask, palette, laneHeight, scrollTop } = scene;
  const { width, height, pixels } = raster;
  const colors = shadeColors(palette);
  const restColors = mask ? colors.map(() => unselectedColor(palette)) : colors;
  const [coverage, ink] = [new Coverage(model, range, width, mask), inkFor(width)];
  const topOf = (lane: number): number => Math.floor(lane * laneHeight - scrollTop);
  pixels.fill(pixelOf(palette.surface));

  let lane = Math.floor(scrollTop / laneHeight);
  while (lane < model.lanes.count && topOf(lane) < height) {
    const [first, top] = [lane, topOf(lane)];
    while (lane < model.lanes.count && topOf(lane) === top) {
      const [from, to] = barsIn(model, lane++, range);
      for (let at = from; at < to; at += BARS_AT_ONCE) {
        if (at > from) yield;
        coverage.add(at, Math.min(to, at + BARS_AT_ONCE));
      }
    }
    const bottom = Math.max(top + 1, topOf(lane) - (laneHeight >= ROOM_FOR_GAP_PX ? 1 : 0));
    const y = Math.max(0, top);
    const line = pixels.subarray(y * width, (y + 1) * width);
    for (const layer of Object.values(LAYERS)) {
      if (coverage.drain(layer, lane - first, ink)) layInk(line, ink, layer === LAYERS.rest ? restColors : colors);
    }
    for (let copy = y + 1; copy < Math.min(height, bottom); copy++) pixels.set(line, copy * width);
    if (laneHeight >= ROOM_FOR_REGIONS_PX) drawRegions(raster, scene, first, top, bottom);
    yield;
  }
}

export function drawPreview(preview: Preview, palette: Palette): Raster {
  const columns = preview.running.length;
  const raster = new Raster(columns, preview.shades.length / columns);
  layInk(raster.pixels.fill(pixelOf(palette.surface)), preview, shadeColors(palette));
  return raster;
}

function layInk(pixels: Uint32Array, { shades, opacities }: Ink, colors: Uint32Array): void {
  for (let x = 0; x < pixels.length; x++) {
    const opacity = opacities[x];
    if (opacity > 0) pixels[x] = mix(pixels[x] | 0, colors[shades[x]] | 0, opacity + (opacity >> 7));
  }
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
  const { start, end } = model.bars;
  const [from, to] = barsIn(model, lane, range);
  for (let k = from; k < to; k++) {
    const i = model.lanes.items[k];
    if ((end[k] - start[k]) * scale < ROOM_FOR_REGIONS_PX || mask?.[i] === 0) continue;
    drawInside(i, null, model.start[i], Math.round(top + (bottom - top) * 0.5));
  }
}
