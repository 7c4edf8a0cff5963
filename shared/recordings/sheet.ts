import type { Provenance } from '../model/reading.ts';
import type { Column, DeviceLocation } from '../model/series.ts';

export const sheetKinds = [
  'per-kernel',
  'stall',
  'timing',
  'submission',
  'host-calls',
  'properties',
  'samples',
] as const;

/** Values with no times: a row for each launch, instruction, kernel or host function, or for each sample of a log. */
export interface Sheet extends DeviceLocation {
  deviceName: string;
  group: string;
  kind: (typeof sheetKinds)[number];
  provenance: Provenance;
  columns: Column[];
}

export interface SheetRow {
  kernel: string;
  /** A launch's instance number or an instruction's address. It may be empty. */
  label: string;
  /** One for each column. NaN is a missing value. */
  values: number[];
}

/** The other kinds give totals or properties, which make no series. */
export const hasCounters = (kind: Sheet['kind']): boolean => ['per-kernel', 'stall', 'samples'].includes(kind);

/** The names of the columns of a `timing` sheet that give a kernel's totals. */
export const timingColumns = { calls: 'Calls', total: 'Time', min: 'Min', max: 'Max' } as const;

/** Where a sheet's rows say how long they lasted, or -1. Beside a KernelTime, GpuTime is only that of whole samples. */
export function durationColumn({ columns }: { columns: Pick<Column, 'name'>[] }): number {
  const names = columns.map(({ name }) => name.toLowerCase());
  return names.indexOf(names.includes('kerneltime') ? 'kerneltime' : 'gputime');
}
