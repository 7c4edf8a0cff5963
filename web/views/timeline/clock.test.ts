import { expect, test } from 'vitest';
import { elapsedClock, wallClock } from './clock.ts';

const clock = wallClock(new Date(2025, 2, 4, 23, 59, 58, 250).getTime());
const labels = (which, start, end) => which.ticks({ start, end }, 650).map(({ label }) => label);

test('the time of day keeps its nanoseconds, also before the origin', () => {
  expect(clock.format(1_750_000_007, 1)).toBe('00:00:00.000000007');
  expect(clock.format(-251e6, 1e6)).toBe('23:59:57.999');
});

test('ticks fall on round times of day, not on round distances from the origin', () => {
  expect(clock.ticks({ start: 0, end: 1e9 }, 260)).toEqual([
    { value: 250e6, label: '23:59:58.5' },
    { value: 750e6, label: '23:59:59.0' },
  ]);
  expect(labels(clock, 0, 24 * 3600e9)).toEqual(['2025-03-05', '06:00', '12:00', '18:00']);
});

test('elapsed time counts from the start, in the unit that suits', () => {
  expect(labels(elapsedClock(5e9), 5e9, 5e9 + 1e6)).toEqual(['0', '200 µs', '400 µs', '600 µs', '800 µs', '1 ms']);
  expect(labels(elapsedClock(0), 0, 600e9).slice(1, 3)).toEqual(['2 min', '4 min']);
  expect(labels(elapsedClock(0), 100e9, 100e9 + 5000).slice(0, 2)).toEqual(['100 s', '100.000001 s']);
});
