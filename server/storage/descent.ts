import type { TimeRange } from '../../shared/model/timeline.ts';
import {
  MAX_CHUNK_ROWS,
  NodeTime,
  RowTime,
  TOP_LEVEL,
  overlaps,
  type Chunk,
  type ChunkFinder,
  type RowRange,
  type Stream,
} from './chunk.ts';

export interface Visitor {
  /** Whether a node whose rows end between these times will do as it is. If not, its finer levels are visited. */
  accepts(firstNs: number, lastNs: number, chunk: Chunk, node: number): boolean;
  /** `forced` when it was not accepted, but nothing finer is left of it. */
  node(chunk: Chunk, node: number, forced: boolean): void;
  /** Some of these rows may end outside the range. */
  rows(chunk: Chunk, from: number, to: number): void;
}

export const holds = (range: TimeRange, firstNs: number, lastNs: number): boolean =>
  firstNs >= range.startNs && lastNs <= range.endNs;

/** Among some rows of a chunk, visits each unbroken run of those that end in a range. */
export function forEachRun(
  chunk: Chunk,
  from: number,
  to: number,
  range: TimeRange,
  visit: (from: number, to: number) => void,
): void {
  if (holds(range, chunk.startNs, chunk.endNs)) return visit(from, to);
  const times = chunk.times();
  const isInside = (row: number): boolean => {
    const endNs = times[row * RowTime.size + RowTime.endNs];
    return holds(range, endNs, endNs);
  };
  for (let row = from; row < to; row++) {
    const first = row;
    while (row < to && isInside(row)) row++;
    if (row > first) visit(first, row);
  }
}

/**
 * Visits each of a stream's rows in a time range once and in order, in the coarsest form that the visitor accepts.
 * Levels may be incomplete: coarse ones lag behind the newest rows, and fine ones lose their oldest.
 */
export function descend(find: ChunkFinder, stream: Stream, range: TimeRange, visitor: Visitor): void {
  if (!overlaps(stream, range)) return;

  // Neighbouring nodes descend into the same chunks, so each level keeps the one it used last.
  const recent: (Chunk | undefined)[] = [];
  function chunksOf(level: number, rows: RowRange): Iterable<Chunk> {
    const last = recent[level];
    return last && last.firstRow <= rows.firstRow && rows.endRow <= last.endRow ? [last] : find(stream, level, rows);
  }

  function isHeldBelow(level: number, rows: RowRange): boolean {
    for (let finer = level - 1; finer >= 0; finer--) {
      const [chunk] = chunksOf(finer, rows);
      if (chunk) recent[finer] = chunk;
      if (chunk?.firstRow <= rows.firstRow) return true;
    }
    return false;
  }

  function visitNodes(chunk: Chunk, wanted: RowRange): void {
    const times = chunk.times();
    // Neighbours that will not do are descended into together.
    let finer: RowRange | undefined;
    const catchUp = (): void => {
      if (finer) visit(chunk.level - 1, finer);
      finer = undefined;
    };
    for (let node = 0, endRow = chunk.firstRow; node < chunk.length && endRow < wanted.endRow; node++) {
      const at = node * NodeTime.size;
      const firstRow = endRow;
      endRow += times[at + NodeTime.rows];
      const firstNs = times[at + NodeTime.firstNs];
      const lastNs = times[at + NodeTime.lastNs];
      if (firstRow < wanted.firstRow || lastNs < range.startNs || firstNs > range.endNs) continue;
      const accepted = visitor.accepts(firstNs, lastNs, chunk, node);
      if (accepted || !isHeldBelow(chunk.level, { firstRow, endRow })) {
        catchUp();
        visitor.node(chunk, node, !accepted);
      } else if (finer?.endRow === firstRow && endRow - finer.firstRow <= MAX_CHUNK_ROWS) {
        finer.endRow = endRow;
      } else {
        catchUp();
        finer = { firstRow, endRow };
      }
    }
    catchUp();
  }

  function visit(level: number, wanted: RowRange): void {
    let nextRow = wanted.firstRow;
    for (const chunk of chunksOf(level, wanted)) {
      recent[level] = chunk;
      if (level > 0 && chunk.firstRow > nextRow) visit(level - 1, { firstRow: nextRow, endRow: chunk.firstRow });
      nextRow = chunk.endRow;
      if (!overlaps(chunk, range)) continue;
      if (level > 0) visitNodes(chunk, wanted);
      else
        visitor.rows(
          chunk,
          Math.max(0, wanted.firstRow - chunk.firstRow),
          Math.min(chunk.length, wanted.endRow - chunk.firstRow),
        );
    }
    if (level > 0 && nextRow < wanted.endRow) visit(level - 1, { firstRow: nextRow, endRow: wanted.endRow });
  }

  visit(TOP_LEVEL, { firstRow: 0, endRow: Number.MAX_SAFE_INTEGER });
}
