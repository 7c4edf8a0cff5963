import { ROWS_PER_NODE, type RowRange, type Stream } from '../storage/chunk.ts';
import type { MemoryChunk } from '../storage/memory-chunk.ts';

/** Each level's share of the memory. Coarser levels are smaller by more than their share is, so they last longer. */
const SHARES = [0.55, 0.2, 0.13, 0.08, 0.02, 0.02];

interface Level {
  bytes: number;
  /** The stream of each chunk, oldest chunk first. */
  order: Stream[];
  byStream: Map<Stream, MemoryChunk[]>;
}

/** The newest sealed chunks of every stream, in a fixed amount of memory. */
export class Ring {
  readonly #levels: Level[] = ROWS_PER_NODE.map(() => ({ bytes: 0, order: [], byStream: new Map() }));
  readonly #maxBytes: number;
  readonly #onEvicted: (stream: Stream, chunk: MemoryChunk) => void;

  constructor(maxBytes: number, onEvicted: (stream: Stream, chunk: MemoryChunk) => void) {
    this.#onEvicted = onEvicted;
    this.#maxBytes = maxBytes;
  }

  add(stream: Stream, chunk: MemoryChunk): void {
    const level = this.#levels[chunk.level];
    const chunks = level.byStream.get(stream) ?? [];
    level.byStream.set(stream, chunks);
    chunks.push(chunk);
    level.order.push(stream);
    level.bytes += chunk.bytes;
    while (level.bytes > this.#maxBytes * SHARES[chunk.level]) {
      const owner = level.order.shift()!;
      const oldest = level.byStream.get(owner)!.shift()!;
      level.bytes -= oldest.bytes;
      this.#onEvicted(owner, oldest);
    }
  }

  /** The first row that it holds of a stream's level. */
  firstRow(stream: Stream, level: number): number | undefined {
    return this.#levels[level].byStream.get(stream)?.at(0)?.firstRow;
  }

  find(stream: Stream, level: number, { firstRow, endRow }: RowRange): MemoryChunk[] {
    const chunks = this.#levels[level].byStream.get(stream) ?? [];
    // Most questions are about the newest rows.
    const from = chunks.findLastIndex((chunk) => chunk.endRow <= firstRow) + 1;
    return chunks.slice(from).filter((chunk) => chunk.firstRow < endRow);
  }
}
