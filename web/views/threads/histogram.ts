import { scaleLinear, scaleLog, type ScaleContinuousNumeric } from 'd3-scale';
import { firstWhere } from '../../../shared/base/numbers.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import { masked } from '../../../shared/threads/order.ts';
import { shadeOf } from '../../../shared/threads/shade.ts';
import { cyclesAt } from '../../../shared/threads/timing.ts';
import { formatValue } from '../../../shared/base/units.ts';
import { pixelOf, scratchRaster } from '../../ui/canvas/raster.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { shadeColors, unselectedColor } from './shades.ts';

export const BINS = 64;
const AXIS_PX = 16;
/** Past this ratio of longest to shortest, durations get a logarithmic axis. */
const WIDE_RATIO = 4;

/** The durations from `from` up to `to`, in whole cycles, both included. */
export interface Bin {
  from: number;
  to: number;
  count: number;
}

/** From cycles to a fraction of the width. */
function durationScale(model: ThreadModel): ScaleContinuousNumeric<number, number> {
  const [least, most] = [cyclesAt(model, 0), cyclesAt(model, 1)];
  return (most / least > WIDE_RATIO ? scaleLog() : scaleLinear()).domain([least, Math.max(most + 1, least + BINS)]);
}

/** Bins of all durations, or of those in a mask, on the axis of the whole table. */
export function binsOf(model: ThreadModel, mask?: Uint8Array): Bin[] {
  const sorted = mask ? masked(model.byCycles, mask) : model.byCycles;
  const scale = durationScale(model);
  const countBelow = (cycles: number): number => firstWhere(0, sorted.length, (k) => model.cycles[sorted[k]] >= cycles);
  return Array.from({ length: BINS }, (_, bin) => {
    const [from, next] = [bin, bin + 1].map((edge) => Math.round(scale.invert(edge / BINS)));
    return { from, to: next - 1, count: countBelow(next) - countBelow(from) };
  });
}

/** Heights are logarithmic, so that a handful of stragglers shows beside thousands of others. */
export function drawHistogram(surface: Surface, model: ThreadModel, all: Bin[], selected?: Bin[]): void {
  const { palette, ratio } = surface;
  const raster = scratchRaster(surface.context.canvas);
  const colors = shadeColors(palette);
  const floor = raster.height - Math.round(AXIS_PX * ratio);
  const tallest = Math.log1p(Math.max(...all.map(({ count }) => count)));
  const drawBar = (bin: number, count: number, color: number): void => {
    const [left, right] = [bin, bin + 1].map((edge) => Math.round((edge / BINS) * raster.width));
    raster.fill(left, floor - Math.ceil((Math.log1p(count) / tallest) * floor), right - 1, floor, color);
  };

  raster.pixels.fill(pixelOf(palette.surface));
  all.forEach(({ from, to, count }, bin) => {
    if (selected) drawBar(bin, count, unselectedColor(palette));
    drawBar(bin, selected?.[bin].count ?? count, colors[shadeOf((from + to) / 2 / model.median)]);
  });
  raster.fill(0, floor, raster.width, floor + 1, pixelOf(palette.border));
  raster.paint(surface.context);
  drawTicks(surface, durationScale(model));
}

function drawTicks({ context, width, height, palette }: Surface, scale: ScaleContinuousNumeric<number, number>): void {
  context.fillStyle = palette.muted;
  let freeFrom = 0;
  for (const tick of scale.ticks(6)) {
    const [x, label] = [Math.round(scale(tick) * width), formatValue(tick)];
    const half = context.measureText(label).width / 2;
    if (x - half < freeFrom || x + half > width) continue;
    context.fillRect(x, height - AXIS_PX, 1, 3);
    context.fillText(label, x - half, height - 2);
    freeFrom = x + half + 16;
  }
}
