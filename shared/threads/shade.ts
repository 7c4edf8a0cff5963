// One scale for durations in every view: a multiple of the median, so that it reads the same in any run.
import { clamp } from '../numbers.ts';

export const SHADES = 256;
const SHADES_PER_DOUBLING = 80;
const MEDIAN_SHADE = 96;

export function shadeOf(timesMedian: number): number {
  return clamp(Math.round(MEDIAN_SHADE + SHADES_PER_DOUBLING * Math.log2(timesMedian)), 0, SHADES - 1);
}

export function shadesOf(cycles: Float64Array, median: number): Uint8Array {
  const shades = new Uint8Array(cycles.length);
  for (let i = 0; i < cycles.length; i++) shades[i] = shadeOf(cycles[i] / median);
  return shades;
}

/** From here on a thread is drawn over those that share its pixel. */
export const SLOW_SHADE = shadeOf(1.5);
