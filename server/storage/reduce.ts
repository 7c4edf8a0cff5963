// Turns the stored levels of a series into buckets or statistics.
import type { Series } from '../../shared/model/series.ts';
import type { Buckets, Grid, SeriesStatistics, TimeRange } from '../../shared/model/timeline.ts';
import { NodeTime, RowTime, Summary, type Chunk, type ChunkFinder, type Stream } from './chunk.ts';
import { descend, forEachRun, holds, type Visitor } from './descent.ts';
import { addRows, addSummary, rowsOf } from './summaries.ts';

/** A series, and the column that it is in each stream that has it. */
export interface StoredSeries {
  series: Series;
  parts: { stream: Stream; column: number }[];
}

const summariesOf = (chunk: Chunk, column: number): Float64Array => chunk.column(column) as Float64Array;

function toBuckets(grid: Grid, records: Float64Array): Buckets {
  const count = new Uint32Array(grid.length);
  const [min, max, sum, weightedSum, durationNs] = Array.from({ length: 5 }, () => new Float64Array(grid.length));
  for (let bucket = 0, at = 0; bucket < grid.length; bucket++, at += Summary.size) {
    const empty = (count[bucket] = records[at + Summary.count]) === 0;
    min[bucket] = empty ? NaN : records[at + Summary.min];
    max[bucket] = empty ? NaN : records[at + Summary.max];
    sum[bucket] = records[at + Summary.sum];
    weightedSum[bucket] = records[at + Summary.weightedSum];
    durationNs[bucket] = records[at + Summary.durationNs];
  }
  return { ...grid, count, min, max, sum, weightedSum, durationNs };
}

/** Gathers one series' rows and nodes in the buckets of a grid. */
class BucketFiller implements Visitor {
  column = 0;
  readonly records: Float64Array;
  readonly #grid: Grid;
  readonly #widthNs: number;
  readonly #flags: boolean;

  constructor(grid: Grid, flags: boolean) {
    this.records = new Float64Array(grid.length * Summary.size);
    this.#grid = grid;
    this.#widthNs = 2 ** grid.level;
    this.#flags = flags;
  }

  accepts(firstNs: number, lastNs: number): boolean {
    return lastNs - firstNs < this.#widthNs;
  }

  nodes(chunk: Chunk, from: number, to: number): void {
    const [times, summaries] = [chunk.times(), summariesOf(chunk, this.column)];
    for (let node = from; node < to; node++) {
      const record = this.#recordAt(times[node * NodeTime.size + NodeTime.lastNs]);
      if (record >= 0) addSummary(this.records, record, summaries, node * Summary.size, this.#flags);
    }
  }

  rows(chunk: Chunk, from: number, to: number): void {
    const rows = rowsOf(chunk, this.column, from, to, this.#flags);
    for (let row = from, next: number; row < to; row = next) {
      const endNs = rows.times[row * RowTime.size + RowTime.endNs];
      const bucketNs = Math.floor(endNs / this.#widthNs) * this.#widthNs;
      next = firstRowOutside(rows.times, row + 1, to, bucketNs, bucketNs + this.#widthNs);
      const record = this.#recordAt(endNs);
      if (record >= 0) addRows(this.records, record, rows, row, next);
    }
  }

  /** Negative outside the grid. */
  #recordAt(timeNs: number): number {
    const bucket = Math.floor(timeNs / this.#widthNs) - this.#grid.first;
    return bucket >= 0 && bucket < this.#grid.length ? (bucket | 0) * Summary.size : -1;
  }
}

/** The first row from `row` on that does not end in [startNs, endNs), or else `to`. */
function firstRowOutside(times: Float64Array, row: number, to: number, startNs: number, endNs: number): number {
  const { size } = RowTime;
  for (let at = row * size + RowTime.endNs; row < to && times[at] >= startNs && times[at] < endNs; at += size) row++;
  return row;
}

/**
 * A node narrower than a bucket goes whole into the bucket of its last row, so a value may be drawn one bucket late
 * and the cost follows the pixels. A node's bucket does not depend on the rest of the grid.
 */
export function reduceToBuckets(find: ChunkFinder, { series, parts }: StoredSeries, grid: Grid): Buckets {
  const range = { startNs: grid.first * 2 ** grid.level, endNs: (grid.first + grid.length + 1) * 2 ** grid.level };
  const filler = new BucketFiller(grid, series.aggregation === 'or');
  for (const { stream, column } of parts) {
    filler.column = column;
    descend(find, stream, range, filler);
  }
  return toBuckets(grid, filler.records);
}

/** Over the rows that end in the range, both edges included. */
export function reduceToStatistics(
  find: ChunkFinder,
  { series, parts }: StoredSeries,
  range: TimeRange,
): SeriesStatistics {
  const record = new Float64Array(Summary.size);
  const flags = series.aggregation === 'or';
  let rowCount = 0;
  let exact = true;

  for (const { stream, column } of parts) {
    descend(find, stream, range, {
      accepts: (firstNs, lastNs) => holds(range, firstNs, lastNs),
      nodes(chunk, from, to, forced) {
        for (let node = from; node < to; node++) {
          addSummary(record, 0, summariesOf(chunk, column), node * Summary.size, flags);
          rowCount += chunk.times()[node * NodeTime.size + NodeTime.rows];
        }
        exact &&= !forced;
      },
      rows: (chunk, from, to) =>
        forEachRun(chunk, from, to, range, (first, end) => {
          addRows(record, 0, rowsOf(chunk, column, first, end, flags), first, end);
          rowCount += end - first;
        }),
    });
  }

  const [count, min, max, sum, weightedSum, durationNs] = record;
  const counts = { series: series.id, count, missing: rowCount - count, exact };
  if (count === 0) return { ...counts, min: null, max: null, mean: null, aggregate: null, perSecond: null };
  const mean = sum / count;
  const aggregate = { sum, mean: durationNs > 0 ? weightedSum / durationNs : mean, or: max, none: null }[
    series.aggregation
  ];
  const perSecond = series.aggregation === 'sum' && durationNs > 0 ? (sum * 1e9) / durationNs : null;
  return { ...counts, min, max, mean, aggregate, perSecond };
}
