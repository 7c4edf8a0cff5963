import * as z from 'zod';
import { socketLimits } from '../base/limits.ts';
import type { Annotations, Buckets, SeriesStatistics, TimelineIndex, TimeRange } from '../model/timeline.ts';
import { endpoint } from '../protocol/endpoint.ts';

/** `live`, or a recording's id. */
const source = z.string();
const selection = z.object({
  source,
  series: z.array(z.string()).max(socketLimits.seriesPerView),
  startNs: z.number(),
  endNs: z.number(),
});
const notEmpty = [
  (range: { startNs: number; endNs: number }) => range.endNs > range.startNs,
  'endNs must be after startNs',
] as const;

export const getTimeline = endpoint<TimelineIndex>()({
  method: 'GET',
  path: '/timelines/:source',
  role: 'viewer',
  summary: 'List the series, span tracks and extent of the live timeline or a recording.',
  input: z.object({ source }),
});

export const getBuckets = endpoint<{ buckets: Record<string, Buckets> } & Annotations>()({
  method: 'POST',
  path: '/timelines/:source/buckets',
  role: 'viewer',
  summary: 'Reduce series to about `pixels` buckets over a range, with the spans and gaps in it.',
  input: selection.extend({ pixels: z.int().min(1).max(socketLimits.pixels) }).refine(...notEmpty),
});

export const getStatistics = endpoint<{ range: TimeRange; statistics: SeriesStatistics[] }>()({
  method: 'POST',
  path: '/timelines/:source/statistics',
  role: 'viewer',
  summary: 'Give the count, extremes, mean and aggregate of series over a range, widened where history is coarse.',
  input: selection.refine(...notEmpty),
});

export const keepSelection = endpoint<object>()({
  method: 'PUT',
  path: '/timelines/live/selections/:id',
  role: 'viewer',
  summary: 'Keep the detail that a live range has now for an hour, in place of the caller’s earlier range of that id.',
  input: z.object({ id: z.string().max(64), startNs: z.number(), endNs: z.number() }).refine(...notEmpty),
});
