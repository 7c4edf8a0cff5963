import { firstWhere } from '../base/numbers.ts';
import type { TraceColumns } from './columns.ts';

export const NONE = -1;

/** Spans laid flat: each moment belongs to the one that started last of those that are open. */
export class Layer {
  startNs: Float64Array;
  endNs: Float64Array;
  span: Int32Array;
  #length = 0;
  #latest = 0;
  #reachedNs = -Infinity;

  /** `spans` are in time order. */
  constructor(columns: TraceColumns, spans: number[]) {
    // A span is one piece, and may cut one other in two.
    this.startNs = new Float64Array(2 * spans.length);
    this.endNs = new Float64Array(2 * spans.length);
    this.span = new Int32Array(2 * spans.length);
    this.#advance(columns.endNs, this.#lay(columns, spans), Infinity);
    this.startNs = this.startNs.subarray(0, this.#length);
    this.endNs = this.endNs.subarray(0, this.#length);
    this.span = this.span.subarray(0, this.#length);
  }

  firstEndingAfter(ns: number): number {
    const { endNs } = this;
    // Most questions are about the same place as the one before, or the next.
    for (let piece = this.#latest; piece <= this.#latest + 1 && piece < endNs.length; piece++)
      if (endNs[piece] > ns && (piece === 0 || endNs[piece - 1] <= ns)) return (this.#latest = piece);
    return (this.#latest = firstWhere(0, endNs.length, (piece) => endNs[piece] > ns));
  }

  spanAt(ns: number): number {
    const piece = this.firstEndingAfter(ns);
    return piece < this.span.length && this.startNs[piece] <= ns ? this.span[piece] : NONE;
  }

  /** Gives the spans that are still open at the start of the last. */
  #lay({ startNs, endNs }: TraceColumns, spans: number[]): number[] {
    const open: number[] = [];
    for (let at = 0; at < spans.length; at++) {
      this.#advance(endNs, open, startNs[spans[at]]);
      open.push(spans[at]);
    }
    return open;
  }

  #advance(endNs: Float64Array, open: number[], untilNs: number): void {
    while (open.length > 0 && this.#reachedNs < untilNs) {
      const top = open[open.length - 1];
      const toNs = Math.min(endNs[top], untilNs);
      if (toNs > this.#reachedNs) {
        this.startNs[this.#length] = this.#reachedNs;
        this.endNs[this.#length] = this.#reachedNs = toNs;
        this.span[this.#length++] = top;
      }
      if (endNs[top] <= untilNs) open.pop();
    }
    this.#reachedNs = untilNs;
  }
}

/** Cuts a stretch into pieces, in time order. Each goes to the first layer that has a span there, or else to `NONE`. */
export function cut(
  layers: Layer[],
  fromNs: number,
  toNs: number,
  visit: (span: number, fromNs: number, toNs: number) => void,
  depth = 0,
): void {
  if (fromNs >= toNs) return;
  if (depth === layers.length) return visit(NONE, fromNs, toNs);
  const { startNs, endNs, span } = layers[depth];
  for (let piece = layers[depth].firstEndingAfter(fromNs); piece < span.length && startNs[piece] < toNs; piece++) {
    cut(layers, fromNs, startNs[piece], visit, depth + 1);
    visit(span[piece], Math.max(fromNs, startNs[piece]), Math.min(toNs, endNs[piece]));
    fromNs = endNs[piece];
  }
  cut(layers, fromNs, toNs, visit, depth + 1);
}
