import { sumOf } from '../../shared/base/numbers.ts';
import type { TimeRange } from '../../shared/model/timeline.ts';
import { overlaps, type RowRange, type Stream } from '../storage/chunk.ts';
import type { MemoryChunk } from '../storage/memory-chunk.ts';

const MAX_SELECTIONS = 256;
const LIFE_NS = 3600e9;

/** The chunks of selected ranges that have left the ring. Short of memory, the oldest selection goes first. */
export class Selections {
  /** Oldest first. */
  readonly #ranges = new Map<string, TimeRange & { madeNs: number }>();
  readonly #maxBytes: number;
  #kept: { stream: Stream; chunk: MemoryChunk }[] = [];
  #bytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  select(id: string, { startNs, endNs }: TimeRange, presentNs: number): void {
    this.#ranges.delete(id);
    this.#ranges.set(id, { startNs, endNs: Math.min(endNs, presentNs), madeNs: presentNs });
    this.#trim();
  }

  /** Says whether it took the chunk. */
  offer(stream: Stream, chunk: MemoryChunk): boolean {
    if (!this.#isSelected(chunk)) return false;
    this.#kept.push({ stream, chunk });
    if ((this.#bytes += chunk.bytes) > this.#maxBytes) this.#trim();
    return true;
  }

  find(wanted: Stream, level: number, { firstRow, endRow }: RowRange): MemoryChunk[] {
    return this.#kept.flatMap(({ stream, chunk }) =>
      stream === wanted && chunk.level === level && chunk.firstRow < endRow && chunk.endRow > firstRow ? chunk : [],
    );
  }

  expire(presentNs: number): void {
    const { size } = this.#ranges;
    for (const [id, { madeNs }] of this.#ranges) if (presentNs - madeNs > LIFE_NS) this.#ranges.delete(id);
    if (this.#ranges.size < size) this.#trim();
  }

  #isSelected(chunk: MemoryChunk): boolean {
    return [...this.#ranges.values()].some((range) => overlaps(range, chunk));
  }

  #trim(): void {
    this.#kept = this.#kept.filter(({ chunk }) => this.#isSelected(chunk));
    this.#bytes = sumOf(this.#kept, ({ chunk }) => chunk.bytes);
    if (this.#ranges.size <= MAX_SELECTIONS && this.#bytes <= this.#maxBytes) return;
    const [oldest] = this.#ranges.keys();
    this.#ranges.delete(oldest);
    this.#trim();
  }
}
