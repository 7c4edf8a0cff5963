import type { DeviceLocation } from '../../../shared/model/series.ts';
import type { Gap } from '../../../shared/model/sink.ts';
import type { TimeRange, TrackSpan } from '../../../shared/model/timeline.ts';
import type { Tick } from '../../ui/canvas/axis.ts';
import type { Interval } from '../../ui/canvas/interval.ts';
import type { Activity } from './activity.ts';
import type { Domain } from './domain.ts';
import type { Plot } from './plot.ts';
import type { StackedSpan } from './rows.ts';

export type Chart = Plot & { domain: Domain };

/** All that drawing and hit-testing need to know of a moment of the timeline. */
export interface Scene {
  range: Interval;
  ticks: Tick[];
  /** By series, for those with points in view. */
  charts: Map<string, Chart>;
  /** The series whose buckets have come, even if they are all empty. */
  received: string[];
  /** By track. */
  spans: Map<string, StackedSpan[]>;
  /** By idle and queue-depth track. */
  activity?: Map<string, Activity>;
  /** During a search, the names that stand out. */
  isFound?: (name: string) => boolean;
  throttles: TrackSpan[];
  gaps: Gap<number>[];
}

/** A tile's throttling lies over its own tracks and its card's, but not over another tile's. */
export function liesOver(episode: DeviceLocation, { device, tile }: DeviceLocation): boolean {
  return episode.device === device && (episode.tile === null || tile === null || episode.tile === tile);
}

export function throttlesOver({ throttles }: Scene, location: DeviceLocation): TrackSpan[] {
  return throttles.filter((span) => liesOver(span, location));
}

/** The stretches in which anything over a location was throttled, each with its reasons. */
export function throttleBands(scene: Scene, location: DeviceLocation): (TimeRange & { names: string[] })[] {
  const bands: (TimeRange & { names: string[] })[] = [];
  for (const { startNs, endNs, name } of throttlesOver(scene, location).sort((a, b) => a.startNs - b.startNs)) {
    const last = bands.at(-1);
    if (!last || startNs > last.endNs) bands.push({ startNs, endNs, names: [name] });
    else Object.assign(last, { endNs: Math.max(last.endNs, endNs), names: [...new Set([...last.names, name])] });
  }
  return bands;
}
