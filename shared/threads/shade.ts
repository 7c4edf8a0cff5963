// One scale for durations in every view: a multiple of the median, so that it reads the same in any run.
import { clamp } from '../base/numbers.ts';

export const SHADES = 256;
const SHADES_PER_DOUBLING = 80;
const MEDIAN_SHADE = 96;

export function shadeOf(timesMedian: number): number {
  return clamp(Math.round(MEDIAN_SHADE + SHADES_PER_DOUBLING * Math.log2(timesMedian)), 0, SHADES - 1);
}

/** Ratios are looked up in steps of this much, which is finer than the shades and quicker than a logarithm. */
const STEPS_PER_MEDIAN = 1024;
const SHADE_BY_STEP = Uint8Array.from({ length: 4 * STEPS_PER_MEDIAN + 1 }, (_, step) =>
  shadeOf(step / STEPS_PER_MEDIAN),
);

export function shadesOf(cycles: Float64Array, median: number): Uint8Array {
  const shades = new Uint8Array(cycles.length);
  const [scale, lastStep] = [STEPS_PER_MEDIAN / median, SHADE_BY_STEP.length - 1];
  for (let i = 0; i < cycles.length; i++) shades[i] = SHADE_BY_STEP[Math.min(cycles[i] * scale + 0.5, lastStep) | 0];
  return shades;
}

/** From here on a thread is drawn over those that share its pixel. */
export const SLOW_SHADE = shadeOf(1.5);
