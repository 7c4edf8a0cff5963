// The arithmetic that JavaScript lacks.
import { quickselect } from 'd3-array';

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

export function sumOf<Item>(items: Iterable<Item>, value: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

export const sum = (values: Iterable<number>): number => sumOf(values, (value) => value);

export const product = (values: number[]): number => values.reduce((all, value) => all * value, 1);

/** Interpolates between the two nearest of the ascending values. NaN when there are none. */
export function quantile(sorted: ArrayLike<number>, fraction: number): number {
  const at = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(at)];
  return below + (sorted[Math.ceil(at)] - below) * (at - Math.floor(at));
}

/** The same of values in any order, which it changes. */
export function selectQuantile(values: Float64Array, fraction: number): number {
  const at = (values.length - 1) * fraction;
  quickselect(values, Math.floor(at));
  // The next value is the least of those that follow.
  let next = Math.ceil(at);
  for (let k = next + 1; k < values.length && at % 1 > 0; k++)
    if (values[k] < values[next] || Number.isNaN(values[next])) next = k;
  return quantile([values[Math.floor(at)], values[next]], at % 1);
}

export function median(values: ArrayLike<number>): number {
  return selectQuantile(new Float64Array(values), 0.5);
}

/** The first index in `[from, to)` at which `holds` is true, given that it stays true from there; else `to`. */
export function firstWhere(from: number, to: number, holds: (index: number) => boolean): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (holds(middle)) to = middle;
    else from = middle + 1;
  }
  return from;
}
