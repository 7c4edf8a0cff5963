import type { Spans, TraceColumns } from './columns.ts';
import { Cursor } from './time-order.ts';

export const NONE = -1;

/** Gives the number of pieces. `open` is room for a stack of spans. */
function lay({ startNs, endNs }: TraceColumns, spans: Spans, open: Spans, layer: Layer): number {
  const { startNs: pieceStartNs, endNs: pieceEndNs, span: pieceSpan } = layer;
  let depth = 0;
  let length = 0;
  let reachedNs = -Infinity;
  for (let at = 0; ; at++) {
    const untilNs = at < spans.length ? startNs[spans[at]] : Infinity;
    while (depth > 0 && reachedNs < untilNs) {
      const top = open[depth - 1];
      const hasEnded = endNs[top] <= untilNs;
      const toNs = hasEnded ? endNs[top] : untilNs;
      if (toNs > reachedNs) {
        pieceStartNs[length] = reachedNs;
        pieceEndNs[length] = reachedNs = toNs;
        pieceSpan[length++] = top;
      }
      if (hasEnded) depth--;
    }
    if (at === spans.length) return length;
    reachedNs = untilNs;
    open[depth++] = spans[at];
  }
}

/** Spans laid flat: each moment belongs to the one that started last of those that are open. */
export class Layer {
  readonly isEmpty: boolean;
  /** Of its pieces. The last lies at Infinity. */
  readonly startNs: Float64Array;
  readonly endNs: Float64Array;
  readonly span: Int32Array;
  readonly ends: Cursor;

  /** `spans` are in time order. */
  constructor(columns: TraceColumns, spans: Spans) {
    // A span is one piece, and may cut one other in two.
    const room = 2 * spans.length + 1;
    this.startNs = columns.scratch.floats(room);
    this.endNs = columns.scratch.floats(room);
    this.span = columns.scratch.ints(room);
    const length = lay(columns, spans, columns.scratch.ints(spans.length), this);
    this.startNs[length] = this.endNs[length] = Infinity;
    this.isEmpty = length === 0;
    this.ends = new Cursor(this.endNs.subarray(0, length + 1));
  }

  spanAt(ns: number): number {
    const piece = this.ends.firstAfter(ns);
    return this.startNs[piece] <= ns ? this.span[piece] : NONE;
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
    const layers = this.#layers;
    let span = NONE;
    let toNs = this.#endNs;
    for (let depth = 0; depth < layers.length && span === NONE; depth++) {
      const layer = layers[depth];
      const piece = layer.ends.firstAfter(fromNs);
      let edgeNs = layer.startNs[piece];
      if (edgeNs <= fromNs) {
        span = layer.span[piece];
        edgeNs = layer.endNs[piece];
      }
      if (edgeNs < toNs) toNs = edgeNs;
    }
    this.span = span;
    this.toNs = toNs;
    return true;
  }
}
