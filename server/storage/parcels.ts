import { RowPacker, packedBytes, unpackRows, type PackedRows } from '../../shared/model/packed-rows.ts';
import type { Batch } from '../../shared/model/series.ts';

const PARCEL_BYTES = 2 * 2 ** 20;
const MAX_SPARES = 2;
/**
 * Once a thread has handed over a buffer, V8 checks each of that thread's typed arrays at every use. So a small parcel
 * is a copy, which also keeps the parcels that wait for a slow disk no larger than their rows.
 */
const MAX_COPIED_BYTES = 2 ** 18;

/** Batches on their way to the storage worker, in one buffer, which it hands back unless that is a copy. */
export interface Parcel {
  buffer: ArrayBuffer;
  isCopy: boolean;
  bytes: number;
  batches: (PackedRows & { table: string })[];
}

export function* batchesIn({ buffer, batches }: Parcel): Generator<Batch> {
  let at = 0;
  for (const packed of batches) {
    yield { table: packed.table, ...unpackRows(packed, buffer, at) };
    at += packedBytes(packed);
  }
}

/** Gathers batches into parcels, since a message between threads costs more than a small batch's values do. */
export class Parcels {
  readonly #send: (parcel: Parcel) => void;
  readonly #waitMs: number;
  readonly #spares: ArrayBuffer[] = [];
  #open?: { packer: RowPacker; batches: Parcel['batches']; timer: NodeJS.Timeout };

  /** A parcel is sent when it is full, or `waitMs` after its first batch. */
  constructor(send: (parcel: Parcel) => void, waitMs: number) {
    this.#send = send;
    this.#waitMs = waitMs;
  }

  /** Says how many bytes it took. */
  add(batch: Batch, types: string): number {
    const packed = { table: batch.table, baseNs: batch.baseNs, length: batch.endNs.length, types };
    const bytes = packedBytes(packed);
    if (this.#open && this.#open.packer.usedBytes + bytes > this.#open.packer.buffer.byteLength) this.flush();
    this.#open ??= {
      packer: new RowPacker(this.#bufferFor(bytes)),
      batches: [],
      timer: setTimeout(() => this.flush(), this.#waitMs),
    };
    this.#open.packer.add(batch, types);
    this.#open.batches.push(packed);
    if (this.#open.packer.usedBytes >= PARCEL_BYTES) this.flush();
    return bytes;
  }

  flush(): void {
    if (!this.#open) return;
    const { packer, batches, timer } = this.#open;
    this.#open = undefined;
    clearTimeout(timer);
    const { buffer, usedBytes: bytes } = packer;
    const isCopy = bytes <= MAX_COPIED_BYTES;
    this.#send({ buffer: isCopy ? buffer.slice(0, bytes) : buffer, isCopy, bytes, batches });
    if (isCopy) this.takeBack(buffer);
  }

  takeBack(buffer: ArrayBuffer): void {
    this.#spares.push(buffer);
    if (this.#spares.length > MAX_SPARES) this.#spares.shift();
  }

  #bufferFor(bytes: number): ArrayBuffer {
    const spare = this.#spares.pop();
    return spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(Math.max(bytes, PARCEL_BYTES));
  }
}
