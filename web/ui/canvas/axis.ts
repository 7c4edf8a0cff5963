import { ticks as roundTicks } from 'd3-array';
import { clamp } from '../../../shared/base/numbers.ts';
import { formatNumber, formatValue } from '../../../shared/base/units.ts';
import { fractionOf, lengthOf, type Interval } from './interval.ts';
import type { Surface } from './surface.ts';

export interface Tick {
  value: number;
  label: string;
}

const TICK_SPACING_PX = 130;
const TICK_LENGTH_PX = 5;
const MAX_LABEL_SHIFT_PX = 14;

export const tickCount = (width: number): number => Math.max(2, Math.floor(width / TICK_SPACING_PX));

export function roundValues({ start, end }: Interval, count: number): number[] {
  return roundTicks(start, end, count);
}

/** Round values for an axis `width` CSS pixels wide, with digits enough to tell them apart. */
export function linearTicks(range: Interval, width: number, unit: string): Tick[] {
  const largest = Math.max(Math.abs(range.start), Math.abs(range.end));
  const digits = Math.min(16, 3 + Math.ceil(Math.log10(largest / lengthOf(range))));
  return roundValues(range, tickCount(width)).map((value) => ({
    value,
    label: value === 0 ? formatNumber(0) : formatValue(value, unit, digits),
  }));
}

/** A horizontal axis along the bottom edge. */
export function drawAxis({ context, width, height, ratio, palette }: Surface, range: Interval, ticks: Tick[]): void {
  context.fillStyle = palette.muted;
  context.textAlign = 'center';
  for (const { value, label } of ticks) {
    const x = Math.round(fractionOf(range, value) * width * ratio) / ratio;
    const reach = context.measureText(label).width / 2;
    context.fillRect(x, height - TICK_LENGTH_PX, 1 / ratio, TICK_LENGTH_PX);
    // A short label moves in from the edge. A long one would no longer be read as its tick's.
    const middle = clamp(x, reach, width - reach);
    if (Math.abs(middle - x) <= MAX_LABEL_SHIFT_PX) context.fillText(label, middle, height - TICK_LENGTH_PX - 3);
  }
  context.textAlign = 'start';
}
