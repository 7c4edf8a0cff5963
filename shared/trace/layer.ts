import { firstWhere } from '../base/numbers.ts';
import type { TraceColumns } from './columns.ts';

export const NONE = -1;

/** Spans laid flat: each moment belongs to the one that started last of those that are open. */
export class Layer {
  readonly startNs: number[] = [];
  readonly endNs: number[] = [];
  readonly span: number[] = [];

  /** `spans` are in time order. */
  constructor({ startNs, endNs }: TraceColumns, spans: Iterable<number>) {
    const open: number[] = [];
    let reachedNs = -Infinity;
    const advance = (untilNs: number): void => {
      while (open.length > 0 && reachedNs < untilNs) {
        const top = open[open.length - 1];
        const toNs = Math.min(endNs[top], untilNs);
        if (toNs > reachedNs) {
          this.startNs.push(reachedNs);
          this.endNs.push((reachedNs = toNs));
          this.span.push(top);
        }
        if (endNs[top] <= untilNs) open.pop();
      }
      reachedNs = untilNs;
    };
    for (const span of spans) {
      advance(startNs[span]);
      open.push(span);
    }
    advance(Infinity);
  }

  firstEndingAfter(ns: number): number {
    return firstWhere(0, this.endNs.length, (piece) => this.endNs[piece] > ns);
  }

  spanAt(ns: number): number {
    const piece = this.firstEndingAfter(ns);
    return piece < this.span.length && this.startNs[piece] <= ns ? this.span[piece] : NONE;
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
