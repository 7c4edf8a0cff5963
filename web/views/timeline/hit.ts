import type { Gap } from '../../../shared/model/sink.ts';
import type { TimeRange, TrackSpan } from '../../../shared/model/timeline.ts';
import type { Point } from '../../ui/canvas/gestures.ts';
import { lengthOf, valueAt, type Interval } from '../../ui/canvas/interval.ts';
import { depthAt, type Idle } from './activity.ts';
import { gapApplies } from './plot.ts';
import { pointNear, type PlotPoint } from './points.ts';
import { SPAN_LANE_PX, SPAN_MARGIN_PX, type Row } from './rows.ts';
import { throttlesOver, type Scene } from './scene.ts';

/** How far the pointer may miss something narrow, in CSS pixels. */
export const REACH_PX = 3;

export interface Hit {
  row: Row;
  time: number;
  point?: PlotPoint;
  /** On a series, the throttle episode that lies over it. */
  span?: TrackSpan;
  gap?: Gap<number>;
  idle?: Idle;
  queueDepth?: number;
}

function nearest<Stretch extends TimeRange>(stretches: Stretch[], time: number, reach: number): Stretch | undefined {
  const distance = ({ startNs, endNs }: TimeRange): number => Math.max(0, startNs - time, time - endNs);
  return stretches.filter((stretch) => distance(stretch) <= reach).sort((a, b) => distance(a) - distance(b))[0];
}

/** What lies at a point of a pane `width` CSS pixels wide. `y` counts from the first row. */
export function hitTest(scene: Scene, rows: Row[], width: number, { x, y }: Point): Hit | undefined {
  const row = rows.find(({ top, height }) => y >= top && y < top + height);
  if (!row || row.kind === 'heading' || x < 0 || x > width) return undefined;
  const time = valueAt(scene.range, x / width);
  const reach = (REACH_PX * lengthOf(scene.range)) / width;
  if (row.kind === 'spans') {
    const depth = Math.max(0, Math.floor((y - row.top - SPAN_MARGIN_PX) / SPAN_LANE_PX));
    const lane = (scene.spans.get(row.id) ?? []).filter((span) => span.depth === depth);
    return { row, time, span: nearest(lane, time, reach) };
  }
  if (row.kind !== 'series') {
    const activity = scene.activity?.get(row.id);
    if (row.kind === 'queue') return { row, time, queueDepth: activity && depthAt(activity, time) };
    return { row, time, idle: nearest(activity?.idle ?? [], time, reach) };
  }
  const chart = scene.charts.get(row.id);
  return {
    row,
    time,
    point: chart && pointNear(chart.points, time, reach),
    span: nearest(throttlesOver(scene, row.series), time, reach),
    gap: nearest(
      scene.gaps.filter((gap) => gapApplies(gap, row.series)),
      time,
      reach,
    ),
  };
}

export const intervalOf = ({ startNs, endNs }: TimeRange): Interval => ({ start: startNs, end: endNs });
export const timeRangeOf = ({ start, end }: Interval): TimeRange => ({ startNs: start, endNs: end });

/** The event that starts next after a time (direction 1), or last before it (-1). */
export function adjacent<Event extends TimeRange>(events: Event[], time: number, direction: 1 | -1): Event | undefined {
  // A selection is rounded to whole nanoseconds, and must not find its own event again.
  const ahead = ({ startNs }: TimeRange): number => (startNs - time) * direction;
  return events.filter((event) => ahead(event) >= 1).sort((a, b) => ahead(a) - ahead(b))[0];
}
