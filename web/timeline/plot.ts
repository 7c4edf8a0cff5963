import type { Series } from '../../shared/model/series.ts';
import type { Gap } from '../../shared/model/sink.ts';
import { clamp } from '../../shared/numbers.ts';
import { unitSymbol } from '../../shared/units.ts';
import type { Interval } from '../canvas/interval.ts';
import { emptyPoints, firstFrom, slicePoints, type Points } from './points.ts';
import type { Trace } from './trace.ts';

export const modes = ['value', 'delta', 'rate'] as const;
export type Mode = (typeof modes)[number];

/** What a track shows of a range: its points there, and the nearest on either side. */
export interface Plot {
  unit: string;
  bucketNs: number;
  points: Points;
}

/** A pause longer than this many usual steps is a hole in the data. More is allowed where no period is known. */
const LONGEST_STEP = { periodic: 2.5, irregular: 8 };

/** A count depends on the period and its rate does not. Summed times say more as they are. */
export function defaultMode({ aggregation, unit }: Pick<Series, 'aggregation' | 'unit'>): Mode {
  return aggregation === 'sum' && !/^[nµum]?s$/.test(unit) ? 'rate' : 'value';
}

export function unitIn(mode: Mode, unit: string): string {
  if (mode !== 'rate') return unit;
  return unit === 'J' ? 'W' : `${unitSymbol(unit)}/s`;
}

export function gapApplies(gap: Gap<number>, series: Series): boolean {
  return (['device', 'tile', 'group', 'kind'] as const).every(
    (field) => gap[field] === null || gap[field] === series[field],
  );
}

/** The buckets of a range, out to one sample after it and two before: the first is used up by a delta. */
function bucketsAround({ level, first, length, mean }: Trace, range: Interval): [from: number, to: number] {
  const sampleFrom = (start: number, step: 1 | -1): number => {
    let index = start + step;
    while (index > 0 && index < length - 1 && Number.isNaN(mean[index])) index += step;
    return index;
  };
  const indexAt = (time: number): number => clamp(Math.floor(time / 2 ** level) - first, -1, length);
  return [
    Math.max(0, sampleFrom(sampleFrom(indexAt(range.start), -1), -1)),
    Math.min(length, sampleFrom(indexAt(range.end), 1) + 1),
  ];
}

function pointsIn(trace: Trace, range: Interval, asRate: boolean): Points {
  const bucketNs = 2 ** trace.level;
  const [from, to] = bucketsAround(trace, range);
  const points = emptyPoints(Math.max(0, to - from));
  const { time, low, high, mean } = points;
  const { first, min, max, mean: means, perSecond } = trace;
  let count = 0;
  for (let index = from; index < to; index++) {
    const value = means[index];
    // The samples of a bucket last about as long as each other, so their extremes scale as their mean does.
    const scale = asRate && value !== 0 ? perSecond[index] / value : 1;
    if (!Number.isFinite(value * scale)) continue;
    time[count] = (first + index + 0.5) * bucketNs;
    low[count] = min[index] * scale;
    high[count] = max[index] * scale;
    mean[count++] = value * scale;
  }
  return slicePoints(points, 0, count);
}

/** The steps nearby count as well as the period, which may have changed since, or been thinned out in the history. */
function join({ time, joined, length }: Points, bucketNs: number, periodNs: number | null, gaps: Gap<number>[]): void {
  const stepTo = (index: number): number => (index > 0 && index < length ? time[index] - time[index - 1] : 0);
  /** The step that the two before this one keep, or the two after, or the two around it. */
  const rhythmAt = (index: number): number => {
    const [before, after] = [stepTo(index - 1), stepTo(index + 1)];
    return Math.max(Math.min(stepTo(index - 2), before), Math.min(before, after), Math.min(after, stepTo(index + 2)));
  };
  const tolerance = periodNs === null ? LONGEST_STEP.irregular : LONGEST_STEP.periodic;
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

export function plotOf(series: Series, mode: Mode, trace: Trace, range: Interval, gaps: Gap<number>[]): Plot {
  const bucketNs = 2 ** trace.level;
  const isCountRate = mode === 'rate' && series.aggregation === 'sum';
  const points = pointsIn(trace, range, isCountRate);
  const ownGaps = gaps.filter((gap) => gapApplies(gap, series));
  join(points, bucketNs, series.periodNs, ownGaps);
  const inMode = mode === 'value' || isCountRate ? points : changes(points, mode === 'rate');
  return { unit: unitIn(mode, series.unit), bucketNs, points: withoutStrays(inMode, range, bucketNs) };
}
