import type { Trace } from '../../views/timeline/trace.ts';

export const SPARK_POINTS = 48;

/** A trace's last stretch as a few points, each the extreme of its buckets so that a dip or a spike survives. */
export function sparkValues(trace: Trace | undefined, endNs: number, lengthNs: number, keep: 'min' | 'max'): number[] {
  const points = new Array<number>(SPARK_POINTS).fill(NaN);
  if (!trace) return points;
  // Whole steps, so that the line scrolls and does not shimmer.
  const stepNs = lengthNs / SPARK_POINTS;
  const firstStep = Math.floor(endNs / stepNs) - SPARK_POINTS + 1;
  for (const [bucket, value] of trace[keep].entries()) {
    const point = Math.floor(((trace.first + bucket) * 2 ** trace.level) / stepNs) - firstStep;
    if (Number.isNaN(value) || point < 0 || point >= SPARK_POINTS) continue;
    points[point] = Number.isNaN(points[point]) ? value : Math[keep](points[point], value);
  }
  return points;
}
