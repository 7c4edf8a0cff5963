import type { Batch, ColumnData } from '../../shared/model/series.ts';
import { sumOf } from '../../shared/numbers.ts';

const padded = ({ byteLength }: ColumnData): number => Math.ceil(byteLength / 8) * 8;

/**
 * Memory that two threads share, through which batches pass in order. A fast stream would otherwise keep both threads
 * busy with new buffers. Only as much of it becomes resident as the backlog has ever filled.
 */
export class BatchRing {
  /** Bytes that the other thread has yet to give back. */
  readonly backlog = new Int32Array(new SharedArrayBuffer(4));
  readonly #memory: SharedArrayBuffer;
  #head = 0;

  constructor(bytes: number) {
    this.#memory = new SharedArrayBuffer(bytes);
  }

  /** A copy in the ring, and how many bytes to take off the backlog when it has been used. Undefined if it is full. */
  put(batch: Batch): { copy: Batch; bytes: number } | undefined {
    const backlog = Atomics.load(this.backlog, 0);
    if (backlog === 0) this.#head = 0;
    const needed = sumOf([batch.endNs, batch.durationNs, ...batch.columns], padded);
    const left = this.#memory.byteLength - this.#head;
    const bytes = needed > left ? left + needed : needed;
    if (backlog + bytes > this.#memory.byteLength) return undefined;
    if (needed > left) this.#head = 0;
    Atomics.add(this.backlog, 0, bytes);
    const columns = batch.columns.map((column) => this.#copy(column));
    return {
      copy: { ...batch, endNs: this.#copy(batch.endNs), durationNs: this.#copy(batch.durationNs), columns },
      bytes,
    };
  }

  #copy<Data extends ColumnData>(data: Data): Data {
    const type = data.constructor as new (memory: SharedArrayBuffer, at: number, length: number) => Data;
    const copy = new type(this.#memory, this.#head, data.length);
    copy.set(data as never);
    this.#head += padded(data);
    return copy;
  }
}
