import type { BucketCache } from '../../views/timeline/bucket-cache.ts';

export const SPARK_POINTS = 48;

/** A cache's last stretch as a few points, each the extreme of its buckets so that a dip or a spike survives. */
export function sparkValues(
  cache: BucketCache | undefined,
  endNs: number,
  lengthNs: number,
  keep: 'min' | 'max',
): number[] {
  const points = new Array<number>(SPARK_POINTS).fill(NaN);
  if (!cache) return points;
  // Whole steps, so that the line scrolls and does not shimmer.
  const stepNs = lengthNs / SPARK_POINTS;
  const firstStep = Math.floor(endNs / stepNs) - SPARK_POINTS + 1;
  for (const [bucket, value] of cache[keep].entries()) {
    const point = Math.floor(((cache.first + bucket) * 2 ** cache.level) / stepNs) - firstStep;
    if (Number.isNaN(value) || point < 0 || point >= SPARK_POINTS) continue;
    points[point] = Number.isNaN(points[point]) ? value : Math[keep](points[point], value);
  }
  return points;
}
