import { firstWhere } from '../../../shared/base/numbers.ts';

/** One bucket that has samples. */
export interface PlotPoint {
  /** The middle of the bucket. */
  time: number;
  low: number;
  high: number;
  mean: number;
}

/** Points in time order, as columns: a frame has tens of thousands. */
export interface Points extends Record<keyof PlotPoint, Float64Array> {
  length: number;
  /** 1 where a line leads to the point from the one before. */
  joined: Uint8Array;
}

export function emptyPoints(length: number): Points {
  const values = new Float64Array(4 * length);
  const [time, low, high, mean] = [0, 1, 2, 3].map((column) => values.subarray(column * length, (column + 1) * length));
  return { length, time, low, high, mean, joined: new Uint8Array(length) };
}

export function slicePoints({ time, low, high, mean, joined }: Points, from: number, to: number): Points {
  const part = (column: Float64Array): Float64Array => column.subarray(from, to);
  return {
    length: to - from,
    time: part(time),
    low: part(low),
    high: part(high),
    mean: part(mean),
    joined: joined.subarray(from, to),
  };
}

export function pointOf({ time, low, high, mean }: Points, index: number): PlotPoint {
  return { time: time[index], low: low[index], high: high[index], mean: mean[index] };
}

/** The index of the first point at or after a time, or the length if there is none. */
export function firstFrom({ time, length }: Points, from: number): number {
  return firstWhere(0, length, (index) => time[index] >= from);
}

export function pointsBetween(points: Points, start: number, end: number): PlotPoint[] {
  const first = firstFrom(points, start);
  return Array.from({ length: firstFrom(points, end) - first }, (_, offset) => pointOf(points, first + offset));
}

/**
 * The point to show for a time. Within `reach` it is the highest, as a spike would otherwise be hard to point at.
 * Failing that it is the nearer end of the line that passes there; in a hole there is none.
 */
export function pointNear(points: Points, time: number, reach: number): PlotPoint | undefined {
  const near = pointsBetween(points, time - reach, time + reach);
  if (near.length > 0) return near.reduce((a, b) => (b.high > a.high ? b : a));
  const after = firstFrom(points, time);
  if (after === 0 || !points.joined[after]) return undefined;
  return pointOf(points, points.time[after] - time < time - points.time[after - 1] ? after : after - 1);
}
