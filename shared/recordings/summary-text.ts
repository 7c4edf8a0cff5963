// A summary's names and figures, as the page and the commands both write them.
import { MEMORY_OF, type MemoryPeak } from './memory.ts';
import { flagsText } from '../model/flags.ts';
import { NO_VALUE, formatValue } from '../base/units.ts';
import type { SeriesSummary } from './summary.ts';

export const figureTitles = { min: 'Min', mean: 'Mean', max: 'Max', aggregate: 'Aggregate' } as const;
export type Figure = keyof typeof figureTitles;
export const figures = Object.keys(figureTitles) as Figure[];

interface OfDevice {
  device: string;
  deviceName: string;
}

/** A recording has no indexes, so cards of one model are told apart by their UUIDs. */
export function deviceLabels(all: OfDevice[]): Map<string, string> {
  const names = [...new Map(all.map(({ device, deviceName }) => [device, deviceName]))];
  const isShared = (name: string): boolean => names.filter(([, other]) => other === name).length > 1;
  return new Map(names.map(([device, name]) => [device, isShared(name) ? `${name} ${device}` : name]));
}

/** Flags have no least, mean or greatest. */
export function formatFigure(series: SeriesSummary, figure: Figure): string {
  const value = series[figure];
  if (series.aggregation === 'or' && figure !== 'aggregate') return NO_VALUE;
  return series.flags && value !== null ? flagsText(series, Number(value)) : formatValue(value, series.unit);
}

export function describePeak({ device, tile, group, peakBytes }: MemoryPeak, labels: Map<string, string>): string {
  // PyTorch's traces name the device in the group, and count it under the process.
  const preposition = group.startsWith(`${MEMORY_OF}device `) ? 'in' : 'on';
  return `${formatValue(peakBytes, 'bytes')} ${preposition} ${labels.get(device)}${tile === null ? '' : `, tile ${tile}`}`;
}
