import { arrayOfType, tableId, type Batch, type Column, type Table } from '../../../shared/model/series.ts';

export function tableOf(columns: Partial<Column>[], table: Partial<Table> = {}): Table {
  return {
    ...{ device: 'gpu', deviceName: 'Test GPU', tile: null, group: 'Group', kind: 'counters', provenance: 'simulated' },
    periodNs: 1000,
    ...table,
    columns: columns.map((column, at) => ({ name: `c${at}`, unit: '', type: 'f64', aggregation: 'mean', ...column })),
  };
}

/** Rows `from` to `to` of an evenly sampled table. Row i ends at (i + 1) periods. */
export function evenRows(
  table: Table,
  from: number,
  to: number,
  valueOf: (row: number, column: number) => number | bigint,
): Batch {
  const periodNs = table.periodNs!;
  const length = to - from;
  return {
    table: tableId(table),
    baseNs: BigInt(from * periodNs),
    endNs: Float64Array.from({ length }, (_, at) => (at + 1) * periodNs),
    durationNs: new Float64Array(length).fill(periodNs),
    columns: table.columns.map(({ type }, column) => {
      const values = new arrayOfType[type](length);
      for (let at = 0; at < length; at++) values[at] = valueOf(from + at, column);
      return values;
    }),
  };
}
