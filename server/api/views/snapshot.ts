import { joinCounters } from '../../../shared/model/counter-series.ts';
import { tableId, type Series } from '../../../shared/model/series.ts';
import type { Annotations, Grid, TimelineIndex, TimeRange } from '../../../shared/model/timeline.ts';
import { encodeRun } from '../../../shared/protocol/update.ts';
import { remember } from '../../../shared/base/remember.ts';
import type { Descents } from '../../storage/reduce.ts';
import type { TimelineSource } from '../../storage/source.ts';

export interface KnownSeries {
  series: Series;
  /** Several for a counter that several groups have supplied. */
  tables: string[];
}

/** What has been read of one grid. */
interface Reading {
  grid: Grid;
  descents: Descents;
  runs: Map<Series, Uint8Array>;
}

const seriesById = new WeakMap<Series[], Map<string, KnownSeries>>();

function byId(all: Series[]): Map<string, KnownSeries> {
  return new Map([
    ...all.map((series): [string, KnownSeries] => [series.id, { series, tables: [tableId(series)] }]),
    ...joinCounters(all).map((series): [string, KnownSeries] => [
      series.id,
      { series, tables: series.parts.map(tableId) },
    ]),
  ]);
}

/** One source as it stands during one round. What several viewers need of it is read and encoded once. */
export class Snapshot {
  readonly index: TimelineIndex;
  /** Differs from an earlier snapshot's if the source has grown. */
  readonly revision: number;
  readonly #series: Map<string, KnownSeries>;
  /** By the grid's first bucket, which few grids have in common. */
  readonly #readings = new Map<number, Reading[]>();
  readonly #annotations = new Map<string, Annotations>();

  constructor(readonly source: TimelineSource) {
    this.index = source.index();
    this.revision = source.changes?.revision ?? this.index.endNs;
    this.#series = remember(seriesById, this.index.series, byId);
  }

  series(id: string): KnownSeries | undefined {
    return this.#series.get(id);
  }

  run(series: Series, grid: Grid): Uint8Array {
    const { descents, runs } = this.#readingOf(grid);
    return remember(runs, series, () => encodeRun(series, this.source.buckets(series.id, grid, descents)));
  }

  annotations(range: TimeRange, resolutionNs: number): Annotations {
    const key = `${range.startNs} ${range.endNs} ${resolutionNs}`;
    return remember(this.#annotations, key, () => this.source.annotations(range, resolutionNs));
  }

  #readingOf(grid: Grid): Reading {
    const readings = remember(this.#readings, grid.first, () => []);
    let reading = readings.find(({ grid: { level, length } }) => level === grid.level && length === grid.length);
    if (!reading) readings.push((reading = { grid, descents: new Map(), runs: new Map() }));
    return reading;
  }
}
