// Reads derived series through the stored ones that they are worked out from.
import { group as groupBy, max, mean, min, sum } from 'd3-array';
import { clamp, sumOf } from '../../shared/base/numbers.ts';
import { remember } from '../../shared/base/remember.ts';
import { joinCounters } from '../../shared/model/counter-series.ts';
import { tableId, type Series, type Table } from '../../shared/model/series.ts';
import {
  gridFor,
  type Buckets,
  type Grid,
  type SeriesStatistics,
  type TimeRange,
} from '../../shared/model/timeline.ts';
import { SECOND_NS, derivedSeries, type DerivedSeries } from '../../shared/verdict/counters/derived.ts';
import type { Stream } from './chunk.ts';
import type { Descents } from './reduce.ts';
import type { TimelineSource } from './source.ts';

/** How finely a series is read for its extremes. */
const STATISTICS_BUCKETS = 1024;

/** By the card's number of tiles. The live timeline makes a new reader for each new stream. */
const derivedOfTable = new WeakMap<Table, Map<number, DerivedSeries[]>>();

type Stored = Pick<TimelineSource, 'buckets' | 'statistics'>;

/** `extent` is where the timeline has rows. */
export function gridOfStatistics(range: TimeRange, extent: TimeRange): Grid {
  const [startNs, endNs] = [range.startNs, range.endNs].map((ns) => clamp(ns, extent.startNs, extent.endNs));
  return gridFor({ startNs, endNs: Math.max(endNs, startNs + 1) }, STATISTICS_BUCKETS);
}

export class DerivedReader {
  readonly series: Series[];
  /** A series that several groups supply has a formula for each, as a counter has a part for each. */
  readonly #formulas = new Map<string, { series: Series; parts: DerivedSeries[] }>();
  readonly #stored: Stored;

  constructor(streams: Stream[], stored: Stored) {
    this.#stored = stored;
    const tables = [...new Map(streams.map(({ table }) => [tableId(table), table])).values()];
    const all = [...groupBy(tables, ({ device }) => device).values()].flatMap((own) => {
      const tiles = new Set(own.flatMap(({ tile }) => tile ?? [])).size;
      const known = (table: Table): Map<number, DerivedSeries[]> =>
        remember(derivedOfTable, table, () => new Map<number, DerivedSeries[]>());
      return own.flatMap((table) => remember(known(table), tiles, () => derivedSeries(table, tiles || 1)));
    });
    this.series = all.map(({ series }) => series);
    for (const part of all) this.#formulas.set(part.series.id, { series: part.series, parts: [part] });
    for (const { parts, ...series } of joinCounters(this.series)) {
      this.#formulas.set(series.id, { series, parts: parts.flatMap(({ id }) => this.#formulas.get(id)!.parts) });
    }
  }

  describe(id: string): Series | undefined {
    return this.#formulas.get(id)?.series;
  }

  /** A bucket has one value, which is that of all its rows together. */
  buckets(id: string, grid: Grid, descents: Descents = new Map()): Buckets {
    const [values, durationNs] = [new Float64Array(grid.length).fill(NaN), new Float64Array(grid.length)];
    const count = new Uint32Array(grid.length);
    for (const { valueOf, timedBy } of this.#formulas.get(id)!.parts) {
      const inputs = new Map<Series, Buckets>();
      const bucketsOf = (input: Series): Buckets =>
        remember(inputs, input, () => this.#stored.buckets(input.id, grid, descents));
      const rows = bucketsOf(timedBy);
      for (let at = 0; at < grid.length; at++) {
        if (rows.durationNs[at] <= durationNs[at]) continue;
        const value = valueOf((input) => {
          const own = bucketsOf(input);
          return (input.aggregation === 'sum' ? own.sum[at] * SECOND_NS : own.weightedSum[at]) / own.durationNs[at];
        });
        if (!Number.isNaN(value))
          [values[at], count[at], durationNs[at]] = [value, rows.count[at], rows.durationNs[at]];
      }
    }
    const times = (weights: ArrayLike<number>): Float64Array => values.map((value, at) => value * weights[at] || 0);
    return { ...grid, count, min: values, max: values, sum: times(count), weightedSum: times(durationNs), durationNs };
  }

  /** The extremes and the mean are those of the buckets, which lie on the range's `gridOfStatistics`. */
  statistics(id: string, range: TimeRange, buckets: Buckets): SeriesStatistics {
    const { series, parts } = this.#formulas.get(id)!;
    const known = new Map<string, SeriesStatistics>();
    const statisticsOf = ({ id }: { id: string }): SeriesStatistics =>
      remember(known, id, () => this.#stored.statistics(id, range));
    const totals = parts
      .map(({ valueOf, timedBy }) => ({
        rows: statisticsOf(timedBy).count,
        value: valueOf((input) => statisticsOf(input)[input.aggregation === 'sum' ? 'perSecond' : 'aggregate'] ?? NaN),
      }))
      .filter(({ rows, value }) => rows > 0 && !Number.isNaN(value));
    const exact = parts.every(({ timedBy }) => statisticsOf(timedBy).exact);
    const count = sum(totals, ({ rows }) => rows);
    const aggregate =
      series.aggregation === 'or'
        ? buckets.max.reduce((all, flags) => all | flags, 0)
        : sumOf(totals, ({ rows, value }) => rows * value) / count;
    const figures = {
      min: min(buckets.min) ?? null,
      max: max(buckets.max) ?? null,
      mean: mean(buckets.max) ?? null,
      aggregate,
    };
    const nothing = { min: null, max: null, mean: null, aggregate: null };
    return { series: id, count, missing: 0, ...(count > 0 ? figures : nothing), perSecond: null, exact };
  }
}
