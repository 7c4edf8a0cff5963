import { group as groupBy } from 'd3-array';
import { plainName } from '../counters/near-matches.ts';
import { tableId } from '../model/series.ts';
import { SECOND_NS } from '../verdict/counters/derived.ts';
import { derivedGauges } from '../verdict/counters/derived-columns.ts';
import type { SeriesSummary } from './summary.ts';

/** Totals give a derived series' aggregate, but not its extremes. */
function derivedFrom(own: SeriesSummary[]): SeriesSummary[] {
  const time = own.find(({ name, aggregation }) => plainName(name) === 'gputime' && aggregation === 'sum');
  if (!time?.aggregate) return [];
  const { device, deviceName, tile, group, provenance, count } = time;
  const place = { device, deviceName, tile, group, provenance };
  const columns = own.map(({ name, unit, aggregation }) => ({ name, unit, aggregation, type: 'f64' as const }));
  const totals = new Map(own.map(({ name, aggregate }) => [name, Number(aggregate ?? NaN)]));
  const seconds = Number(time.aggregate) / SECOND_NS;
  return derivedGauges({ ...place, kind: 'counters', periodNs: null, columns }).map(({ series, valueOf }) => {
    const value = valueOf(({ name, aggregation }) => totals.get(name)! / (aggregation === 'sum' ? seconds : 1));
    const figures = { count, missing: 0, min: null, max: null, mean: null };
    const aggregate = Number.isFinite(value) ? value : null;
    return { ...place, name: series.name, unit: series.unit, aggregation: series.aggregation, ...figures, aggregate };
  });
}

/** The derived series of each metric group in a summary. */
export const derivedTotals = (series: SeriesSummary[]): SeriesSummary[] =>
  [...groupBy(series, tableId).values()].flatMap(derivedFrom);
