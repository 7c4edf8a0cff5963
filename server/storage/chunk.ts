// A stream is one table's rows in the order they came. It is kept at several levels, each cut into chunks.
import type { ColumnData, Table } from '../../shared/model/series.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';

/** Rows per node at each level. Level 0 is the rows themselves. */
export const ROWS_PER_NODE = [1, 64, 512, 4096, 32_768, 262_144];
export const TOP_LEVEL = ROWS_PER_NODE.length - 1;
export const MAX_CHUNK_ROWS = 4096;
export const MAX_CHUNK_NODES = 256;

/**
 * About how long a node of a periodic table lasts. The live timeline cuts its nodes at multiples of this, so that
 * coarse history has the same edges in every table.
 */
export function nodeLengthNs({ periodNs }: Table, level: number): number | null {
  return periodNs && 2 ** Math.round(Math.log2(periodNs * ROWS_PER_NODE[level]));
}

/** A row's record in `Chunk.times`. */
export const RowTime = { endNs: 0, durationNs: 1, size: 2 } as const;
/** A node's record in `Chunk.times`: the earliest and latest end among its rows, and how many they are. */
export const NodeTime = { firstNs: 0, lastNs: 1, rows: 2, size: 3 } as const;
/** A node's record in a column. For flags, `max` is the OR. */
export const Summary = { count: 0, min: 1, max: 2, sum: 3, weightedSum: 4, durationNs: 5, size: 6 } as const;

export interface RowRange {
  firstRow: number;
  /** One past the last. */
  endRow: number;
}

/** Its time range runs from the earliest to the latest end among its rows. */
export interface Chunk extends RowRange, TimeRange {
  readonly level: number;
  /** How many rows or nodes it has. Its arrays may be longer. */
  length: number;
  times(): Float64Array;
  /** The values at level 0, and `Summary` records above it. */
  column(position: number): ColumnData;
}

export interface Stream extends TimeRange {
  id: number;
  table: Table;
}

/** A stream's chunks of one level that have some of the rows, in row order. */
export type ChunkFinder = (stream: Stream, level: number, rows: RowRange) => Iterable<Chunk>;

export function overlaps(a: TimeRange, b: TimeRange): boolean {
  return a.startNs <= b.endNs && b.startNs <= a.endNs;
}
