import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridFor } from '../../../shared/model/timeline.ts';
import { viewRequest } from '../../../shared/protocol/messages.ts';
import { requestsFor, requestsInZoom } from './requests.ts';

const demand = (start, end, series = []) => ({ series, range: { start, end }, pixels: 1000, follow: false });

test('each request is valid, covers the view, and is answered at the level it expects', () => {
  const periods = fc.array(fc.option(fc.integer({ min: 1e4, max: 2e9 })), { maxLength: 30 });
  const lengths = fc.double({ min: 3, max: 15, noNaN: true }).map((power) => 10 ** power);
  fc.assert(
    fc.property(
      fc.double({ min: -1e14, max: 1e15, noNaN: true }),
      lengths,
      fc.integer({ min: 1, max: 9000 }),
      periods,
      (start, length, pixels, periodsNs) => {
        const series = periodsNs.map((periodNs, id) => ({ id: String(id), periodNs }));
        const requests = requestsFor({ ...demand(start, start + length, series), pixels });
        expect(requests.flatMap((request) => request.series)).toHaveLength(series.length);
        for (const request of requests) {
          viewRequest.parse({ type: 'view', id: 1, source: '', ...request });
          expect(gridFor(request, request.pixels).level).toBe(request.level);
          expect(request.startNs <= start && request.endNs >= start + length).toBe(true);
        }
      },
    ),
  );
});

test('a small pan needs no new request', () => {
  expect(requestsFor(demand(5.1e9, 6.1e9))).toEqual(requestsFor(demand(5.12e9, 6.12e9)));
});

test('zoomed far in, a slow series is still fetched to its samples on either side', () => {
  const [fine, slow] = requestsFor(demand(5e9, 5e9 + 1e4, [{ id: 'temperature', periodNs: 1e9 }]));
  expect(fine.series).toEqual([]);
  expect(slow.startNs).toBeLessThan(4e9);
  expect(slow.endNs).toBeGreaterThan(6e9);
});

test('a zoom stretches the buckets that are held, and then asks for a draft that is smaller than they are', () => {
  // 1 s in 1,000 pixels takes 954 buckets of 2^20 ns.
  const held = requestsFor(demand(5e9, 6e9));
  expect(requestsInZoom(held, demand(5.4e9, 5.5e9), 9e9)).toBe(held);
  expect(requestsInZoom(held, demand(4.8e9, 6.2e9), 9e9)).toBe(held);
  for (const zoomed of [demand(5.4e9, 5.45e9), demand(3e9, 8e9)]) {
    const [draft] = requestsInZoom(held, zoomed, 9e9);
    expect(draft.level).not.toBe(20);
    expect(draft.pixels).toBeLessThan(held[0].pixels / 2);
  }
});

test('a draft is valid, and serves the view that it was asked for', () => {
  const lengths = fc.double({ min: 3, max: 14, noNaN: true }).map((power) => 10 ** power);
  fc.assert(
    fc.property(lengths, lengths, fc.boolean(), (before, after, follow) => {
      const [first, next] = [before, after].map((length) => ({ ...demand(1e15 - length, 1e15), follow }));
      const drafts = requestsInZoom(requestsFor(first), next, 1e15);
      viewRequest.parse({ type: 'view', id: 1, source: '', ...drafts[0] });
      expect(gridFor(drafts[0], drafts[0].pixels).level).toBe(drafts[0].level);
      expect(requestsInZoom(drafts, next, 1e15)).toBe(drafts);
    }),
  );
});

test('a paused zoom gives up a following view before the present carries it away', () => {
  const held = requestsFor({ ...demand(5e9, 6e9), follow: true });
  expect(requestsInZoom(held, demand(5.2e9, 5.8e9), 6.1e9)).toBe(held);
  expect(requestsInZoom(held, demand(5.2e9, 5.8e9), 7e9)[0].follow).toBe(false);
});
