import { ZescopeError } from '../../shared/base/errors.ts';
import { joinCounters } from '../../shared/model/counter-series.ts';
import { seriesOf, type Series } from '../../shared/model/series.ts';
import type { Buckets, Grid, SeriesStatistics, TimeRange } from '../../shared/model/timeline.ts';
import type { ChunkFinder, Stream } from './chunk.ts';
import { DerivedReader, gridOfStatistics } from './derived.ts';
import { reduceToBuckets, reduceToStatistics, type Descents, type StoredSeries } from './reduce.ts';

/** The series of some streams, each joined across the streams that have it. A counter can be read across groups. */
export class SeriesCatalogue {
  readonly series: Series[];
  readonly #stored = new Map<string, StoredSeries>();
  readonly #derived: DerivedReader;
  readonly #find: ChunkFinder;

  constructor(
    readonly streams: Stream[],
    find: ChunkFinder,
  ) {
    this.#find = find;
    for (const stream of streams) {
      seriesOf(stream.table).forEach((series, column) => {
        const parts = this.#stored.get(series.id)?.parts ?? [];
        parts.push({ stream, column });
        this.#stored.set(series.id, { series, parts });
      });
    }
    this.series = [...this.#stored.values()].map(({ series }) => series);
    for (const { parts, ...series } of joinCounters(this.series)) {
      this.#stored.set(series.id, { series, parts: parts.flatMap(({ id }) => this.#lookUp(id).parts) });
    }
    this.#derived = new DerivedReader(streams, this);
    this.series.push(...this.#derived.series);
  }

  describe(id: string): Series | undefined {
    return this.#stored.get(id)?.series ?? this.#derived.describe(id);
  }

  buckets(id: string, grid: Grid, descents?: Descents): Buckets {
    if (this.#derived.describe(id)) return this.#derived.buckets(id, grid, descents);
    return reduceToBuckets(this.#find, this.#lookUp(id), grid, descents);
  }

  gridOfStatistics(id: string, range: TimeRange): Grid | undefined {
    return this.#derived.describe(id) && gridOfStatistics(range, extentOf(this.streams));
  }

  statistics(id: string, range: TimeRange, buckets?: Buckets): SeriesStatistics {
    const grid = this.gridOfStatistics(id, range);
    if (grid) return this.#derived.statistics(id, range, buckets ?? this.buckets(id, grid));
    return reduceToStatistics(this.#find, this.#lookUp(id), range);
  }

  #lookUp(id: string): StoredSeries {
    const stored = this.#stored.get(id);
    if (!stored) throw new ZescopeError('not-found', `There is no series "${id}".`);
    return stored;
  }
}

/** The range that holds all the parts, or an empty one at zero. */
export function extentOf(parts: TimeRange[]): TimeRange {
  const startNs = parts.reduce((least, part) => Math.min(least, part.startNs), Infinity);
  const endNs = parts.reduce((most, part) => Math.max(most, part.endNs), -Infinity);
  return startNs <= endNs ? { startNs, endNs } : { startNs: 0, endNs: 0 };
}
