import { expect, test } from 'vitest';
import { chartsOf } from './charts.ts';
import { roundDomain } from './domain.ts';
import { plotOf } from './plot.ts';
import { pointNear } from './points.ts';
import { gapWith, seriesWith, cacheOf } from './testing/samples.ts';

const ALL = { start: 0, end: 1000 };
const sampledAt = (times) => cacheOf(Array.from({ length: 1000 }, (_, time) => (times.includes(time) ? 1 : null)));
const joins = (times, periodNs, gaps = []) =>
  Array.from(plotOf(seriesWith({ periodNs }), 'value', sampledAt(times), ALL, gaps).points.joined, Boolean);

test('sparse samples are joined, and a hole in them is left open', () => {
  expect(joins([0, 10, 21, 30, 90, 100], 10)).toEqual([false, true, true, true, false, true]);
});

test('samples from when the period was longer are joined too', () => {
  expect(joins([0, 100, 200, 300, 301, 302], 1)).toEqual([false, true, true, true, true, true]);
});

test('a reported gap breaks the line of its own tile only', () => {
  const gap = gapWith({ startNs: 11, endNs: 19 });
  expect(joins([0, 10, 20], 10, [gap])).toEqual([false, true, false]);
  expect(joins([0, 10, 20], 10, [{ ...gap, tile: 1 }])).toEqual([false, true, true]);
});

test('between two samples, both are plotted', () => {
  const { points } = plotOf(
    seriesWith({ periodNs: 100 }),
    'value',
    sampledAt([0, 100, 200, 300]),
    { start: 140, end: 150 },
    [],
  );
  expect([...points.time]).toEqual([100.5, 200.5]);
});

test('samples that ended before the range leave nothing in it', () => {
  expect(
    plotOf(seriesWith({ periodNs: 10 }), 'value', sampledAt([0, 10, 20, 900]), { start: 400, end: 500 }, []).points
      .length,
  ).toBe(0);
});

test('a gauge’s delta and rate come from the sample before', () => {
  const means = (mode) => [
    ...plotOf(seriesWith({ periodNs: 2 }), mode, cacheOf([10, 16, 12], { level: 1 }), ALL, []).points.mean,
  ];
  expect(means('delta')).toEqual([6, -4]);
  expect(means('rate')).toEqual([3e9, -2e9]);
});

test('a count’s rate keeps its spike', () => {
  const cache = { ...cacheOf([20]), min: [10], max: [500], perSecond: [20_000] };
  const plot = plotOf(seriesWith({ aggregation: 'sum', unit: 'bytes' }), 'rate', cache, ALL, []);
  expect(plot.unit).toBe('B/s');
  expect(pointNear(plot.points, 0, 1)).toEqual({ time: 0.5, low: 10_000, mean: 20_000, high: 500_000 });
});

test('there is no value in a hole', () => {
  const plot = plotOf(seriesWith({ periodNs: 10 }), 'value', sampledAt([0, 10, 20, 500, 510]), ALL, []);
  expect(pointNear(plot.points, 14, 1)?.time).toBe(10.5);
  expect(pointNear(plot.points, 250, 1)).toBeUndefined();
});

test.each([
  [{ low: 120, high: 187 }, 'W', 'zero', { low: 0, high: 200 }],
  [{ low: 123, high: 187 }, 'W', 'fit', { low: 120, high: 200 }],
  [{ low: 3, high: 19 }, 'percent', 'zero', { low: 0, high: 100 }],
  [{ low: 3, high: 100.3 }, 'percent', 'zero', { low: 0, high: 100 }],
  [{ low: 61, high: 69 }, '°C', 'zero', { low: 60, high: 70 }],
  [{ low: 0, high: 0 }, '', 'zero', { low: 0, high: 1 }],
  [{ low: 0, high: 3.7 * 2 ** 30 }, 'bytes', 'zero', { low: 0, high: 4 * 2 ** 30 }],
])('%o in %s on the %s scale is drawn in %o', (extremes, unit, scale, domain) => {
  expect(roundDomain(extremes, unit, scale)).toEqual(domain);
});

test('tracks of one unit can share a scale', () => {
  const plotted = [
    ['a', 'W', 40],
    ['b', 'W', 400],
    ['c', 'MHz', 4],
  ].map(([id, unit, value]) => {
    const series = seriesWith({ id, unit });
    return { series, plot: plotOf(series, 'value', cacheOf([value]), ALL, []) };
  });
  const tops = (shared) => [...chartsOf(plotted, 'zero', shared).values()].map(({ domain }) => domain.high);
  expect(tops(false)).toEqual([40, 400, 4]);
  expect(tops(true)).toEqual([400, 400, 4]);
});
