import { expect, test } from 'vitest';
import { formatCondition, parseCondition } from '../../shared/alerts/condition-text.ts';
import { evenRows, tableOf } from '../storage/testing/samples.ts';
import { Evaluator } from './evaluator.ts';

const thermometer = tableOf([{ name: 'GPU temperature', unit: '°C' }], { periodNs: 1e9 });

/** Value i is sampled at second i + 1. Gives each alert's state and the second at which it began or ended. */
function alertsOf(text, values, { table = thermometer, gapAfter = -1, ...rule } = {}) {
  const heard = [];
  const evaluator = new Evaluator(
    { id: 'r', name: 'r', enabled: true, condition: parseCondition(text), ...rule },
    (alert) => heard.push(`${alert.state} ${Date.parse(alert.endedAt ?? alert.startedAt) / 1000}`),
  );
  evaluator.declare(table);
  values.forEach((value, row) => {
    evaluator.append(evenRows(table, row, row + 1, (_, column) => [value].flat()[column]));
    if (row === gapAfter) evaluator.gap({ device: 'gpu', tile: null, group: null, kind: null });
  });
  return heard;
}

test('a threshold fires once it has held for its time, and ends only past its hysteresis', () => {
  const values = [91, 91, 89, 91, 92, 93, 89, 91, 87, 91];
  expect(alertsOf('gpu temperature > 90 for 2s hysteresis 3', values)).toEqual(['firing 4', 'resolved 9']);
  expect(alertsOf('*temperature < 88', values)).toEqual(['firing 9', 'resolved 10']);
});

test('a value on the threshold counts for >= and <=, and not for > and <', () => {
  const values = [89, 90, 91, 90, 88, 87];
  expect(alertsOf('GPU temperature > 90', values)).toEqual(['firing 3', 'resolved 4']);
  expect(alertsOf('GPU temperature>=90 for 1 s hysteresis 2', values)).toEqual(['firing 2', 'resolved 6']);
  expect(alertsOf('GPU temperature < 88', values)).toEqual(['firing 6']);
  expect(alertsOf('GPU temperature <= 88', values)).toEqual(['firing 5']);
});

test('a missing value or a gap neither fires nor ends an alert, and breaks the run that would', () => {
  expect(alertsOf('GPU temperature < 10', [NaN, 5, NaN, 20])).toEqual(['firing 2', 'resolved 4']);
  expect(alertsOf('GPU temperature > 90 for 2s', [95, 95, NaN, 95, 95])).toEqual([]);
  expect(alertsOf('GPU temperature > 90 for 2s', [95, 95, 95, 95], { gapAfter: 1 })).toEqual([]);
});

test('a slow drift is noticed each time it adds up to the change', () => {
  expect(alertsOf('GPU temperature changes by 5', [50, 52, 54, 56, 58, 60, 51])).toEqual(['noticed 4', 'noticed 7']);
});

test('throttling is one alert for a tile, and a range that someone set is not throttling', () => {
  const table = tableOf([{ name: 'GPU throttle reasons' }, { name: 'Media throttle reasons' }], {
    periodNs: 1e9,
    tile: 1,
  });
  const [thermal, softwareRange] = [8, 32];
  const values = [
    [softwareRange, 0],
    [thermal, thermal],
    [0, thermal],
    [softwareRange, NaN],
  ];
  expect(alertsOf('throttling', values, { table })).toEqual(['firing 2', 'resolved 4']);
  expect(alertsOf('throttling', values, { table, tile: 0 })).toEqual([]);
  expect(alertsOf('throttling', values, { table, device: 'another' })).toEqual([]);
});

test('a counter that flaps a thousand times a second raises one alert a second', () => {
  const table = tableOf([{ name: 'GpuBusy' }], { periodNs: 1e6 });
  const flapping = Array.from({ length: 3000 }, (_, row) => (row % 2 ? 0 : 100));
  expect(alertsOf('GpuBusy > 50', flapping, { table }).filter((alert) => alert.startsWith('firing'))).toHaveLength(3);
});

test.each([
  'GPU temperature > 90 for 5s hysteresis 3',
  'Card power <= -1.5',
  'x changes by 0.5',
  'throttling for 300ms',
  'device lost',
])('"%s" is read and written alike', (text) => expect(formatCondition(parseCondition(text))).toBe(text));

test('a condition that cannot be read shows some that can', () => {
  expect(() => parseCondition('hot')).toThrow(expect.objectContaining({ fix: expect.stringContaining('> 90') }));
  expect(() => parseCondition('x > 1 for 5')).toThrow('not a duration');
});
