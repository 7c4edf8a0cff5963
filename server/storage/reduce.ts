// Turns the stored levels of a series into buckets or statistics.
import type { Series } from '../../shared/model/series.ts';
import type { Buckets, Grid, SeriesStatistics, TimeRange } from '../../shared/model/timeline.ts';
import { remember } from '../../shared/base/remember.ts';
import { NodeTime, RowTime, Summary, type Chunk, type ChunkFinder, type Stream } from './chunk.ts';
import { descend, forEachRun, holds } from './descent.ts';
import { addRows, addSummary, rowsOf } from './summaries.ts';

/** A series, and the column that it is in each stream that has it. */
export interface StoredSeries {
  series: Series;
  parts: { stream: Stream; column: number }[];
}

/** Neighbouring rows or nodes of a chunk. */
interface Piece {
  chunk: Chunk;
  from: number;
  to: number;
}

/** What each stream's descent found for one grid. It serves all the stream's series, until the stream next grows. */
export type Descents = Map<Stream, Piece[]>;

const summariesOf = (chunk: Chunk, column: number): Float64Array => chunk.column(column) as Float64Array;

/** Small ones come from Node's pool: a following view's few buckets cost less to fill than their own memory does. */
function zeros(length: number): Float64Array {
  const { buffer, byteOffset } = Buffer.allocUnsafe(length * Float64Array.BYTES_PER_ELEMENT);
  return new Float64Array(buffer, byteOffset, length).fill(0);
}

function toBuckets({ level, first, length }: Grid, records: Float64Array): Buckets {
  const count = new Uint32Array(length);
  const [min, max] = [zeros(length), zeros(length)];
  const [sum, weightedSum, durationNs] = [zeros(length), zeros(length), zeros(length)];
  for (let bucket = 0, at = 0; bucket < length; bucket++, at += Summary.size) {
    const empty = (count[bucket] = records[at + Summary.count]) === 0;
    min[bucket] = empty ? NaN : records[at + Summary.min];
    max[bucket] = empty ? NaN : records[at + Summary.max];
    sum[bucket] = records[at + Summary.sum];
    weightedSum[bucket] = records[at + Summary.weightedSum];
    durationNs[bucket] = records[at + Summary.durationNs];
  }
  return { level, first, length, count, min, max, sum, weightedSum, durationNs };
}

/** Gathers one series' rows and nodes in the buckets of a grid. */
class BucketFiller {
  readonly records: Float64Array;
  readonly #grid: Grid;
  readonly #widthNs: number;
  readonly #flags: boolean;

  constructor(grid: Grid, flags: boolean) {
    this.records = zeros(grid.length * Summary.size);
    this.#grid = grid;
    this.#widthNs = 2 ** grid.level;
    this.#flags = flags;
  }

  add(piece: Piece, column: number): void {
    if (piece.chunk.level === 0) this.#addRows(piece, column);
    else this.#addNodes(piece, column);
  }

  #addNodes({ chunk, from, to }: Piece, column: number): void {
    const [times, summaries] = [chunk.times(), summariesOf(chunk, column)];
    for (let node = from; node < to; node++) {
      const record = this.#recordAt(times[node * NodeTime.size + NodeTime.lastNs]);
      if (record >= 0) addSummary(this.records, record, summaries, node * Summary.size, this.#flags);
    }
  }

  #addRows({ chunk, from, to }: Piece, column: number): void {
    const rows = rowsOf(chunk, column, from, to, this.#flags);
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

/** The coarsest pieces of a stream that a grid can take. */
function piecesFor(find: ChunkFinder, stream: Stream, { level, first, length }: Grid): Piece[] {
  const widthNs = 2 ** level;
  const range = { startNs: first * widthNs, endNs: (first + length + 1) * widthNs };
  const pieces: Piece[] = [];
  const keep = (chunk: Chunk, from: number, to: number): void => void pieces.push({ chunk, from, to });
  descend(find, stream, range, { accepts: (firstNs, lastNs) => lastNs - firstNs < widthNs, nodes: keep, rows: keep });
  return pieces;
}

/**
 * A node narrower than a bucket goes whole into the bucket of its last row, so a value may be drawn one bucket late
 * and the cost follows the pixels. A node's bucket does not depend on the rest of the grid.
 */
export function reduceToBuckets(
  find: ChunkFinder,
  { series, parts }: StoredSeries,
  grid: Grid,
  descents: Descents = new Map(),
): Buckets {
  const filler = new BucketFiller(grid, series.aggregation === 'or');
  for (const { stream, column } of parts) {
    for (const piece of remember(descents, stream, () => piecesFor(find, stream, grid))) filler.add(piece, column);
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
