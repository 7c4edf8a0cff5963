// The shipped recording of an H100, against what nvidia-smi logged on that card at the same time.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../system/paths.ts';
import { summarizeFile } from '../../recordings/any-file.ts';

const SAMPLE = path.join(packageRoot, 'examples/samples/h100-heating.zescope');
const START_MS = Date.parse('2026-12-25T12:03:02.440Z');

function logged(file: string, separator: RegExp) {
  const lines = readFileSync(path.join(import.meta.dirname, 'fixtures', file), 'utf8').split('\n');
  return lines
    .filter((line) => /^\s*\d/.test(line))
    .map((line) => {
      const [date, time, ...values] = line.trim().split(separator);
      const day = date.replace(/(\d{4})\/?(\d\d)\/?(\d\d)/, '$1-$2-$3');
      return { second: (Date.parse(`${day}T${time}Z`) - START_MS) / 1000, values: values.map(Number) };
    });
}

const query = logged('h100-heating.smi.csv', /,? /);
const dmon = logged('h100-heating.dmon.txt', / +/);

test.for([
  { phase: 'copy', from: 5, to: 11 },
  { phase: 'FP32', from: 17, to: 25 },
  { phase: 'BF16', from: 31, to: 49 },
])('agrees with nvidia-smi during the $phase kernel', async ({ from, to }) => {
  const { series } = await summarizeFile(SAMPLE, { startNs: from * 1e9, endNs: to * 1e9 });
  const ours = (name) => series.find((candidate) => candidate.name === name).mean;
  const theirs = (rows, column) => {
    const values = rows.filter(({ second }) => second >= from && second < to).map((row) => row.values[column]);
    return values.reduce((sum, value) => sum + value) / values.length;
  };
  const sensors = [
    'Card power',
    'GPU temperature',
    'Memory temperature',
    'GPU actual frequency',
    'Memory actual frequency',
    'All engines utilization',
  ];
  for (const [column, name] of sensors.entries()) expect(ours(name) / theirs(query, column), name).toBeCloseTo(1, 2);
  expect(ours('Memory used') / 2 ** 20 / theirs(query, 6)).toBeCloseTo(1, 2);
  // dmon cuts its percentages to whole numbers.
  for (const [column, name] of [
    'SmActive',
    'SmOccupancy',
    'TensorActive',
    'DramBandwidthUse',
    'Fp32Active',
  ].entries()) {
    expect(Math.abs(ours(name) - theirs(dmon, 7 + column)), name).toBeLessThan(1);
  }
});
