// Spans come in long runs that are in order. A typed array's own sort makes no use of that, so runs are merged here.
type Times = Record<'startNs' | 'endNs', Float64Array>;

const isBefore = ({ startNs, endNs }: Times, a: number, b: number): boolean =>
  startNs[a] < startNs[b] || (startNs[a] === startNs[b] && endNs[a] > endNs[b]);

/** Merges two neighbouring runs into the same places of `into`. Of two equal spans, the first stays first. */
function merge(times: Times, spans: Int32Array, into: Int32Array, [from, middle, to]: number[]): void {
  let left = from;
  let right = middle;
  for (let at = from; at < to; at++) {
    const takesRight = left === middle || (right < to && isBefore(times, spans[right], spans[left]));
    into[at] = takesRight ? spans[right++] : spans[left++];
  }
}

/** By start, and a span before those nested in it. It uses `spans` as room to work in. */
export function inTimeOrder(spans: Int32Array, times: Times): Int32Array {
  let edges = [0];
  for (let at = 1; at < spans.length; at++) if (isBefore(times, spans[at], spans[at - 1])) edges.push(at);
  let spare: Int32Array = new Int32Array(spans.length);
  while (edges.length > 1) {
    for (let run = 0; run < edges.length; run += 2)
      merge(times, spans, spare, [edges[run], edges[run + 1] ?? spans.length, edges[run + 2] ?? spans.length]);
    edges = edges.filter((_, run) => run % 2 === 0);
    [spans, spare] = [spare, spans];
  }
  return spans;
}
