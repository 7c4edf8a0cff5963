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

/** From this many values on, a sample narrows the search. Of its ranks, `margin` is four standard deviations. */
const SAMPLE = { from: 2 ** 16, size: 2 ** 12, margin: 128 };

/** The values about a quantile, and how many lie below them. It is one pass, whose only branch is seldom taken. */
function around(values: Float64Array, fraction: number): { near: Float64Array; below: number } {
  // Steps of the golden ratio follow no period in the values.
  const sample = new Float64Array(SAMPLE.size)
    .map((_, k) => values[Math.floor(((k * 0.618033988749895) % 1) * values.length)])
    .sort();
  const rank = Math.round(fraction * SAMPLE.size);
  const [low, high] = [sample[rank - SAMPLE.margin] ?? -Infinity, sample[rank + SAMPLE.margin] ?? Infinity];
  const near = new Float64Array(values.length);
  let [count, below] = [0, 0];
  for (let k = 0; k < values.length; k++) {
    const value = values[k];
    below += Number(value < low);
    if (Number(value >= low) & Number(value <= high)) near[count++] = value;
  }
  return { near: near.subarray(0, count), below };
}

function valueAtRank(values: Float64Array, rank: number): number {
  const whole = Math.floor(rank);
  quickselect(values, whole);
  // The next value is the least of those that follow.
  let next = Math.ceil(rank);
  for (let k = next + 1; k < values.length && rank > whole; k++)
    if (values[k] < values[next] || Number.isNaN(values[next])) next = k;
  return quantile([values[whole], values[next]], rank - whole);
}

/** The same of values in any order, which it may change. */
export function selectQuantile(values: Float64Array, fraction: number): number {
  const rank = (values.length - 1) * fraction;
  if (values.length < SAMPLE.from) return valueAtRank(values, rank);
  const { near, below } = around(values, fraction);
  return rank >= below && rank - below <= near.length - 1 ? valueAtRank(near, rank - below) : valueAtRank(values, rank);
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
