import type { Series } from '../../../shared/model/series.ts';
import { gridFor } from '../../../shared/model/timeline.ts';
import type { ViewRequest } from '../../../shared/protocol/messages.ts';
import { lengthOf, scaled, valueAt, type Interval } from '../../ui/canvas/interval.ts';

/** What a chart is about to draw. */
export interface Demand {
  series: Pick<Series, 'id' | 'periodNs'>[];
  range: Interval;
  pixels: number;
  follow: boolean;
  /** While it is set, the range is about to change again. */
  zooming?: boolean;
}

export interface LevelRequest extends Omit<ViewRequest, 'type' | 'id' | 'source'> {
  level: number;
}

/** Requests are whole blocks, with one to spare on each side, so that most pans need no new request. */
const BLOCK_BUCKETS = 512;
/** The spare block must reach a slow series' samples on either side of the view, to draw the line between them. */
const PERIODS_PER_BLOCK = 3;
const MAX_PIXELS = 4096;
const MAX_LEVELS = 10;

/** What is asked for in the middle of a zoom must be quick to take in, since it is soon replaced. */
const DRAFT = { pixels: 1024, blockBuckets: 32 };
/** A zoom makes do with what is held while that has this many buckets in view, and reaches this far around it. */
const ENOUGH = { buckets: 64, reach: 1.15 };
/** A draft reaches this far around the view. */
const DRAFT_REACH = { zoomingIn: 1.3, zoomingOut: 5 };

function requestAt(
  level: number,
  { range, follow }: Demand,
  blockBuckets: number,
): Omit<LevelRequest, 'series' | 'annotations'> {
  const blockNs = blockBuckets * 2 ** level;
  // The server places a following view itself, so only its length matters.
  const first = follow ? 0 : Math.floor(range.start / blockNs) - 1;
  const last = Math.ceil((follow ? lengthOf(range) : range.end) / blockNs) + 1;
  // One pixel more than buckets, lest rounding tip the server into the next level.
  return {
    level,
    follow,
    startNs: first * blockNs,
    endNs: last * blockNs,
    pixels: (last - first) * blockBuckets + 1,
  };
}

/** One request for each resolution needed. The first is at the chart's own, and brings the spans and gaps. */
export function requestsFor(demand: Demand, blockBuckets = BLOCK_BUCKETS): LevelRequest[] {
  const { level } = gridFor({ startNs: 0, endNs: lengthOf(demand.range) }, Math.min(demand.pixels, MAX_PIXELS));
  const byLevel = new Map<number, string[]>([[level, []]]);
  for (const { id, periodNs } of demand.series) {
    const suited = Math.max(level, Math.ceil(Math.log2(((periodNs ?? 0) * PERIODS_PER_BLOCK) / blockBuckets)));
    const chosen = byLevel.has(suited) || byLevel.size < MAX_LEVELS ? suited : level;
    byLevel.set(chosen, [...(byLevel.get(chosen) ?? []), id]);
  }
  return [...byLevel].map(([chosen, series]) => ({
    ...requestAt(chosen, demand, blockBuckets),
    series,
    annotations: chosen === level,
  }));
}

const around = (range: Interval, factor: number): Interval => scaled(range, factor, valueAt(range, 0.5));

function covers({ follow, startNs, endNs }: LevelRequest, { start, end }: Interval, presentNs: number): boolean {
  return follow ? presentNs - (endNs - startNs) <= start : startNs <= start && endNs >= end;
}

/**
 * Taking in a screenful of buckets costs several frames, so a zoom stretches those that are held. Once they are too
 * few or too narrow, it asks for a draft.
 */
export function requestsInZoom(held: LevelRequest[], demand: Demand, presentNs: number): LevelRequest[] {
  const { range } = demand;
  const [own] = held;
  const isWideEnough = covers(own, around(range, ENOUGH.reach), presentNs);
  if (isWideEnough && lengthOf(range) >= ENOUGH.buckets * 2 ** own.level) return held;
  const reach = isWideEnough ? DRAFT_REACH.zoomingIn : DRAFT_REACH.zoomingOut;
  return requestsFor({ ...demand, range: around(range, reach), pixels: DRAFT.pixels }, DRAFT.blockBuckets);
}
