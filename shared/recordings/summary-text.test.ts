import { expect, test } from 'vitest';
import { deviceLabels, figures, formatFigure } from './summary-text.ts';
import type { SeriesSummary } from './summary.ts';

test('only devices that share a name get their UUIDs', () => {
  const [a, b, c] = Object.entries({ a: 'Max', b: 'Max', c: 'Arc' }).map(([device, deviceName]) => ({
    device,
    deviceName,
  }));
  expect([...deviceLabels([a, a, b, c, c]).values()]).toEqual(['Max a', 'Max b', 'Arc']);
});

test('flags have only an aggregate, which is in words where the bits have names', () => {
  const series = { aggregation: 'or', unit: '', min: 0, mean: 1.5, max: 4, aggregate: 5 } as SeriesSummary;
  expect(figures.map((figure) => formatFigure(series, figure))).toEqual(['–', '–', '–', '5']);
  expect(formatFigure({ ...series, flags: ['power', 'heat', 'idle'] }, 'aggregate')).toBe('power, idle');
});
