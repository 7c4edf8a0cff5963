import { clamp } from '../../../shared/base/numbers.ts';

/** A stretch of a chart's horizontal axis, in whatever unit the chart uses. */
export interface Interval {
  start: number;
  end: number;
}

export const lengthOf = ({ start, end }: Interval): number => end - start;
export const between = (a: number, b: number): Interval => ({ start: Math.min(a, b), end: Math.max(a, b) });
export const valueAt = (interval: Interval, fraction: number): number => interval.start + fraction * lengthOf(interval);
export const fractionOf = (interval: Interval, value: number): number => (value - interval.start) / lengthOf(interval);
export const shifted = ({ start, end }: Interval, by: number): Interval => ({ start: start + by, end: end + by });

/** Multiplies the length by `factor`, leaving `anchor` where it is on the screen. */
export function scaled({ start, end }: Interval, factor: number, anchor: number): Interval {
  return { start: anchor + (start - anchor) * factor, end: anchor + (end - anchor) * factor };
}

/** The nearest interval that lies within `bounds` and is no shorter than `minLength`. */
export function confined(interval: Interval, bounds: Interval, minLength: number): Interval {
  const length = clamp(lengthOf(interval), minLength, lengthOf(bounds));
  const start = clamp(interval.start + (lengthOf(interval) - length) / 2, bounds.start, bounds.end - length);
  return { start, end: start + length };
}
