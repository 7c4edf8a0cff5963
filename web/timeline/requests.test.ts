import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridFor } from '../../shared/model/timeline.ts';
import { viewRequest } from '../../shared/protocol/messages.ts';
import { requestsFor } from './requests.ts';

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
