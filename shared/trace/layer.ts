import type { Spans, TraceColumns } from './columns.ts';
import { Cursor } from './time-order.ts';

export const NONE = -1;

type PieceColumns = Pick<Layer, 'startNs' | 'endNs' | 'span'>;

/** Gives the number of pieces. */
function lay({ startNs, endNs }: TraceColumns, spans: Spans, pieces: PieceColumns): number {
  const open: number[] = [];
  let length = 0;
  let reachedNs = -Infinity;
  for (let at = 0; at <= spans.length; at++) {
    const untilNs = at < spans.length ? startNs[spans[at]] : Infinity;
    while (open.length > 0 && reachedNs < untilNs) {
      const top = open[open.length - 1];
      const toNs = Math.min(endNs[top], untilNs);
      if (toNs > reachedNs) {
        pieces.startNs[length] = reachedNs;
        pieces.endNs[length] = reachedNs = toNs;
        pieces.span[length++] = top;
      }
      if (endNs[top] <= untilNs) open.pop();
    }
    reachedNs = untilNs;
    if (at < spans.length) open.push(spans[at]);
  }
  return length;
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
    const length = lay(columns, spans, this);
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
