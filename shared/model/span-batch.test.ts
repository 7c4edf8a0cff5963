import { expect, test } from 'vitest';
import { decodeFrame, encodeFrame } from '../protocol/frame.ts';
import { spansTo } from './sink.ts';
import { SpanBatcher, filterSpans } from './span-batch.ts';

const place = { device: 'gpu', tile: null, provenance: 'measured' };
const copy = { ...place, kind: 'copy', name: 'copy', details: { bytes: null, direction: 'fill', delayNs: null } };
const call = { ...place, kind: 'host', name: 'call', role: 'launch' };

test('a batch crosses a pipe and a filter, and reaches a sink that takes spans one by one', () => {
  const spans = [];
  const pass = spansTo({ span: (span) => spans.push(span) });
  const batcher = new SpanBatcher(2n ** 60n, (batch) =>
    filterSpans(decodeFrame(encodeFrame(batch)), (_, startNs) => startNs >= 9999, pass),
  );
  for (let at = 0; at < 10_000; at++) {
    batcher.add(copy, at, at + 2, at + 1, [at * 4, 7]);
    batcher.add(call, at, at + 1);
  }
  batcher.flush();
  const startNs = 2n ** 60n + 9999n;
  const details = { bytes: 39_996, direction: 'fill', delayNs: 7 };
  expect(spans).toEqual([
    { ...copy, startNs, endNs: startNs + 2n, correlation: 10_000, details },
    { ...call, startNs, endNs: startNs + 1n },
  ]);
});
