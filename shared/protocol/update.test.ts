import { expect, test } from 'vitest';
import { decodeUpdate, encodeRun, encodeUpdate } from './update.ts';

function bucketsOf(fields) {
  const columns = Object.entries(fields).map(([name, values]) => [name, Float64Array.from(values)]);
  return { level: 23, first: 5, length: fields.min.length, ...Object.fromEntries(columns) };
}

/** Samples of 1 for 1 s and 4 for 3 s, then an empty bucket. */
const twoSamples = bucketsOf({
  count: [2, 0],
  min: [1, NaN],
  max: [4, NaN],
  sum: [5, 0],
  weightedSum: [13e9, 0],
  durationNs: [4e9, 0],
});
const oneSample = (value) =>
  bucketsOf({ count: [1], min: [value], max: [value], sum: [value], weightedSum: [0], durationNs: [0] });

const updateOf = (...runs) =>
  encodeUpdate({
    ack: true,
    views: [{ id: 7, extent: { startNs: 0, endNs: 2 }, level: 23, runs: runs.map((run) => ({ series: 3, run })) }],
  });

test('an update has the layout that the manual gives', () => {
  const expected = [
    ['01', '01'],
    ['07000000', '0000000000000000', '0000000000000040', '17', '0100'],
    ['0300', '0000000000001440', '0100', '03', '04'],
    ['0000c03f', '0000c03f', '0000c03f'],
  ];
  const bytes = updateOf(encodeRun({ aggregation: 'mean' }, oneSample(1.5)));
  expect(Buffer.from(bytes).toString('hex')).toBe(expected.flat().join(''));
});

test('a level’s mean is weighted by time, and a count has its rate', () => {
  const bytes = updateOf(encodeRun({ aggregation: 'mean' }, twoSamples), encodeRun({ aggregation: 'sum' }, twoSamples));
  const [level, count] = decodeUpdate(new Uint8Array([0, ...bytes]).subarray(1)).views[0].runs.map(({ run }) => run);
  expect([...level.min, ...level.max, ...level.mean]).toEqual([1, NaN, 4, NaN, 3.25, NaN]);
  expect(level.perSecond).toBeUndefined();
  expect([...count.mean, ...count.perSecond]).toEqual([2.5, NaN, 1.25, NaN]);
});

test.each([2 ** 24 + 1, 1e6 + 0.01, 1e300, 1e-300])('%d is not rounded to a float', (value) => {
  const [{ run }] = decodeUpdate(updateOf(encodeRun({ aggregation: 'mean' }, oneSample(value)))).views[0].runs;
  expect([run.min[0], run.max[0], run.mean[0]]).toEqual([value, value, value]);
});
