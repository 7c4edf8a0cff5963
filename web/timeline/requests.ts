import type { Series } from '../../shared/model/series.ts';
import { gridFor } from '../../shared/model/timeline.ts';
import type { ViewRequest } from '../../shared/protocol/messages.ts';
import { lengthOf, type Interval } from '../canvas/interval.ts';

/** What a chart is about to draw. */
export interface Demand {
  series: Pick<Series, 'id' | 'periodNs'>[];
  range: Interval;
  pixels: number;
  follow: boolean;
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

function requestAt(level: number, series: string[], { range, follow }: Demand): Omit<LevelRequest, 'annotations'> {
  const blockNs = BLOCK_BUCKETS * 2 ** level;
  // The server places a following view itself, so only its length matters.
  const first = follow ? 0 : Math.floor(range.start / blockNs) - 1;
  const last = Math.ceil((follow ? lengthOf(range) : range.end) / blockNs) + 1;
  // One pixel more than buckets, lest rounding tip the server into the next level.
  return {
    level,
    series,
    follow,
    startNs: first * blockNs,
    endNs: last * blockNs,
    pixels: (last - first) * BLOCK_BUCKETS + 1,
  };
}

/** One request for each resolution needed. The first is at the chart's own, and brings the spans and gaps. */
export function requestsFor(demand: Demand): LevelRequest[] {
  const { level } = gridFor({ startNs: 0, endNs: lengthOf(demand.range) }, Math.min(demand.pixels, MAX_PIXELS));
  const byLevel = new Map<number, string[]>([[level, []]]);
  for (const { id, periodNs } of demand.series) {
    const suited = Math.max(level, Math.ceil(Math.log2(((periodNs ?? 0) * PERIODS_PER_BLOCK) / BLOCK_BUCKETS)));
    const chosen = byLevel.has(suited) || byLevel.size < MAX_LEVELS ? suited : level;
    byLevel.set(chosen, [...(byLevel.get(chosen) ?? []), id]);
  }
  return [...byLevel].map(([chosen, series]) => ({
    ...requestAt(chosen, series, demand),
    annotations: chosen === level,
  }));
}
