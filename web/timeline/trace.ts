import type { Annotations, Grid } from '../../shared/model/timeline.ts';
import type { AnnotationChange } from '../../shared/protocol/messages.ts';
import type { BucketRun } from '../../shared/protocol/update.ts';
import type { LevelRequest } from './requests.ts';
import { forgetPointsFrom } from './trace-points.ts';

const FIELDS = ['min', 'max', 'mean', 'perSecond'] as const;
/** Room after a following trace, so that most updates are written in place. */
const SPARE_BUCKETS = 256;

/** The buckets held for one series. Empty ones are NaN. */
export type Trace = Grid & Record<(typeof FIELDS)[number], Float64Array>;

function emptyTrace(grid: Grid): Trace {
  const column = (): Float64Array => new Float64Array(grid.length).fill(NaN);
  return { ...grid, min: column(), max: column(), mean: column(), perSecond: column() };
}

function copyOverlap(target: Trace, source: BucketRun): void {
  const first = Math.max(target.first, source.first);
  const end = Math.min(target.first + target.length, source.first + source.length);
  if (end <= first) return;
  for (const field of FIELDS) {
    const values = source[field]?.subarray(first - source.first, end - source.first);
    if (values) target[field].set(values, first - target.first);
  }
}

function gridToHold(held: Trace | undefined, run: BucketRun, request: LevelRequest): Grid {
  const { level, pixels } = request;
  if (!request.follow) return { level, first: request.startNs / 2 ** level, length: pixels };
  const end = run.first + run.length;
  const length = pixels + SPARE_BUCKETS;
  if (held?.level === level && held.length === length && end <= held.first + length && end > held.first) return held;
  return { level, first: end - pixels, length };
}

/** Lays new buckets over those held, keeping only what the request covers. May write into `held`. */
export function overlay(held: Trace | undefined, run: BucketRun, request: LevelRequest): Trace {
  const { level, first, length } = gridToHold(held, run, request);
  const fits = held?.level === level && held.first === first && held.length === length;
  const trace = fits ? held : emptyTrace({ level, first, length });
  if (!fits && held?.level === level) copyOverlap(trace, held);
  copyOverlap(trace, run);
  forgetPointsFrom(trace, run.first);
  return trace;
}

/** Replaces what ends at or after `sinceNs`, and forgets what ended before `oldestNs`. */
export function mergeAnnotations(held: Annotations, update: AnnotationChange, oldestNs: number): Annotations {
  const stays = ({ endNs }: { endNs: number }): boolean => endNs < (update.sinceNs ?? -Infinity) && endNs >= oldestNs;
  return { spans: [...held.spans.filter(stays), ...update.spans], gaps: [...held.gaps.filter(stays), ...update.gaps] };
}
