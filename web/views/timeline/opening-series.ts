import { joinCounters } from '../../../shared/model/counter-series.ts';
import { isLimitBand } from '../../../shared/model/series.ts';
import type { TimelineIndex } from '../../../shared/model/timeline.ts';

const DEFAULT_TRACKS = 24;

/** What was being watched, if the timeline holds any of it, and otherwise its first series. */
export function openingSeries({ series }: TimelineIndex, watched: string[] = []): string[] {
  const held = new Set([...series, ...joinCounters(series)].map(({ id }) => id));
  if (watched.some((id) => held.has(id))) return watched;
  const plottable = series.filter(({ aggregation, isDerived }) => aggregation !== 'none' && !isDerived);
  // Counters were asked for, where telemetry only came along.
  const first = plottable
    .toSorted((a, b) => Number(b.kind === 'counters') - Number(a.kind === 'counters'))
    .slice(0, DEFAULT_TRACKS);
  return [...series.filter(isLimitBand), ...plottable.filter((one) => first.includes(one))].map(({ id }) => id);
}
