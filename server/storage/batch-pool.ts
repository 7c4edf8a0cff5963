import type { Batch, ColumnData } from '../../shared/model/series.ts';
import { sumOf } from '../../shared/base/numbers.ts';

const SLAB_BYTES = 2 * 2 ** 20;

interface Slab {
  memory: SharedArrayBuffer;
  used: number;
  /** How many of its batches are still being read. */
  readers: Int32Array;
}

/** The other thread takes one off `readers` when it is done with the batch. */
export interface SharedBatch extends Pick<Slab, 'readers'> {
  batch: Batch;
}

const padded = ({ byteLength }: ColumnData): number => Math.ceil(byteLength / 8) * 8;

export const bytesOf = ({ endNs, durationNs, columns }: Batch): number =>
  sumOf([endNs, durationNs, ...columns], padded);

function copyTo<Data extends ColumnData>(slab: Slab, data: Data): Data {
  const type = data.constructor as new (memory: SharedArrayBuffer, at: number, length: number) => Data;
  const copy = new type(slab.memory, slab.used, data.length);
  copy.set(data as never);
  slab.used += padded(data);
  return copy;
}

/**
 * Memory through which batches pass to another thread. It is used again and again, where a fast stream would keep both
 * threads busy with new buffers, and is only as large as the backlog has been.
 */
export class BatchPool {
  readonly #slabs: Slab[] = [];

  share(batch: Batch): SharedBatch {
    const slab = this.#slabFor(bytesOf(batch));
    const [endNs, durationNs] = [copyTo(slab, batch.endNs), copyTo(slab, batch.durationNs)];
    const columns = batch.columns.map((column) => copyTo(slab, column));
    Atomics.add(slab.readers, 0, 1);
    return { batch: { ...batch, endNs, durationNs, columns }, readers: slab.readers };
  }

  #slabFor(bytes: number): Slab {
    for (const slab of this.#slabs) {
      if (Atomics.load(slab.readers, 0) === 0) slab.used = 0;
      if (slab.used + bytes <= slab.memory.byteLength) return slab;
    }
    const memory = new SharedArrayBuffer(Math.ceil(bytes / SLAB_BYTES) * SLAB_BYTES);
    const slab = { memory, used: 0, readers: new Int32Array(new SharedArrayBuffer(4)) };
    this.#slabs.push(slab);
    return slab;
  }
}
