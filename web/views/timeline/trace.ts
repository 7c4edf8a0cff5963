import type { Annotations, Grid } from '../../../shared/model/timeline.ts';
import type { AnnotationChange } from '../../../shared/protocol/messages.ts';
import type { BucketRun } from '../../../shared/protocol/update.ts';
import type { LevelRequest } from './requests.ts';
import { forgetPoints, forgetPointsFrom } from './trace-points.ts';

const FIELDS = ['min', 'max', 'mean', 'perSecond'] as const;
/** Room after a following trace, so that most updates are written in place. */
const SPARE_BUCKETS = 1024;

/** The buckets held for one series. Empty ones are NaN, and a column may have room past `length`. */
export type Trace = Grid & Record<(typeof FIELDS)[number], Float64Array>;

function emptyTrace(): Trace {
  const none = new Float64Array();
  return { level: 0, first: 0, length: 0, min: none, max: none, mean: none, perSecond: none };
}

/** The buckets that two stretches share, from the first to just before the second. */
function overlapOf(a: Omit<Grid, 'level'>, b: Omit<Grid, 'level'>): [number, number] | undefined {
  const [first, end] = [Math.max(a.first, b.first), Math.min(a.first + a.length, b.first + b.length)];
  return first < end ? [first, end] : undefined;
}

/** It stays in its memory if it can: new memory for every track takes milliseconds of a frame. */
function moveTo(trace: Trace, grid: Grid): void {
  const [first, end] = (trace.level === grid.level && overlapOf(trace, grid)) || [grid.first, grid.first];
  for (const field of FIELDS) {
    const column = trace[field].length >= grid.length ? trace[field] : new Float64Array(grid.length);
    column.set(trace[field].subarray(first - trace.first, end - trace.first), first - grid.first);
    trace[field] = column.fill(NaN, 0, first - grid.first).fill(NaN, end - grid.first);
  }
  Object.assign(trace, grid);
  forgetPoints(trace);
}

function write(trace: Trace, run: BucketRun): void {
  const overlap = overlapOf(trace, run);
  if (!overlap) return;
  const [first, end] = overlap;
  for (const field of FIELDS) {
    const values = run[field]?.subarray(first - run.first, end - run.first);
    if (values) trace[field].set(values, first - trace.first);
  }
  forgetPointsFrom(trace, first);
}

function gridToHold(held: Trace, run: BucketRun, request: LevelRequest): Grid {
  const { level, pixels } = request;
  if (!request.follow) return { level, first: request.startNs / 2 ** level, length: pixels };
  const end = run.first + run.length;
  const length = pixels + SPARE_BUCKETS;
  if (held.level === level && held.length === length && end <= held.first + length && end > held.first) return held;
  return { level, first: end - pixels, length };
}

/** Lays new buckets over those held, keeping only what the request covers. Writes into `held`. */
export function overlay(held: Trace | undefined, run: BucketRun, request: LevelRequest): Trace {
  const trace = held ?? emptyTrace();
  const grid = gridToHold(trace, run, request);
  if (trace.level !== grid.level || trace.first !== grid.first || trace.length !== grid.length) moveTo(trace, grid);
  write(trace, run);
  return trace;
}

/** Replaces what ends at or after `sinceNs`, and forgets what ended before `oldestNs`. */
export function mergeAnnotations(held: Annotations, update: AnnotationChange, oldestNs: number): Annotations {
  const stays = ({ endNs }: { endNs: number }): boolean => endNs < (update.sinceNs ?? -Infinity) && endNs >= oldestNs;
  return { spans: [...held.spans.filter(stays), ...update.spans], gaps: [...held.gaps.filter(stays), ...update.gaps] };
}
