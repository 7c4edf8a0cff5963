// The arithmetic that JavaScript lacks.

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export function sumOf<Item>(items: Iterable<Item>, value: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

export const sum = (values: Iterable<number>): number => sumOf(values, (value) => value);

/** Interpolates between the two nearest of the ascending values. NaN when there are none. */
export function quantile(sorted: ArrayLike<number>, fraction: number): number {
  const at = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(at)];
  return below + (sorted[Math.ceil(at)] - below) * (at - Math.floor(at));
}

export function median(values: ArrayLike<number>): number {
  return quantile(Float64Array.from(values).sort(), 0.5);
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
