import { group as groupBy } from 'd3-array';
import { plainName } from '../counters/near-matches.ts';
import { tableId, type Column, type Series } from '../model/series.ts';
import { SECOND_NS } from '../verdict/counters/derived.ts';
import { derivedGauges } from '../verdict/counters/derived-columns.ts';
import type { Sheet } from './sheet.ts';
import type { SeriesSummary } from './summary.ts';

export interface DerivedTotal {
  series: Series;
  /** From a total for each column. NaN where it is not known. */
  valueOf: (totals: number[]) => number;
}

const isGpuTime = ({ name, aggregation }: Pick<Column, 'name' | 'aggregation'>): boolean =>
  plainName(name) === 'gputime' && aggregation === 'sum';

/** What follows from a row of totals, such as those of a launch, a kernel or a whole recording. */
export function derivedOfTotals(table: Omit<Sheet, 'kind'>): DerivedTotal[] {
  const time = table.columns.findIndex(isGpuTime);
  if (time < 0) return [];
  const positions = new Map(table.columns.map(({ name }, position) => [name, position]));
  return derivedGauges({ ...table, kind: 'counters', periodNs: null }).map(({ series, valueOf }) => ({
    series,
    valueOf: (totals) => {
      const seconds = totals[time] / SECOND_NS;
      const value = valueOf(
        ({ name, aggregation }) => totals[positions.get(name)!] / (aggregation === 'sum' ? seconds : 1),
      );
      return Number.isFinite(value) ? value : NaN;
    },
  }));
}

/** Totals give a derived series' aggregate, but not its extremes. */
function derivedFrom(own: SeriesSummary[]): SeriesSummary[] {
  const time = own.find(isGpuTime);
  if (!time?.aggregate) return [];
  const { device, deviceName, tile, group, provenance, count } = time;
  const place = { device, deviceName, tile, group, provenance };
  const columns = own.map(({ name, unit, aggregation }) => ({ name, unit, aggregation, type: 'f64' as const }));
  const totals = own.map(({ aggregate }) => Number(aggregate ?? NaN));
  return derivedOfTotals({ ...place, columns }).map(({ series, valueOf }) => {
    const value = valueOf(totals);
    const figures = { count, missing: 0, min: null, max: null, mean: null };
    const aggregate = Number.isNaN(value) ? null : value;
    return { ...place, name: series.name, unit: series.unit, aggregation: series.aggregation, ...figures, aggregate };
  });
}

/** The derived series of each metric group in a summary. */
export const derivedTotals = (series: SeriesSummary[]): SeriesSummary[] =>
  [...groupBy(series, tableId).values()].flatMap(derivedFrom);
