// Turns the stored levels of a series into buckets or statistics.
import type { Series } from '../../shared/model/series.ts';
import type { Buckets, Grid, SeriesStatistics, TimeRange } from '../../shared/model/timeline.ts';
import { NodeTime, RowTime, Summary, type Chunk, type ChunkFinder, type Stream } from './chunk.ts';
import { descend, forEachRun, holds } from './descent.ts';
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

/** The first row from `row` on that does not end in [startNs, endNs), or else `to`. */
function firstRowOutside(times: Float64Array, row: number, to: number, startNs: number, endNs: number): number {
  for (let at = row * RowTime.size + RowTime.endNs; row < to && times[at] >= startNs && times[at] < endNs; row++) {
    at += RowTime.size;
  }
  return row;
}

/**
 * A node narrower than a bucket goes whole into the bucket of its last row, so a value may be drawn one bucket late
 * and the cost follows the pixels. A node's bucket does not depend on the rest of the grid.
 */
export function reduceToBuckets(find: ChunkFinder, { series, parts }: StoredSeries, grid: Grid): Buckets {
  const widthNs = 2 ** grid.level;
  const range = { startNs: grid.first * widthNs, endNs: (grid.first + grid.length + 1) * widthNs };
  const bucketOf = (timeNs: number): number => Math.floor(timeNs / widthNs) - grid.first;
  const inGrid = (bucket: number): boolean => bucket >= 0 && bucket < grid.length;
  const records = new Float64Array(grid.length * Summary.size);
  const flags = series.aggregation === 'or';

  for (const { stream, column } of parts) {
    descend(find, stream, range, {
      accepts: (firstNs, lastNs) => lastNs - firstNs < widthNs,
      node(chunk, node) {
        const bucket = bucketOf(chunk.times()[node * NodeTime.size + NodeTime.lastNs]);
        if (inGrid(bucket))
          addSummary(records, bucket * Summary.size, summariesOf(chunk, column), node * Summary.size, flags);
      },
      rows(chunk, from, to) {
        const rows = rowsOf(chunk, column, from, to, flags);
        for (let row = from, next = from; row < to; row = next) {
          const bucket = bucketOf(rows.times[row * RowTime.size + RowTime.endNs]);
          const startNs = (grid.first + bucket) * widthNs;
          next = firstRowOutside(rows.times, row + 1, to, startNs, startNs + widthNs);
          if (inGrid(bucket)) addRows(records, bucket * Summary.size, rows, row, next);
        }
      },
    });
  }
  return toBuckets(grid, records);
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
      node(chunk, node, forced) {
        addSummary(record, 0, summariesOf(chunk, column), node * Summary.size, flags);
        rowCount += chunk.times()[node * NodeTime.size + NodeTime.rows];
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
