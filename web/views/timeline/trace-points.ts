// A trace's points are kept from frame to frame: making them all anew took a sixth of a frame, mostly in page faults.
import { emptyPoints, firstFrom, slicePoints, type Points } from './points.ts';
import type { Trace } from './trace.ts';

interface Kept {
  asRate: boolean;
  /** With room for every bucket. */
  points: Points;
  count: number;
  /** How many of the trace's buckets they stand for. */
  buckets: number;
}

const keptOf = new WeakMap<Trace, Kept>();

function catchUp(kept: Kept, { level, first, length, min, max, mean: means, perSecond }: Trace): void {
  const { time, low, high, mean } = kept.points;
  const bucketNs = 2 ** level;
  let { count } = kept;
  for (let index = kept.buckets; index < length; index++) {
    const value = means[index];
    // The samples of a bucket last about as long as each other, so their extremes scale as their mean does.
    const scale = kept.asRate && value !== 0 ? perSecond[index] / value : 1;
    if (!Number.isFinite(value * scale)) continue;
    time[count] = (first + index + 0.5) * bucketNs;
    low[count] = min[index] * scale;
    high[count] = max[index] * scale;
    mean[count++] = value * scale;
  }
  kept.count = count;
  kept.buckets = length;
}

/** A point for each bucket that has samples, none of them joined. Later changes to the trace may show in them. */
export function pointsOf(trace: Trace, asRate: boolean): Points {
  let kept = keptOf.get(trace);
  if (kept?.asRate !== asRate) {
    keptOf.set(trace, (kept = { asRate, points: emptyPoints(trace.length), count: 0, buckets: 0 }));
  }
  catchUp(kept, trace);
  return slicePoints(kept.points, 0, kept.count);
}

/** Call it when a trace has moved to other buckets. Those who hold its points keep them as they were. */
export function forgetPoints(trace: Trace): void {
  keptOf.delete(trace);
}

/** Call it when a trace's buckets have been written to, with the first of them. */
export function forgetPointsFrom(trace: Trace, bucket: number): void {
  const kept = keptOf.get(trace);
  if (!kept) return;
  kept.buckets = Math.min(kept.buckets, Math.max(0, bucket - trace.first));
  kept.count = firstFrom(slicePoints(kept.points, 0, kept.count), bucket * 2 ** trace.level);
}
