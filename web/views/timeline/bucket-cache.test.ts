import { expect, test } from 'vitest';
import { gapWith, spanWith, cacheOf } from './testing/samples.ts';
import { mergeAnnotations, overlay, pointsOf } from './bucket-cache.ts';

const valueOf = (cache, bucket) => cache.mean[bucket - cache.first];
const following = { level: 0, series: [], follow: true, startNs: 0, endNs: 10, pixels: 11 };

test('following keeps the last window of buckets, however long it goes on', () => {
  let cache;
  for (let bucket = 1; bucket <= 2200; bucket++) {
    // Each update corrects the bucket that was still filling.
    cache = overlay(cache, cacheOf([bucket - 1, -1], { first: bucket - 1 }), following);
    for (let back = 1; back <= Math.min(10, bucket); back++) expect(valueOf(cache, bucket - back)).toBe(bucket - back);
  }
  expect(cache.length).toBeLessThan(1100);
});

test('points follow the buckets that are replaced, emptied and added', () => {
  const request = { ...following, follow: false };
  const cache = overlay(undefined, cacheOf([1, null, 3, 4]), request);
  expect([...pointsOf(cache, false).mean]).toEqual([1, 3, 4]);
  overlay(cache, cacheOf([null, 5, 6], { first: 2 }), request);
  const { time, mean } = pointsOf(cache, false);
  expect([[...time], [...mean]]).toEqual([
    [0.5, 3.5, 4.5],
    [1, 5, 6],
  ]);
});

test('buckets of another level replace all that was held', () => {
  const request = { ...following, follow: false, level: 1, endNs: 8, pixels: 4 };
  const cache = overlay(cacheOf([1, 1, 1, 1]), cacheOf([7], { level: 1, first: 2 }), request);
  expect([...cache.mean]).toEqual([NaN, NaN, 7, NaN]);
});

test('a cache that moves keeps the buckets that it still covers, and leaves earlier points as they were', () => {
  const from = (startNs, pixels) => ({ ...following, follow: false, startNs, pixels });
  const cache = overlay(undefined, cacheOf([1, 2, 3, 4], { first: 10 }), from(10, 4));
  const before = pointsOf(cache, false);
  overlay(cache, cacheOf([9], { first: 8 }), from(8, 4));
  expect([...cache.mean]).toEqual([9, NaN, 1, 2]);
  overlay(cache, cacheOf([7], { first: 13 }), from(11, 3));
  expect([...pointsOf(cache, false).mean]).toEqual([2, 7]);
  overlay(cache, cacheOf([5], { first: 10 }), from(10, 6));
  expect([...cache.mean]).toEqual([5, 2, NaN, 7, NaN, NaN]);
  expect([...before.mean]).toEqual([1, 2, 3, 4]);
});

test('an update replaces the spans that end since its time, and old ones are forgotten', () => {
  const [old, kept, growing] = [1, 5, 9].map((endNs) => spanWith({ startNs: endNs - 1, endNs }));
  const held = { spans: [old, kept, growing], gaps: [gapWith({ startNs: 4, endNs: 5 })] };
  const grown = { ...growing, endNs: 12 };
  expect(mergeAnnotations(held, { sinceNs: 9, spans: [grown], gaps: [] }, 2)).toEqual({
    ...held,
    spans: [kept, grown],
  });
  expect(mergeAnnotations(held, { sinceNs: null, spans: [], gaps: [] }, 0)).toEqual({ spans: [], gaps: [] });
});
