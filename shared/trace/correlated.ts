import type { Spans, TraceColumns } from './columns.ts';
import { NONE } from './layer.ts';

/** Spans by their correlations. A Map would make an object of each, as most are too large for a small integer. */
export class Correlated {
  readonly #correlation: Float64Array;
  readonly #spans: Spans;
  readonly #bits: number;
  /** Chains of places in `#spans`, counted from 1: the first of each slot, and what follows each place. */
  readonly #heads: Int32Array;
  readonly #next: Int32Array;

  constructor({ correlation, scratch }: TraceColumns, spans: Spans) {
    this.#correlation = correlation;
    this.#spans = spans;
    this.#bits = 32 - Math.clz32(spans.length);
    this.#heads = scratch.ints(2 ** this.#bits).fill(0);
    this.#next = scratch.ints(spans.length + 1);
    this.#chain();
  }

  /** The first of the spans that has it, or `NONE`. */
  first(id: number): number {
    for (let place = this.#heads[this.#slotOf(id)]; place > 0; place = this.#next[place])
      if (this.#correlation[this.#spans[place - 1]] === id) return this.#spans[place - 1];
    return NONE;
  }

  /** Of some other spans, those with a correlation that none of these has. */
  lacking(others: Spans): number[] {
    const found: number[] = [];
    for (let at = 0; at < others.length; at++) {
      const id = this.#correlation[others[at]];
      if (id > 0 && this.first(id) === NONE) found.push(others[at]);
    }
    return found;
  }

  #chain(): void {
    const spans = this.#spans;
    for (let at = 0; at < spans.length; at++) {
      const id = this.#correlation[spans[at]];
      if (id === 0 || this.first(id) !== NONE) continue;
      const slot = this.#slotOf(id);
      this.#next[at + 1] = this.#heads[slot];
      this.#heads[slot] = at + 1;
    }
  }

  /** Correlations mostly count up, and neighbours stay neighbours here, which spares the cache. */
  #slotOf(id: number): number {
    const high = Math.imul(id / 2 ** 32, 0x85ebca6b) + (id >>> this.#bits);
    return ((id | 0) + (Math.imul(high, 0x9e3779b1) >>> 8)) & (this.#heads.length - 1);
  }
}
