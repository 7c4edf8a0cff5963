import type { JoinedSeries } from '../../../shared/model/counter-series.ts';
import type { Series } from '../../../shared/model/series.ts';
import type { Gap } from '../../../shared/model/sink.ts';
import { unitSymbol } from '../../../shared/base/units.ts';
import type { Interval } from '../../ui/canvas/interval.ts';
import { emptyPoints, firstFrom, slicePoints, type Points } from './points.ts';
import { pointsOf, type BucketCache } from './bucket-cache.ts';

export const modes = ['value', 'delta', 'rate'] as const;
export type Mode = (typeof modes)[number];

/** What a track shows of a range: its points there, and the nearest on either side. */
export interface Plot {
  unit: string;
  bucketNs: number;
  points: Points;
}

/** A pause longer than this many usual steps is a hole in the data. More is allowed where no period is known. */
const MAX_STEP = { periodic: 2.5, irregular: 8 };

/** A count depends on the period and its rate does not. Summed times say more as they are. */
export function defaultMode({ aggregation, unit }: Pick<Series, 'aggregation' | 'unit'>): Mode {
  return aggregation === 'sum' && !/^[nµum]?s$/.test(unit) ? 'rate' : 'value';
}

export function unitIn(mode: Mode, unit: string): string {
  if (mode !== 'rate') return unit;
  return unit === 'J' ? 'W' : `${unitSymbol(unit)}/s`;
}

export function gapApplies(gap: Gap<number>, series: Series | JoinedSeries): boolean {
  return ('parts' in series ? series.parts : [series]).some((part) =>
    (['device', 'tile', 'group', 'kind'] as const).every((field) => gap[field] === null || gap[field] === part[field]),
  );
}

/** The points of a range, and one after it and two before: the first is used up by a delta. */
function pointsAround(all: Points, { start, end }: Interval, bucketNs: number): Points {
  const from = Math.max(0, firstFrom(all, start - bucketNs / 2) - 2);
  const to = Math.min(all.length, firstFrom(all, end + bucketNs / 2) + 1);
  return { ...slicePoints(all, from, to), joined: new Uint8Array(to - from) };
}

/** The steps nearby count as well as the period, which may have changed since, or been thinned out in the history. */
function join({ time, joined, length }: Points, bucketNs: number, periodNs: number | null, gaps: Gap<number>[]): void {
  const stepTo = (index: number): number => (index > 0 && index < length ? time[index] - time[index - 1] : 0);
  /** The step that the two before this one keep, or the two after, or the two around it. */
  const rhythmAt = (index: number): number => {
    const [before, after] = [stepTo(index - 1), stepTo(index + 1)];
    return Math.max(Math.min(stepTo(index - 2), before), Math.min(before, after), Math.min(after, stepTo(index + 2)));
  };
  const tolerance = periodNs === null ? MAX_STEP.irregular : MAX_STEP.periodic;
  const tooFewToTell = periodNs === null && length < 4;
  const middles = gaps.map(({ startNs, endNs }) => (startNs + endNs) / 2).sort((a, b) => a - b);
  let next = 0;
  joined.fill(1, 1);
  // With every bucket filled there is no hole to look for.
  if (time[length - 1] - time[0] === (length - 1) * bucketNs) return;
  for (let index = 1; index < length; index++) {
    const pause = time[index] - time[index - 1] - bucketNs;
    if (pause <= 0) continue;
    while (next < middles.length && middles[next] <= time[index - 1]) next++;
    const isGap = next < middles.length && middles[next] <= time[index];
    const isUsual = tooFewToTell || pause <= tolerance * (periodNs ?? 0) || pause <= tolerance * rhythmAt(index);
    if (isGap || !isUsual) joined[index] = 0;
  }
}

/** Each point's change from the one before, per second if asked. A point after a hole has none. */
function changes({ time, low, high, mean, joined, length }: Points, perSecond: boolean): Points {
  const changed = emptyPoints(length);
  let count = 0;
  for (let index = 1; index < length; index++) {
    if (!joined[index]) continue;
    const scale = perSecond ? 1e9 / (time[index] - time[index - 1]) : 1;
    changed.time[count] = time[index];
    changed.low[count] = (low[index] - mean[index - 1]) * scale;
    changed.high[count] = (high[index] - mean[index - 1]) * scale;
    changed.mean[count] = (mean[index] - mean[index - 1]) * scale;
    changed.joined[count++] = joined[index - 1];
  }
  return slicePoints(changed, 0, count);
}

/** Leaves out a point beyond either edge unless a line leads from it into the range. */
function withoutStrays(points: Points, { start, end }: Interval, bucketNs: number): Points {
  const [first, after] = [firstFrom(points, start - bucketNs / 2), firstFrom(points, end + bucketNs / 2)];
  return slicePoints(points, points.joined[first] ? first - 1 : first, points.joined[after] ? after + 1 : after);
}

export function plotOf(series: Series, mode: Mode, cache: BucketCache, range: Interval, gaps: Gap<number>[]): Plot {
  const bucketNs = 2 ** cache.level;
  const isCountRate = mode === 'rate' && series.aggregation === 'sum';
  const points = pointsAround(pointsOf(cache, isCountRate), range, bucketNs);
  const ownGaps = gaps.filter((gap) => gapApplies(gap, series));
  join(points, bucketNs, series.periodNs, ownGaps);
  const inMode = mode === 'value' || isCountRate ? points : changes(points, mode === 'rate');
  return { unit: unitIn(mode, series.unit), bucketNs, points: withoutStrays(inMode, range, bucketNs) };
}
