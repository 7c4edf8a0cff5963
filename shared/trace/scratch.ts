/**
 * Memory for the lists of one window. Arrays that were made anew for each would have the collector go through the whole
 * heap nearly as often.
 */
export class Scratch {
  #buffer = new ArrayBuffer(0);
  #used = 0;

  /** It holds anything, and is valid until the next `reset`. */
  ints(length: number): Int32Array {
    const at = this.#take(4 * length);
    return new Int32Array(this.#buffer, at, length);
  }

  floats(length: number): Float64Array {
    const at = this.#take(8 * length);
    return new Float64Array(this.#buffer, at, length);
  }

  /** Takes back the end of the last list, after its first `length` items. */
  shorten(last: Int32Array, length: number): Int32Array {
    this.#used = last.byteOffset + 8 * Math.ceil(length / 2);
    return last.subarray(0, length);
  }

  reset(): void {
    this.#used = 0;
  }

  #take(bytes: number): number {
    const at = this.#used;
    this.#used += 8 * Math.ceil(bytes / 8);
    // Earlier lists keep the buffer that they have, and the next window finds room for all in this one.
    if (this.#used > this.#buffer.byteLength) this.#buffer = new ArrayBuffer(2 * this.#used);
    return at;
  }
}
