// The arithmetic that JavaScript lacks.

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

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
  select(values, Math.floor(at), 0);
  select(values, Math.ceil(at), Math.ceil(at));
  return quantile(values, fraction);
}

/** Hoare's selection among the values from `left` on: the one of this rank goes to its place, with lesser ones before. */
function select(values: Float64Array, rank: number, left: number): void {
  for (let right = values.length - 1; left < right;) {
    // A random pivot, so that no order of the values is slow.
    const pivot = values[left + Math.floor(Math.random() * (right - left + 1))];
    let i = left;
    let j = right;
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const moved = values[i];
      values[i++] = values[j];
      values[j--] = moved;
    }
    if (j < rank) left = i;
    if (rank < i) right = j;
  }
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
