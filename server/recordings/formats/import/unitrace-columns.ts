// What the columns of a unitrace or oneprof table mean.
import { aggregationOf, normalUnit } from '../../../../shared/counters/aggregation.ts';
import type { Column } from '../../../../shared/model/series.ts';
import { hasCounters, type Sheet } from '../../../../shared/recordings/sheet.ts';
import { nameAndUnit } from '../text/cells.ts';
import { importedColumns } from './columns.ts';

export const keys = {
  kernel: 'kernel',
  function: 'function',
  compiled: 'compiled',
  lost: 'reportlost',
  instance: 'globalinstanceid',
  device: 'device',
  tile: 'subdeviceid',
  address: 'ip[address]',
  offset: 'offset',
  source: 'source',
  instruction: 'instruction',
  duration: 'gputime[ns]',
  time: 'querybegintime[ns]',
  start: 'start[ns]',
  end: 'end[ns]',
} as const;
const HEADING_KEYS: string[] = [keys.kernel, keys.instance, 'pid', 'kernelid'];
const INSTRUCTION_KEYS = [keys.address, keys.offset, keys.source, keys.instruction, 'dependency'];
const LABEL_KEYS = ['', keys.function, keys.compiled, keys.device, keys.tile, ...HEADING_KEYS, ...INSTRUCTION_KEYS];

export type SectionKind = 'sampled' | 'intervals' | Exclude<Sheet['kind'], 'samples'>;

export const isValue = (key: string): boolean => !LABEL_KEYS.includes(key);

/** Newer versions name each launch in a table of one row, above a table of its counters. */
export const isHeading = (header: string[]): boolean =>
  header[0] === keys.kernel && header.every((key) => HEADING_KEYS.includes(key));

export function kindOf(header: string[], title = ''): SectionKind | undefined {
  const has = (key: string): boolean => header.includes(key);
  if (has(keys.address) || (has(keys.offset) && header.some((key) => key.endsWith('[events]')))) return 'stall';
  if (has(keys.kernel) && has('calls') && has('time(ns)')) return 'timing';
  if (has(keys.function) && has('calls') && has('time(ns)')) return 'host-calls';
  if (has(keys.kernel) && has('calls') && has('execute(ns)')) return 'submission';
  if (has(keys.kernel) && (has(keys.compiled) || has('numberofarguments'))) return 'properties';
  if (has(keys.kernel) && has(keys.start) && has(keys.end)) return 'intervals';
  if (!has(keys.duration) && !has(keys.time)) return undefined;
  if (!has(keys.time) || has('kerneltime[ns]') || /aggregated|query/i.test(title)) return 'per-kernel';
  if (!has(keys.kernel) || !has(keys.tile)) return 'sampled';
  // oneprof's samples name a kernel and a tile as a query's rows do, but have no instance, and a reason for each report.
  return has('reportreason') && !has(keys.instance) && !has(keys.device) ? 'sampled' : 'per-kernel';
}

export function columnsOf(names: string[], kind: SectionKind): Column[] {
  return importedColumns(
    names.map((header) => {
      const { name, unit } = nameAndUnit(header);
      if (kind === 'properties') return { name, unit: /memory|slm/i.test(name) ? 'bytes' : unit, aggregation: 'none' };
      if (kind === 'sampled' || kind === 'intervals' || hasCounters(kind))
        return { name, unit: normalUnit(unit), aggregation: aggregationOf({ name: name.replaceAll(' ', ''), unit }) };
      if (unit === '%') return { name: kind === 'submission' ? `${name} share` : 'Share', unit, aggregation: 'sum' };
      return { name, unit, aggregation: /^(average|min|max)$/i.test(name) ? 'none' : 'sum' };
    }),
  );
}
