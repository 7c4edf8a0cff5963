import type { Spans } from './columns.ts';
import { NONE } from './layer.ts';

/** Spans by their correlations. A Map would make an object of each, as most are too large for a small integer. */
export class Correlated {
  readonly #correlation: Float64Array;
  readonly #slots: Int32Array;
  readonly #shift: number;

  constructor(correlation: Float64Array, spans: Spans) {
    this.#correlation = correlation;
    this.#shift = Math.clz32(2 * spans.length + 1);
    this.#slots = new Int32Array(2 ** (32 - this.#shift)).fill(NONE);
    for (let at = 0; at < spans.length; at++) {
      const span = spans[at];
      if (correlation[span] === 0) continue;
      const slot = this.#slotOf(correlation[span]);
      if (this.#slots[slot] === NONE) this.#slots[slot] = span;
    }
  }

  /** The first of the spans that has it, or `NONE`. */
  first(id: number): number {
    return this.#slots[this.#slotOf(id)];
  }

  #slotOf(id: number): number {
    const slots = this.#slots;
    let slot = Math.imul((id | 0) + Math.imul(id / 2 ** 32, 0x85ebca6b), 0x9e3779b1) >>> this.#shift;
    while (slots[slot] !== NONE && this.#correlation[slots[slot]] !== id) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}
