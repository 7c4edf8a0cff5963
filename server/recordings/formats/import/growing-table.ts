import { remember } from '../../../../shared/base/remember.ts';
import type { Column, Table } from '../../../../shared/model/series.ts';
import type { ImportTarget } from './target.ts';

export interface NamedValue extends Omit<Column, 'type'> {
  value: number;
}

export type RowWriter = (endNs: number, durationNs: number, values: number[]) => void;

/** A table whose rows name their values, and may bring new names at any time. */
export class GrowingTable {
  readonly #target: ImportTarget;
  readonly #table: Omit<Table, 'columns'>;
  readonly #columns: Column[] = [];
  readonly #positions = new Map<string, number>();
  #add?: ReturnType<ImportTarget['table']>;

  constructor(target: ImportTarget, table: Omit<Table, 'columns'>) {
    this.#target = target;
    this.#table = table;
  }

  add(endNs: number, durationNs: number, values: NamedValue[]): void {
    this.writerOf(values)(
      endNs,
      durationNs,
      values.map(({ value }) => value),
    );
  }

  /** For rows that have these columns, which the table gets with the first of them. */
  writerOf(columns: Omit<Column, 'type'>[]): RowWriter {
    let positions: number[] | undefined;
    return (endNs, durationNs, values) => {
      positions ??= this.#place(columns);
      const row = this.#columns.map(() => NaN);
      for (let at = 0; at < positions.length; at++) row[positions[at]] = values[at];
      this.#add?.(endNs, durationNs, row);
    };
  }

  #place(columns: Omit<Column, 'type'>[]): number[] {
    const known = this.#columns.length;
    const positions = columns.map(({ name, unit, aggregation }) =>
      remember(this.#positions, name, () => this.#columns.push({ name, unit, aggregation, type: 'f64' }) - 1),
    );
    if (this.#columns.length > known) this.#add = this.#target.table({ ...this.#table, columns: [...this.#columns] });
    return positions;
  }
}
