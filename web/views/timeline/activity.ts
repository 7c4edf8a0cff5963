// The idle and queue-depth tracks, which the server works out from a trace's spans.
import type { DeviceLocation } from '../../../shared/model/series.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { GpuActivity, IdleStretch } from '../../../shared/trace/explanation.ts';

export type ActivityKind = 'idle' | 'queue';

/** `isCut` says that it goes on beyond what was fetched. */
export type Idle = IdleStretch & { track: string; isCut: boolean };

/** What is known of one GPU. Its `queueDepth` divides the range evenly. */
export interface Activity extends TimeRange, Pick<GpuActivity, 'queueDepth'> {
  idle: Idle[];
  /** On live data, what lies before this held too many spans to work out. */
  sinceNs?: number;
}

export function activityTrackId(
  { device, tile, rank }: DeviceLocation & { rank?: number | null },
  kind: ActivityKind,
): string {
  return JSON.stringify([device, tile, kind, rank ?? '']);
}

const positionOf = ({ startNs, endNs, queueDepth }: Activity, time: number): number =>
  Math.floor(((time - startNs) / (endNs - startNs)) * queueDepth.length);

export const depthAt = (activity: Activity, time: number): number | undefined =>
  time < (activity.sinceNs ?? -Infinity) ? undefined : activity.queueDepth[positionOf(activity, time)];

/** The top of a queue-depth track's scale. */
export function deepestIn(activity: Activity, start: number, end: number): number {
  const [first, last] = [start, end].map((time) => Math.max(0, positionOf(activity, time)));
  return Math.ceil(Math.max(1, ...activity.queueDepth.slice(first, last + 1)));
}
