// Spans come in long runs that are in order, and overlap little. A typed array's own sort makes no use of that, so runs
// are merged here.
import { firstWhere } from '../base/numbers.ts';

type Times = Record<'startNs' | 'endNs', Float64Array>;

const isBefore = ({ startNs, endNs }: Times, a: number, b: number): boolean =>
  startNs[a] < startNs[b] || (startNs[a] === startNs[b] && endNs[a] > endNs[b]);

/** Merges two neighbouring runs, from the back, and moves only what overlaps. Of two equal spans, the first stays first. */
function merge(times: Times, spans: Int32Array, spare: Int32Array, from: number, middle: number, to: number): void {
  let left = middle - 1;
  let right = -1;
  while (middle + right + 1 < to && isBefore(times, spans[middle + right + 1], spans[left])) {
    right++;
    spare[right] = spans[middle + right];
  }
  for (let at = middle + right; right >= 0; at--)
    spans[at] = left >= from && isBefore(times, spare[right], spans[left]) ? spans[left--] : spare[right--];
}

function runsIn(spans: Int32Array, times: Times): number[] {
  const starts = [0];
  for (let at = 1; at < spans.length; at++) if (isBefore(times, spans[at], spans[at - 1])) starts.push(at);
  return starts;
}

/** Sorts in place by start, and a span before those nested in it. `spare` is as long, and is room to work in. */
export function inTimeOrder(spans: Int32Array, times: Times, spare: Int32Array): Int32Array {
  const starts = runsIn(spans, times);
  for (let width = 1; width < starts.length; width *= 2) {
    for (let run = 0; run + width < starts.length; run += 2 * width) {
      const to = run + 2 * width < starts.length ? starts[run + 2 * width] : spans.length;
      merge(times, spans, spare, starts[run], starts[run + width], to);
    }
  }
  return spans;
}

/** Among spans in the order of some column of times, the place of the first whose time is `ns` or later. */
export function firstFrom(times: Float64Array, spans: Int32Array, ns: number): number {
  let from = 0;
  for (let to = spans.length; from < to;) {
    const middle = (from + to) >>> 1;
    if (times[spans[middle]] >= ns) to = middle;
    else from = middle + 1;
  }
  return from;
}

/** Finds places among rising times, at once if each question is near the one before. */
export class Cursor {
  readonly #times: Float64Array;
  #place = 0;

  /** The last time is Infinity. */
  constructor(times: Float64Array) {
    this.#times = times;
  }

  firstAfter(ns: number): number {
    const times = this.#times;
    const place = times[this.#place] > ns ? this.#place : this.#place + 1;
    const isRight = times[place] > ns && (place === 0 || times[place - 1] <= ns);
    return (this.#place = isRight ? place : search(times, ns));
  }
}

const search = (times: Float64Array, ns: number): number => firstWhere(0, times.length - 1, (at) => times[at] > ns);
