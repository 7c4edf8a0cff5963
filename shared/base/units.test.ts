import { expect, test } from 'vitest';
import { formatCount, formatDuration, formatNumber, formatValue, parseDuration, parsePercent } from './units.ts';

test.each([
  [1536, 'bytes', '1.5 KiB'],
  [2048, 'MiB', '2 GiB'],
  [2.5e9, 'bytes/s', '2.5 GB/s'],
  [87.256, 'percent', '87.26 %'],
  [2400, 'MHz', '2400 MHz'],
  [0.25, 's', '250 ms'],
  [999_999, 'ns', '1 ms'],
  [9999, 'events', '9999 events'],
  [12_345_678, 'events/s', '12.35 M events/s'],
  [25_000, '/s', '25 k/s'],
  [-25_000, '', '-25 k'],
  [0, 'W', '0 W'],
  [3, 'constructor', '3 constructor'],
  [null, 'W', '–'],
  [NaN, 'W', '–'],
])('%s %s reads as %s', (value, unit, text) => expect(formatValue(value, unit)).toBe(text));

test.each([
  [12_500, '12.5 µs'],
  [125e9, '2 min 5 s'],
  [3599.7e9, '1 h'],
  [86_400e9, '24 h'],
  [-90e9, '-1 min 30 s'],
  [undefined, '–'],
])('%s ns reads as %s', (ns, text) => expect(formatDuration(ns)).toBe(text));

test('whole numbers keep every digit', () => {
  expect(formatCount(2n ** 64n - 1n)).toBe('18,446,744,073,709,551,615');
  expect(formatNumber(1_234_567.8)).toBe('1,234,568');
  expect(formatNumber(0.000012345, 2)).toBe('1.2e-5');
});

test.each([
  ['1ms', 1e6],
  [' 2.5 s ', 2.5e9],
  ['10us', 1e4],
  ['10µs', 1e4],
  ['1e3ns', 1000],
  ['1h30m', 5400e9],
  ['2 min 5 s', 125e9],
])('"%s" is %d ns', (text, ns) => expect(parseDuration(text)).toBe(ns));

test.each(['', '5', '-1s', '0s', '1 parsec', '1s!', 'ms', '1e999s'])('"%s" is refused as a duration', (text) => {
  expect(() => parseDuration(text)).toThrow(/duration/);
});

test('a percentage needs its sign', () => {
  expect(parsePercent('2.5 %')).toBe(0.025);
  for (const text of ['2', '-2%', '%', 'two%']) expect(() => parsePercent(text)).toThrow(/percentage/);
});
