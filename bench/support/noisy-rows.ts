import { arrayOfType, tableId, type Batch, type Table } from '../../shared/model/series.ts';

const ROWS_PER_BATCH = 4096;

/** As in a metric group, three columns in four are counts and the fourth is a percentage. */
export function noisyTable(columns: number, periodNs: number): Table {
  return {
    ...{ device: 'gpu', deviceName: 'A GPU', tile: null, group: 'Noise', kind: 'counters', provenance: 'modelled' },
    periodNs,
    columns: Array.from({ length: columns }, (_, at) =>
      at % 4 === 3
        ? { name: `LEVEL_${at}`, unit: '%', type: 'f32', aggregation: 'mean' }
        : { name: `COUNT_${at}`, unit: 'events', type: 'u64', aggregation: 'sum' },
    ),
  };
}

export const MAX_NOISE = 2 ** 16;

/** A whole number below `MAX_NOISE`, which is the same whenever it is asked for. */
export function noiseAt(row: number, column: number): number {
  const mixed = Math.imul(row ^ Math.imul(column + 1, 0x9e3779b1), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 16;
}

/** Row i ends at (i + 1) periods. */
export function* noisyBatches(table: Table, rows: number, valueAt = noiseAt): Generator<Batch> {
  const periodNs = table.periodNs!;
  for (let first = 0; first < rows; first += ROWS_PER_BATCH) {
    const length = Math.min(ROWS_PER_BATCH, rows - first);
    const columns = table.columns.map(({ type }, column) => {
      const values = new arrayOfType[type](length);
      // A count's low half, which spares a bigint for each.
      const [numbers, step] = values instanceof BigUint64Array ? [new Uint32Array(values.buffer), 2] : [values, 1];
      for (let row = 0; row < length; row++) numbers[row * step] = valueAt(first + row, column);
      return values;
    });
    const endNs = new Float64Array(length).map((_, row) => (first + row + 1) * periodNs);
    yield { table: tableId(table), baseNs: 0n, endNs, durationNs: new Float64Array(length).fill(periodNs), columns };
  }
}
