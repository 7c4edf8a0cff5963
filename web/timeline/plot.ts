import type { Series } from '../../shared/model/series.ts';
import type { Gap } from '../../shared/model/sink.ts';
import { unitSymbol } from '../../shared/units.ts';
import type { Interval } from '../canvas/interval.ts';
import type { Trace } from './trace.ts';

export const modes = ['value', 'delta', 'rate'] as const;
export type Mode = (typeof modes)[number];

/** One bucket that has samples, in the track's mode. */
export interface PlotPoint {
  /** The middle of the bucket. */
  time: number;
  low: number;
  high: number;
  mean: number;
  /** Whether a line leads here from the point before. */
  joined: boolean;
}

/** What a track shows of a range: its points there, and the nearest on either side. */
export interface Plot {
  unit: string;
  bucketNs: number;
  points: PlotPoint[];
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

function pointsIn(trace: Trace, range: Interval, asRate: boolean): PlotPoint[] {
  const bucketNs = 2 ** trace.level;
  const isEmpty = (index: number): boolean => !Number.isFinite(trace.mean[index]);
  let from = Math.min(trace.length, Math.floor(range.start / bucketNs) - trace.first) - 1;
  let to = Math.max(-1, Math.floor(range.end / bucketNs) - trace.first) + 1;
  // Two samples before the range, as the first is used up in a delta, and one after it.
  while (from > 0 && isEmpty(from)) from--;
  do from--;
  while (from > 0 && isEmpty(from));
  while (to < trace.length - 1 && isEmpty(to)) to++;

  const points: PlotPoint[] = [];
  for (let index = Math.max(0, from); index <= Math.min(to, trace.length - 1); index++) {
    const mean = trace.mean[index];
    // The samples of a bucket last about as long as each other, so their extremes scale as their mean does.
    const scale = asRate && mean !== 0 ? trace.perSecond[index] / mean : 1;
    if (isEmpty(index) || !Number.isFinite(scale)) continue;
    const time = (trace.first + index + 0.5) * bucketNs;
    points.push({
      time,
      low: trace.min[index] * scale,
      high: trace.max[index] * scale,
      mean: mean * scale,
      joined: false,
    });
  }
  return points;
}

/** The steps nearby count as well as the period, which may have changed since, or been thinned out in the history. */
function join(points: PlotPoint[], bucketNs: number, periodNs: number | null, gaps: Gap<number>[]): void {
  const stepTo = (index: number): number =>
    index > 0 && index < points.length ? points[index].time - points[index - 1].time : 0;
  /** The step that the two before this one keep, or the two after, or the two around it. */
  const rhythmAt = (index: number): number => {
    const [before, after] = [stepTo(index - 1), stepTo(index + 1)];
    return Math.max(Math.min(stepTo(index - 2), before), Math.min(before, after), Math.min(after, stepTo(index + 2)));
  };
  const tolerance = periodNs === null ? LONGEST_STEP.irregular : LONGEST_STEP.periodic;
  const middles = gaps.map(({ startNs, endNs }) => (startNs + endNs) / 2).sort((a, b) => a - b);
  let next = 0;
  for (let index = 1; index < points.length; index++) {
    points[index].joined = points[index].time - points[index - 1].time <= bucketNs;
    if (points[index].joined) continue;
    while (next < middles.length && middles[next] <= points[index - 1].time) next++;
    const crossesGap = middles[next] <= points[index].time;
    const step = (stepTo(index) - bucketNs) / tolerance;
    points[index].joined =
      !crossesGap && (step <= (periodNs ?? 0) || step <= rhythmAt(index) || (periodNs === null && points.length < 4));
  }
}

/** Each point's change from the one before, per second if asked. A point after a hole has none. */
function changes(points: PlotPoint[], perSecond: boolean): PlotPoint[] {
  return points.flatMap(({ time, low, high, mean, joined }, index) => {
    if (!joined) return [];
    const before = points[index - 1];
    const change = (value: number): number => (value - before.mean) * (perSecond ? 1e9 / (time - before.time) : 1);
    return { time, low: change(low), high: change(high), mean: change(mean), joined: before.joined };
  });
}

/** Leaves out a point beyond either edge unless a line leads from it into the range. */
function withoutStrays(points: PlotPoint[], { start, end }: Interval, bucketNs: number): PlotPoint[] {
  const first = points.findIndex(({ time }) => time >= start - bucketNs / 2);
  const last = points.findLastIndex(({ time }) => time <= end + bucketNs / 2);
  if (first < 0 || last < 0) return [];
  return points.slice(
    points[first].joined ? Math.max(0, first - 1) : first,
    points[last + 1]?.joined ? last + 2 : last + 1,
  );
}

export function plotOf(series: Series, mode: Mode, trace: Trace, range: Interval, gaps: Gap<number>[]): Plot {
  const bucketNs = 2 ** trace.level;
  const isCountRate = mode === 'rate' && series.aggregation === 'sum';
  const points = pointsIn(trace, range, isCountRate);
  join(
    points,
    bucketNs,
    series.periodNs,
    gaps.filter((gap) => gapApplies(gap, series)),
  );
  const inMode = mode === 'value' || isCountRate ? points : changes(points, mode === 'rate');
  return { unit: unitIn(mode, series.unit), bucketNs, points: withoutStrays(inMode, range, bucketNs) };
}

/** The point that stands for a time: the nearest along a line, and none in a hole unless one is within `reach`. */
export function pointAt({ points }: Plot, time: number, reach: number): PlotPoint | undefined {
  const after = points.find((point) => point.time >= time);
  const before = points.findLast((point) => point.time < time);
  const nearest = !before || (after && after.time - time < time - before.time) ? after : before;
  return nearest && ((before && after?.joined) || Math.abs(nearest.time - time) <= reach) ? nearest : undefined;
}

/** The highest point within `reach` of a time, as a spike would otherwise be hard to point at. */
export function pointNear(plot: Plot, time: number, reach: number): PlotPoint | undefined {
  const near = plot.points.filter((point) => Math.abs(point.time - time) <= reach);
  return near.length > 1 ? near.reduce((a, b) => (b.high > a.high ? b : a)) : pointAt(plot, time, reach);
}
