import { tableId, type Table } from '../../shared/model/series.ts';
import type { Sink } from '../../shared/model/sink.ts';
import type { Row } from './channel.ts';

/** The addons give CLOCK_MONOTONIC_RAW as a double, which is exact to a few nanoseconds. */
export const clockNs = (ns: number): bigint => BigInt(Math.round(ns));

export const numberOrNaN = (raw: unknown): number => (typeof raw === 'number' ? raw : NaN);

/** Appends rows to a declared table, with their values in each column. */
export function appendRows(sink: Sink, table: Omit<Table, 'columns'>, rows: Row[], columns: number[][]): void {
  if (rows.length === 0) return;
  const { startNs: baseNs, lostSinceNs } = rows[0];
  if (lostSinceNs !== undefined) {
    const { device, tile, group, kind } = table;
    const range = { startNs: clockNs(lostSinceNs), endNs: clockNs(baseNs) };
    sink.gap({ device, tile, group, kind, ...range, reason: 'dropped', message: 'The server fell behind the sensors' });
  }
  sink.append({
    table: tableId(table),
    baseNs: clockNs(baseNs),
    endNs: new Float64Array(rows.map(({ endNs }) => endNs - baseNs)),
    durationNs: new Float64Array(rows.map(({ startNs, endNs }) => endNs - startNs)),
    columns: columns.map((values) => new Float64Array(values)),
  });
}
