import { expect, test } from 'vitest';
import { RecordingFile } from '../file/recording-file.ts';
import { kernelCounters } from './kernel-counters.ts';
import { appendRows, launch, makeRecording } from '../testing/made.ts';

async function attribute(launches, range?) {
  const file = await makeRecording((contents) => {
    appendRows(contents, [100n, 200n, 400n, 800n], [10, 20, NaN, 80]);
    for (const span of launches) contents.span(span);
  });
  const { kernels } = RecordingFile.use(file, ({ timeline }) => kernelCounters(timeline, range));
  return Object.fromEntries(
    kernels.map(({ name, totalNs, values, caveats }) => [name, [totalNs, ...values, caveats.length]]),
  );
}

test('a kernel gets its share of each sample that it touches', async () => {
  const launches = [
    launch('a', 0, 1500),
    launch('b', 2000, 3000),
    launch('brief', 3000, 3250),
    launch('call', 0, 4000, 'host'),
  ];
  expect(await attribute(launches)).toEqual({
    a: [1500, 100 + 100, (10 * 1000 + 20 * 500) / 1500, 0],
    b: [1000, 400, null, 0],
    brief: [250, 200, 80, 1],
  });
});

test('kernels that run together split a sample, and are marked', async () => {
  expect(await attribute([launch('a', 0, 1000), launch('b', 0, 1000)])).toEqual({
    a: [1000, 50, 10, 1],
    b: [1000, 50, 10, 1],
  });
});

test('a range cuts launches and samples at its edges', async () => {
  expect((await attribute([launch('a', 0, 4000)], { startNs: 500, endNs: 1750 })).a.slice(0, 2)).toEqual([
    1250,
    50 + 150,
  ]);
});

test('the sums of a long trace give each kernel its share of any range', async () => {
  // Each sample of 1 µs counts 10, and has 250 ns of one kernel.
  const count = 20_000;
  const file = await makeRecording((contents) => {
    appendRows(contents, Array(count).fill(10n), Array(count).fill(50));
    for (let at = 0; at < count; at++) contents.span(launch(`k${at % 2}`, at * 1000 + 500, at * 1000 + 750));
  });
  const valuesIn = (range?) =>
    RecordingFile.use(file, ({ timeline }) => kernelCounters(timeline, range).kernels.map(({ values }) => values));
  expect(valuesIn()).toEqual([
    [25_000, 50],
    [25_000, 50],
  ]);
  expect(valuesIn({ startNs: 1625, endNs: count * 1000 })).toEqual([
    [25_000 - 1.25, 50],
    [25_000 - 2.5, 50],
  ]);
});
