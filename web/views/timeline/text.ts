// How the timeline words its values and events.
import { flagsText } from '../../../shared/model/flags.ts';
import type { Column } from '../../../shared/model/series.ts';
import type { Gap, GapReason } from '../../../shared/model/sink.ts';
import type { TrackSpan } from '../../../shared/model/timeline.ts';
import { shortKernelName } from '../../../shared/trace/kernel-name.ts';
import { remember } from '../../../shared/base/remember.ts';
import { formatCount, formatValue, plural } from '../../../shared/base/units.ts';
import type { Domain } from './domain.ts';
import type { PlotPoint } from './points.ts';

const GAP_TITLES: Record<GapReason, string> = {
  dropped: 'Dropped',
  paused: 'Paused',
  restart: 'Restarted',
  'device-lost': 'Device lost',
  suspended: 'Suspended',
  'not-sampled': 'Not sampled',
};

export function gapLabel({ reason, lostRows }: Gap<number>): string {
  return GAP_TITLES[reason] + (lostRows ? `: ${plural(lostRows, 'report')}` : '');
}

/** Each frame labels the same few names. */
const shortNames = new Map<string, string>();

export function spanLabel({ name, count, kind }: TrackSpan): string {
  const short = kind === 'kernel' ? remember(shortNames, name, () => shortKernelName(name)) : name;
  return count > 1 ? `${short} (${formatCount(count)} merged)` : short;
}

export function pointText(series: Column, unit: string, point: PlotPoint | undefined): string {
  return series.aggregation === 'or' ? flagsText(series, point?.high ?? null) : formatValue(point?.mean, unit);
}

/** Without the name of what is counted, for where there is little room. */
export const briefUnit = (unit: string): string => unit.replace(/^(events|cycles|messages|threads|pixels|texels)/, '');

/** The two ends of a vertical axis, with digits enough to differ. The track's value beside them has the full unit. */
export function domainLabels({ low, high }: Domain, unit: string): [low: string, high: string] {
  const digits = Math.min(8, 3 + Math.max(0, Math.floor(Math.log10(Math.max(-low, high) / (high - low)))));
  const brief = briefUnit(unit);
  return [low === 0 ? '0' : formatValue(low, brief, digits), formatValue(high, brief, digits)];
}
