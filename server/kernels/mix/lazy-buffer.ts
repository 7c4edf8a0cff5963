// The model runs a sample of the work-groups, which touch little of a large buffer. So that is filled where it is used.
import type { BufferPlan } from '../arguments/buffers.ts';
import { piecesOf, type Contents } from '../arguments/contents.ts';
import { firstContents } from '../arguments/fill.ts';

/** As in native/mix/memory.h. */
export const PAGE_BYTES = 4096;
const LAZY_FROM_BYTES = 2 ** 26;
/** Asking for this share of the pages one by one takes about as long as filling them all. */
const MOST_ASKED = 1 / 16;

export const isFilledLazily = ({ count, type, fill }: BufferPlan): boolean =>
  fill.kind !== 'data' && count * type.size >= LAZY_FROM_BYTES;

export class LazyBuffer {
  /** The system gives it memory only where it is written. */
  readonly bytes: Uint8Array;
  /** 1 for each page that has been filled. */
  readonly filled: Uint8Array;
  readonly #contents: Contents;
  readonly #elementBytes: number;
  #asked = 0;

  constructor(plan: BufferPlan) {
    this.#contents = firstContents(plan);
    this.#elementBytes = plan.type.size;
    this.bytes = new Uint8Array(this.#contents.size);
    this.filled = new Uint8Array(Math.ceil(this.bytes.length / PAGE_BYTES));
  }

  fill(page: number): void {
    if (++this.#asked <= MOST_ASKED * this.filled.length) return this.#fillRange(page * PAGE_BYTES, PAGE_BYTES);
    for (const [offset, length] of piecesOf(this.bytes.length, PAGE_BYTES)) this.#fillRange(offset, length);
  }

  /** `offset` begins a page, which may lie inside an element. Pages that the kernel may have written are left alone. */
  #fillRange(offset: number, length: number): void {
    const end = Math.min(offset + length, this.bytes.length);
    const first = offset - (offset % this.#elementBytes);
    const piece = this.#contents.piece(first, Math.ceil((end - first) / this.#elementBytes) * this.#elementBytes);
    for (let at = offset; at < end; at += PAGE_BYTES) {
      if (this.filled[at / PAGE_BYTES]) continue;
      this.bytes.set(piece.subarray(at - first, Math.min(at + PAGE_BYTES, end) - first), at);
      this.filled[at / PAGE_BYTES] = 1;
    }
  }
}
