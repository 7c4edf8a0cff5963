import type { Annotations, Grid } from '../../../shared/model/timeline.ts';
import type { AnnotationChange } from '../../../shared/protocol/messages.ts';
import type { BucketRun } from '../../../shared/protocol/update.ts';
import { emptyPoints, firstFrom, slicePoints, type Points } from './points.ts';
import type { LevelRequest } from './requests.ts';

const FIELDS = ['min', 'max', 'mean', 'perSecond'] as const;
/** Room after a following cache, so that most updates are written in place. */
const SPARE_BUCKETS = 1024;

/** The buckets held for one series. Empty ones are NaN, and a column may have room past `length`. */
export type BucketCache = Grid & Record<(typeof FIELDS)[number], Float64Array>;

/** Points are kept from frame to frame: making them all anew took a sixth of a frame, mostly in page faults. */
interface Kept {
  asRate: boolean;
  /** With room for every bucket. */
  points: Points;
  count: number;
  /** How many of the cache's buckets they stand for. */
  buckets: number;
}

const keptOf = new WeakMap<BucketCache, Kept>();

function catchUp(kept: Kept, { level, first, length, min, max, mean: means, perSecond }: BucketCache): void {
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

/** A point for each bucket that has samples, none of them joined. Later changes to the cache may show in them. */
export function pointsOf(cache: BucketCache, asRate: boolean): Points {
  let kept = keptOf.get(cache);
  if (kept?.asRate !== asRate) {
    keptOf.set(cache, (kept = { asRate, points: emptyPoints(cache.length), count: 0, buckets: 0 }));
  }
  catchUp(kept, cache);
  return slicePoints(kept.points, 0, kept.count);
}

/** Call it when a cache's buckets have been written to, with the first of them. */
function forgetPointsFrom(cache: BucketCache, bucket: number): void {
  const kept = keptOf.get(cache);
  if (!kept) return;
  kept.buckets = Math.min(kept.buckets, Math.max(0, bucket - cache.first));
  kept.count = firstFrom(slicePoints(kept.points, 0, kept.count), bucket * 2 ** cache.level);
}

function emptyCache(): BucketCache {
  const none = new Float64Array();
  return { level: 0, first: 0, length: 0, min: none, max: none, mean: none, perSecond: none };
}

/** The buckets that two stretches share, from the first to just before the second. */
function overlapOf(a: Omit<Grid, 'level'>, b: Omit<Grid, 'level'>): [number, number] | undefined {
  const [first, end] = [Math.max(a.first, b.first), Math.min(a.first + a.length, b.first + b.length)];
  return first < end ? [first, end] : undefined;
}

/** It stays in its memory if it can: new memory for every track takes milliseconds of a frame. */
function moveTo(cache: BucketCache, grid: Grid): void {
  const [first, end] = (cache.level === grid.level && overlapOf(cache, grid)) || [grid.first, grid.first];
  for (const field of FIELDS) {
    const column = cache[field].length >= grid.length ? cache[field] : new Float64Array(grid.length);
    column.set(cache[field].subarray(first - cache.first, end - cache.first), first - grid.first);
    cache[field] = column.fill(NaN, 0, first - grid.first).fill(NaN, end - grid.first);
  }
  Object.assign(cache, grid);
  keptOf.delete(cache);
}

function write(cache: BucketCache, run: BucketRun): void {
  const overlap = overlapOf(cache, run);
  if (!overlap) return;
  const [first, end] = overlap;
  for (const field of FIELDS) {
    const values = run[field]?.subarray(first - run.first, end - run.first);
    if (values) cache[field].set(values, first - cache.first);
  }
  forgetPointsFrom(cache, first);
}

function gridToHold(held: BucketCache, run: BucketRun, request: LevelRequest): Grid {
  const { level, pixels } = request;
  if (!request.follow) return { level, first: request.startNs / 2 ** level, length: pixels };
  const end = run.first + run.length;
  const length = pixels + SPARE_BUCKETS;
  if (held.level === level && held.length === length && end <= held.first + length && end > held.first) return held;
  return { level, first: end - pixels, length };
}

/** Lays new buckets over those held, keeping only what the request covers. Writes into `held`. */
export function overlay(held: BucketCache | undefined, run: BucketRun, request: LevelRequest): BucketCache {
  const cache = held ?? emptyCache();
  const grid = gridToHold(cache, run, request);
  if (cache.level !== grid.level || cache.first !== grid.first || cache.length !== grid.length) moveTo(cache, grid);
  write(cache, run);
  return cache;
}

/** Replaces what ends at or after `sinceNs`, and forgets what ended before `oldestNs`. */
export function mergeAnnotations(held: Annotations, update: AnnotationChange, oldestNs: number): Annotations {
  const stays = ({ endNs }: { endNs: number }): boolean => endNs < (update.sinceNs ?? -Infinity) && endNs >= oldestNs;
  return { spans: [...held.spans.filter(stays), ...update.spans], gaps: [...held.gaps.filter(stays), ...update.gaps] };
}
