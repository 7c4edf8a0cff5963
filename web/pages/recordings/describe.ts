import type { RecordingInfo } from '../../../shared/recordings/recording.ts';
import { formatDuration } from '../../../shared/base/units.ts';
import { formatMoment } from '../../ui/dates.ts';
import type { TableColumn } from '../../ui/table.ts';

const KINDS = { live: 'Recording', range: 'Saved range', run: 'Kernel run', import: 'Import' };

export const kindText = ({ kind, format }: RecordingInfo): string => format?.title ?? KINDS[kind];
export const lengthNs = ({ run, durationNs }: RecordingInfo): number | null => run?.medianNs ?? durationNs;
export const deviceText = ({ devices }: RecordingInfo): string =>
  [...new Set(devices.map(({ name }) => name))].join(', ');

export function momentColumn(title: string, value: (info: RecordingInfo) => number): TableColumn<RecordingInfo> {
  return { title, value, format: (info) => formatMoment(value(info)), numeric: true };
}

export function resolutionText({ resolutionNs }: RecordingInfo): string {
  return resolutionNs ? `from history, where a row stands for up to ${formatDuration(resolutionNs)}` : 'at full rate';
}
