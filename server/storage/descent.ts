import type { TimeRange } from '../../shared/model/timeline.ts';
import {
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
  /** `forced` when they were not accepted, but nothing finer is left. Such a node goes where its last row does. */
  nodes(chunk: Chunk, from: number, to: number, forced: boolean): void;
  /** Some of these rows may end outside the range. */
  rows(chunk: Chunk, from: number, to: number): void;
}

type Fate = 'skipped' | 'accepted' | 'forced' | 'refined';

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

  // Neighbouring nodes descend into the same chunks, so each level keeps those that it found last.
  const recent: Chunk[][] = [];
  function chunksOf(level: number, rows: RowRange, aheadToRow = rows.endRow): Chunk[] {
    const held = recent[level] ?? [];
    if (!(held.length > 0 && held[0].firstRow <= rows.firstRow && rows.endRow <= held[held.length - 1].endRow)) {
      recent[level] = [...find(stream, level, { firstRow: rows.firstRow, endRow: aheadToRow })];
    }
    return recent[level].filter(({ firstRow, endRow }) => firstRow < rows.endRow && endRow > rows.firstRow);
  }

  /** The end of the finer chunks that have all of a node's rows, or its first row if none have. */
  function heldBelowUntil(parent: Chunk, rows: RowRange): number {
    for (let finer = parent.level - 1; finer >= 0; finer--) {
      const chunks = chunksOf(finer, rows, finer === parent.level - 1 ? parent.endRow : rows.endRow);
      const heldUntil = chunks.reduce((row, chunk) => (chunk.firstRow <= row ? chunk.endRow : row), rows.firstRow);
      if (heldUntil >= rows.endRow) return heldUntil;
    }
    return rows.firstRow;
  }

  function visitRun(chunk: Chunk, fate: Fate, from: number, to: number, rows: RowRange): void {
    if (fate === 'refined') visit(chunk.level - 1, rows);
    else if (fate !== 'skipped') visitor.nodes(chunk, from, to, fate === 'forced');
  }

  /** Neighbours of the same fate are visited together. */
  function visitNodes(chunk: Chunk, wanted: RowRange): void {
    const times = chunk.times();
    let run = { fate: 'skipped' as Fate, from: 0, firstRow: chunk.firstRow };
    let [node, firstRow, heldUntil] = [0, chunk.firstRow, 0];
    for (let at = 0; node < chunk.length && firstRow < wanted.endRow; node++, at += NodeTime.size) {
      const endRow = firstRow + times[at + NodeTime.rows];
      const firstNs = times[at + NodeTime.firstNs];
      const lastNs = times[at + NodeTime.lastNs];
      let fate: Fate = 'accepted';
      if (firstRow < wanted.firstRow || lastNs < range.startNs || firstNs > range.endNs) {
        fate = 'skipped';
      } else if (!visitor.accepts(firstNs, lastNs, chunk, node)) {
        if (endRow > heldUntil) heldUntil = heldBelowUntil(chunk, { firstRow, endRow });
        if (endRow <= heldUntil) fate = 'refined';
        else fate = lastNs <= range.endNs ? 'forced' : 'skipped';
      }
      if (fate !== run.fate) {
        visitRun(chunk, run.fate, run.from, node, { firstRow: run.firstRow, endRow: firstRow });
        run = { fate, from: node, firstRow };
      }
      firstRow = endRow;
    }
    visitRun(chunk, run.fate, run.from, node, { firstRow: run.firstRow, endRow: firstRow });
  }

  function visit(level: number, wanted: RowRange): void {
    let nextRow = wanted.firstRow;
    for (const chunk of chunksOf(level, wanted)) {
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
