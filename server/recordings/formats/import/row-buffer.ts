import { arrayOfType, tableId, type Batch, type ColumnData, type Table } from '../../../../shared/model/series.ts';
import { withRoom } from '../../../../shared/model/span-batch.ts';

export type Value = number | bigint;

/** A row's end and duration come before its values. */
const TIMES = 2;

/** The rows of a table, gathered for a batch. Arrays of their own would live long enough to cost the collector. */
export class RowBuffer {
  length = 0;
  readonly #table: Table;
  /** A double would lose their last digits. */
  readonly #counts: { column: number; values: bigint[] }[];
  #fields: Float64Array[];

  constructor(table: Table) {
    this.#table = table;
    this.#fields = Array.from({ length: TIMES + table.columns.length }, () => new Float64Array());
    this.#counts = table.columns.flatMap(({ type }, column) => (type === 'u64' ? { column, values: [] } : []));
  }

  add(endNs: number, durationNs: number, values: Value[]): void {
    const row = this.length++;
    if (row === this.#fields[0].length) this.#fields = this.#fields.map((field) => withRoom(field, 8));
    const fields = this.#fields;
    fields[0][row] = endNs;
    fields[1][row] = durationNs;
    for (let field = TIMES; field < fields.length; field++) {
      const value = values[field - TIMES];
      fields[field][row] = typeof value === 'number' ? value : Number(value);
    }
    for (const counts of this.#counts) counts.values.push(BigInt(values[counts.column]));
  }

  /** Leaves it empty. The batch lasts until the next row. */
  take(): Batch {
    const counts = new Map(this.#counts.map(({ column, values }) => [column, BigUint64Array.from(values.splice(0))]));
    const [endNs, durationNs, ...doubles] = this.#fields.map((field) => field.subarray(0, this.length));
    const columns = this.#table.columns.map(({ type }, column): ColumnData => {
      if (type === 'u64') return counts.get(column)!;
      return type === 'f64' ? doubles[column] : new arrayOfType[type](doubles[column]);
    });
    this.length = 0;
    return { table: tableId(this.#table), baseNs: 0n, endNs, durationNs, columns };
  }
}
