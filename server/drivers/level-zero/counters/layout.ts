import { columnOf, type Metric } from '../../../../shared/counters/catalogue.ts';
import { tileRuleOf, type TileRule } from '../../../../shared/counters/tiles.ts';
import type { Column, ColumnData } from '../../../../shared/model/series.ts';

/** How a group's reports become a table. Its series leave out addresses, and names that the group repeats. */
export class Layout {
  readonly rules: TileRule[];
  readonly columns: Column[];
  /** In a card's total, counts are 64 bits wide. */
  readonly cardColumns: Column[];
  readonly addressColumn: number;
  readonly #kept: number[];

  constructor(metrics: Metric[]) {
    this.rules = metrics.map(tileRuleOf);
    this.addressColumn = metrics.findIndex(({ kind }) => kind === 'ip');
    const names = metrics.map(({ name }) => name);
    this.#kept = [...names.keys()].filter((at) => names.indexOf(names[at]) === at && at !== this.addressColumn);
    this.columns = this.#kept.map((position) => columnOf(metrics[position]));
    this.cardColumns = this.columns.map((column) =>
      tileRuleOf(column) === 'add-counts' && !column.type.startsWith('f') ? { ...column, type: 'u64' } : column,
    );
  }

  select(all: ColumnData[]): ColumnData[] {
    return this.#kept.map((position) => all[position]);
  }
}
