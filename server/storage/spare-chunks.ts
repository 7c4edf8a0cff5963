import type { ChunkArrays } from './memory-chunk.ts';

const MAX_SPARES = 6;

/** The memory of full chunks that are no longer needed, for the next chunk of that shape in any stream. */
export class SpareChunks {
  /** Oldest first. */
  readonly #spares: { shape: string; arrays: ChunkArrays }[] = [];

  add(shape: string, arrays: ChunkArrays): void {
    if (this.#spares.push({ shape, arrays }) > MAX_SPARES) this.#spares.shift();
  }

  take(shape: string): ChunkArrays | undefined {
    const at = this.#spares.findLastIndex((spare) => spare.shape === shape);
    return at < 0 ? undefined : this.#spares.splice(at, 1)[0].arrays;
  }

  clear(): void {
    this.#spares.length = 0;
  }
}
