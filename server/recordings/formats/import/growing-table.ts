import type { Column, Table } from '../../../../shared/model/series.ts';
import type { ImportTarget } from './target.ts';

export interface NamedValue extends Omit<Column, 'type'> {
  value: number;
}

/** A table whose rows name their values, and may bring new names at any time. */
export class GrowingTable {
  readonly #target: ImportTarget;
  readonly #table: Omit<Table, 'columns'>;
  readonly #columns = new Map<string, Column>();
  #add?: ReturnType<ImportTarget['table']>;

  constructor(target: ImportTarget, table: Omit<Table, 'columns'>) {
    this.#target = target;
    this.#table = table;
  }

  add(endNs: number, durationNs: number, values: NamedValue[]): void {
    const known = this.#columns.size;
    for (const { value, ...column } of values) {
      if (!this.#columns.has(column.name)) this.#columns.set(column.name, { ...column, type: 'f64' });
    }
    if (this.#columns.size > known)
      this.#add = this.#target.table({ ...this.#table, columns: [...this.#columns.values()] });
    const byName = new Map(values.map(({ name, value }) => [name, value]));
    const row = [...this.#columns.keys()].map((name) => byName.get(name) ?? NaN);
    this.#add?.(endNs, durationNs, row);
  }
}
