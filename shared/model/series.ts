import type { Provenance } from './reading.ts';

export type ValueType = 'u32' | 'u64' | 'f32' | 'f64' | 'bool';
export type ColumnData = Uint32Array | BigUint64Array | Float32Array | Float64Array | Uint8Array;

export const arrayOfType = {
  u32: Uint32Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
  bool: Uint8Array,
} as const;

/** How values combine over time: added, averaged by duration, ORed, or not at all (timestamps, addresses, codes). */
export type Aggregation = 'sum' | 'mean' | 'or' | 'none';

export interface Column {
  /** The source's own name, without its unit. */
  name: string;
  /** Empty for a bare number. */
  unit: string;
  type: ValueType;
  aggregation: Aggregation;
  description?: string;
  /** For flags: the name of each bit, lowest first. */
  flags?: string[];
}

/** Where on which device something happened. */
export interface DeviceLocation {
  /** A device's UUID, or an imported file's own name for it. */
  device: string;
  /** Null for the device as a whole. */
  tile: number | null;
}

/** Series that are sampled together, and so share their times. */
export interface Table extends DeviceLocation {
  deviceName: string;
  group: string;
  kind: 'counters' | 'telemetry';
  provenance: Provenance;
  /** The usual time between rows, where there is one. */
  periodNs: number | null;
  columns: Column[];
}

/** Rows of a table, in time order. Row i covers the `durationNs[i]` that end at `baseNs + endNs[i]`. */
export interface Batch {
  /** The `tableId` of a declared table. */
  table: string;
  baseNs: bigint;
  endNs: Float64Array;
  durationNs: Float64Array;
  /** One array for each column, of its type. NaN is a missing value, so a column that can have one is a float. */
  columns: ColumnData[];
}

export interface Series extends Column, Omit<Table, 'columns'> {
  id: string;
  /** Worked out from its table's counters when it is read. */
  isDerived?: boolean;
}

/** The name of the derived series that says what limits a GPU. */
export const LIMIT_BAND = 'Limited by';

export const isLimitBand = ({ name, isDerived = false }: Series): boolean => isDerived && name === LIMIT_BAND;

const escapePart = (part: string): string => part.replaceAll('%', '%25').replaceAll('/', '%2F');

export function tableId({ device, tile, group }: DeviceLocation & { group: string }): string {
  return `${escapePart(device)}/${tile ?? '-'}/${escapePart(group)}`;
}

export function seriesId(table: DeviceLocation & { group: string }, name: string): string {
  return `${tableId(table)}/${escapePart(name)}`;
}

export function seriesOf({ columns, ...table }: Table): Series[] {
  return columns.map((column) => ({ ...table, ...column, id: seriesId(table, column.name) }));
}
