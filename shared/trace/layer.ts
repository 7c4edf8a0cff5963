import { firstWhere } from '../base/numbers.ts';
import type { Spans, TraceColumns } from './columns.ts';

export const NONE = -1;

/** Apart from its caller, which would otherwise make room for a closure at each call. */
const firstAfter = (times: Float64Array, ns: number): number => firstWhere(0, times.length, (at) => times[at] > ns);

/** Spans laid flat: each moment belongs to the one that started last of those that are open. */
export class Layer {
  startNs: Float64Array;
  endNs: Float64Array;
  span: Int32Array;
  #length = 0;
  #latest = 0;
  #reachedNs = -Infinity;

  /** `spans` are in time order. */
  constructor(columns: TraceColumns, spans: Spans) {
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
    for (let piece = this.#latest; piece <= this.#latest + 1 && piece <= endNs.length; piece++)
      if ((piece === endNs.length || endNs[piece] > ns) && (piece === 0 || endNs[piece - 1] <= ns))
        return (this.#latest = piece);
    return (this.#latest = firstAfter(endNs, ns));
  }

  spanAt(ns: number): number {
    const piece = this.firstEndingAfter(ns);
    return piece < this.span.length && this.startNs[piece] <= ns ? this.span[piece] : NONE;
  }

  /** Gives the spans that are still open at the start of the last. */
  #lay({ startNs, endNs }: TraceColumns, spans: Spans): number[] {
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

/**
 * Goes through the pieces of a stretch in time order. Each belongs to the first layer that has a span there, or else to
 * `NONE`. A trace has millions of pieces, so it keeps the present one in its fields and makes no object for any.
 */
export class Pieces {
  span = NONE;
  fromNs = NaN;
  toNs = NaN;
  #layers: Layer[] = [];
  #endNs = NaN;

  start(layers: Layer[], fromNs: number, toNs: number): this {
    this.#layers = layers;
    this.toNs = fromNs;
    this.#endNs = toNs;
    return this;
  }

  next(): boolean {
    const fromNs = (this.fromNs = this.toNs);
    if (!(fromNs < this.#endNs)) return false;
    this.span = NONE;
    this.toNs = this.#endNs;
    for (let depth = 0; depth < this.#layers.length && this.span === NONE; depth++) {
      const layer = this.#layers[depth];
      const piece = layer.firstEndingAfter(fromNs);
      if (piece === layer.span.length) continue;
      if (layer.startNs[piece] <= fromNs) this.span = layer.span[piece];
      this.toNs = Math.min(this.toNs, this.span === NONE ? layer.startNs[piece] : layer.endNs[piece]);
    }
    return true;
  }
}

/** Visits each of the `Pieces` of a stretch. */
export function cut(
  layers: Layer[],
  fromNs: number,
  toNs: number,
  visit: (span: number, fromNs: number, toNs: number) => void,
): void {
  for (const piece = new Pieces().start(layers, fromNs, toNs); piece.next();)
    visit(piece.span, piece.fromNs, piece.toNs);
}
