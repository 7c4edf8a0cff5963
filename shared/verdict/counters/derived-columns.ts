// Derived series as columns beside a table's own, for whatever goes through its rows.
import { seriesOf, type Batch, type Series, type Table } from '../../model/series.ts';
import { SECOND_NS, derivedSeries, type DerivedSeries } from './derived.ts';

export interface DerivedColumn {
  series: Series;
  /** Of the rows from `from` up to `to` together. */
  valueIn: (batch: Batch, from: number, to?: number) => number;
}

/** Those that are numbers. Only the band of limits depends on how many tiles the card has. */
export const derivedGauges = (table: Table): DerivedSeries[] =>
  derivedSeries(table, 1).filter(({ series }) => !series.flags);

export function derivedColumns(table: Table): DerivedColumn[] {
  const positions = new Map(seriesOf(table).map(({ name }, position) => [name, position]));
  return derivedGauges(table).map(({ series, valueOf }) => ({
    series,
    valueIn: ({ columns, durationNs }, from, to = from + 1) => {
      const value = valueOf(({ name, aggregation }) => {
        const values = columns[positions.get(name)!];
        let [total, totalNs] = [0, 0];
        for (let row = from; row < to; row++) {
          total += Number(values[row]) * (aggregation === 'sum' ? SECOND_NS : durationNs[row]);
          totalNs += durationNs[row];
        }
        return total / totalNs;
      });
      return Number.isFinite(value) ? value : NaN;
    },
  }));
}
