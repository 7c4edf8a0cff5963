import type { TimeRange } from '../../shared/model/timeline.ts';
import { NodeTime, TOP_LEVEL, overlaps, type Chunk, type ChunkFinder, type RowRange, type Stream } from './chunk.ts';

export interface Visitor {
  /** Whether a node whose rows end between these times will do as it is. If not, its finer levels are visited. */
  accepts(firstNs: number, lastNs: number): boolean;
  /** `forced` when it was not accepted, but nothing finer is left of it. */
  node(chunk: Chunk, node: number, forced: boolean): void;
  /** Some of these rows may end outside the range. */
  rows(chunk: Chunk, from: number, to: number): void;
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
      for (const chunk of chunksOf(finer, rows)) {
        recent[finer] = chunk;
        if (chunk.firstRow <= rows.firstRow) return true;
        break;
      }
    }
    return false;
  }

  function visitNodes(chunk: Chunk, wanted: RowRange): void {
    const times = chunk.times();
    for (let node = 0, endRow = chunk.firstRow; node < chunk.length && endRow < wanted.endRow; node++) {
      const at = node * NodeTime.size;
      const firstRow = endRow;
      endRow += times[at + NodeTime.rows];
      const firstNs = times[at + NodeTime.firstNs];
      const lastNs = times[at + NodeTime.lastNs];
      if (firstRow < wanted.firstRow || lastNs < range.startNs || firstNs > range.endNs) continue;
      if (visitor.accepts(firstNs, lastNs)) visitor.node(chunk, node, false);
      else if (isHeldBelow(chunk.level, { firstRow, endRow })) visit(chunk.level - 1, { firstRow, endRow });
      else visitor.node(chunk, node, true);
    }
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
