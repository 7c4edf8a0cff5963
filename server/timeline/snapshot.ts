import { tableId, type Series } from '../../shared/model/series.ts';
import type { Annotations, Grid, TimelineIndex, TimeRange } from '../../shared/model/timeline.ts';
import { encodeRun } from '../../shared/protocol/update.ts';
import { remember } from './remember.ts';
import type { TimelineSource } from './source.ts';

export interface KnownSeries {
  series: Series;
  table: string;
}

const seriesById = new WeakMap<Series[], Map<string, KnownSeries>>();

/** One source as it stands during one round. What several viewers need of it is read and encoded once. */
export class Snapshot {
  readonly index: TimelineIndex;
  /** Differs from an earlier snapshot's if the source has grown. */
  readonly revision: number;
  readonly #series: Map<string, KnownSeries>;
  readonly #runs = new Map<Series, { grid: Grid; run: Uint8Array }[]>();
  readonly #annotations = new Map<string, Annotations>();

  constructor(readonly source: TimelineSource) {
    this.index = source.index();
    this.revision = source.changes?.revision ?? this.index.endNs;
    this.#series = remember(
      seriesById,
      this.index.series,
      (all) => new Map(all.map((series) => [series.id, { series, table: tableId(series) }])),
    );
  }

  series(id: string): KnownSeries | undefined {
    return this.#series.get(id);
  }

  run(series: Series, grid: Grid): Uint8Array {
    const encoded = remember(this.#runs, series, () => []);
    const same = encoded.find(
      ({ grid: { level, first, length } }) => level === grid.level && first === grid.first && length === grid.length,
    );
    if (same) return same.run;
    const run = encodeRun(series, this.source.buckets(series.id, grid));
    encoded.push({ grid, run });
    return run;
  }

  annotations(range: TimeRange, resolutionNs: number): Annotations {
    const key = `${range.startNs} ${range.endNs} ${resolutionNs}`;
    return remember(this.#annotations, key, () => this.source.annotations(range, resolutionNs));
  }
}
