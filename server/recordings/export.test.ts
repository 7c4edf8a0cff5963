import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { describe, expect, test } from 'vitest';
import { markdownFailure } from '../../shared/compare/reports.ts';
import { assignLanes } from './formats/export/lanes.ts';
import { fixtureNames, fixturePath } from './formats/testing/read.ts';
import { temporaryFolder } from '../testing/app.ts';
import { asRecording, summarizeFile } from './any-file.ts';
import { exportFile } from './export.ts';
import { BIG, HOSTILE, makeAwkwardRecording } from './testing/made.ts';

async function exported(file: string, format, options = {}) {
  const target = path.join(temporaryFolder(), 'meaningless');
  await asRecording(file, {}, (recording) => exportFile(recording, target, { format, ...options }));
  return target;
}

async function figures(file: string) {
  const { series, kernels, spans, gaps, threads, findings, durationNs } = await summarizeFile(file);
  const byId = (one) => JSON.stringify([one.device, one.tile, one.group, one.name]);
  const lengths = gaps.map(({ startNs, endNs, ...gap }) => ({ ...gap, ns: endNs - startNs }));
  return {
    series: Object.fromEntries(series.map((one) => [byId(one), one])),
    kernels,
    spans,
    gaps: lengths,
    threads,
    findings,
    durationNs,
  };
}

describe.each(['csv', 'chrome'])('%s comes back the same', (format) => {
  test.each(fixtureNames)('for %s', async (name) => {
    expect(await figures(await exported(fixturePath(name), format))).toEqual(await figures(fixturePath(name)));
  });

  test('for threads that were put together from several launches', async () => {
    const file = path.join(temporaryFolder(), 'stitched.csv');
    writeFileSync(file, 'start,end,core,stitched_launches,stitched_uncertainty_cycles\n0,50,0,32,7\n400,450,1,32,7\n');
    expect((await figures(await exported(file, format))).threads).toMatchObject({
      spanCycles: 450,
      alignment: { method: 'stitched', uncertaintyCycles: 7, description: expect.stringContaining('32 launches') },
    });
  });

  test('for 64-bit counts, missing values, gaps and awkward names', async () => {
    const file = await makeAwkwardRecording();
    const back = await figures(await exported(file, format));
    expect(back).toEqual(await figures(file));
    expect(Object.values(back.series)).toMatchObject([
      { max: BIG, aggregate: BIG + 9n, provenance: 'simulated' },
      { name: '-Busy', count: 3, missing: 1 },
    ]);
    expect(back.kernels[0].name).toBe(HOSTILE);
  });
});

test('CSV rows have one width, and no text starts a formula', async () => {
  const rows: string[][] = parse(readFileSync(await exported(await makeAwkwardRecording(), 'csv')));
  expect(rows).toHaveLength(1 + 1 + 8 + 3 + 1);
  expect(rows.flat().filter((cell) => /^[=+\-@]/.test(cell))).toEqual(['-500']);
  expect(rows.flat()).toContain(`'${HOSTILE}`);
});

test('control characters in a name reach neither CSV nor Markdown', async () => {
  const name = '\x1b]0;title\x07\x9b2J\u202Eblur';
  const trace = path.join(temporaryFolder(), 'trace.json');
  writeFileSync(trace, JSON.stringify([{ ph: 'X', cat: 'kernel', name, ts: 1, dur: 1 }]));
  for (const text of [readFileSync(await exported(trace, 'csv'), 'utf8'), markdownFailure(name)]) {
    expect(text).toMatch(/title\uFFFD\uFFFD2J\uFFFDblur/);
    expect(text).not.toContain('\x1b');
  }
});

test('a range holds the rows that end in it, and the spans that touch it', async () => {
  const { series, kernels } = await summarizeFile(
    await exported(await makeAwkwardRecording(), 'csv', { startNs: 2600, endNs: 2999 + 1 }),
  );
  expect(series[0]).toMatchObject({ name: 'Bytes', count: 1, aggregate: 3 });
  expect(kernels).toMatchObject([{ name: 'overlapping', calls: 2 }]);
});

test('a range that misses the recording is refused, not answered with nothing', async () => {
  const [file, range] = [await makeAwkwardRecording(), { startNs: 1e12, endNs: 2e12 }];
  await expect(exported(file, 'csv', range)).rejects.toThrow(/outside the recording, which runs from/);
  await expect(summarizeFile(file, range)).rejects.toThrow(/outside the recording/);
  await expect(summarizeFile(fixturePath('threads.csv'), range)).rejects.toThrow(/Only a timeline/);
});

test('Parquet is read by another library, with nulls for missing values', async () => {
  const rowsOf = async (file: string) =>
    parquetReadObjects({ file: await asyncBufferFromFile(await exported(file, 'parquet')) });
  const rows = await rowsOf(await makeAwkwardRecording());
  expect(
    rows.filter(({ name }) => name === '-Busy').map(({ end_ns, value, provenance }) => [end_ns, value, provenance]),
  ).toEqual([
    [1000n, Math.fround(0.1), 'simulated'],
    [2000n, null, 'simulated'],
    [3000n, 50, 'simulated'],
    [4000n, 75, 'simulated'],
  ]);
  expect(rows.map(({ name }) => name)).toContain(HOSTILE);
  expect(rows.filter(({ exact_value }) => exact_value === BIG)).toMatchObject([{ name: 'Bytes', value: Number(BIG) }]);
  expect((await rowsOf(fixturePath('threads.csv')))[0]).toMatchObject({ start: 9007199254740993n, core: 0n });
});

test('a trace is JSON, with no event before zero and none that overlap on a thread', async () => {
  for (const file of [await makeAwkwardRecording(), fixturePath('threads.csv'), fixturePath('trace.json')]) {
    const { traceEvents } = JSON.parse(readFileSync(await exported(file, 'chrome'), 'utf8'));
    expect(traceEvents.filter(({ ts }) => ts < 0)).toEqual([]);
    const slices = traceEvents.filter(({ ph }) => ph === 'X');
    expect(slices.length).toBeGreaterThan(2);
    for (const a of slices) {
      expect(slices.filter((b) => a !== b && a.tid === b.tid && a.ts <= b.ts && b.ts < a.ts + a.dur)).toEqual([]);
    }
  }
});

test('summaries and exports share the recording’s zero, even if something starts before it', async () => {
  const file = await makeAwkwardRecording();
  const { traceEvents } = JSON.parse(readFileSync(await exported(file, 'chrome'), 'utf8'));
  expect(
    traceEvents
      .filter(({ name }) => name === 'overlapping')
      .map(({ ts }) => ts)
      .sort(),
  ).toEqual([2, 3]);
  for (const source of [file, await exported(file, 'chrome'), await exported(file, 'csv')]) {
    const { kernels } = await summarizeFile(source, { startNs: 0, endNs: 1900 });
    expect(kernels).toMatchObject([{ name: HOSTILE, totalNs: 3000 }]);
    expect((await summarizeFile(source)).gaps).toMatchObject([{ startNs: 3100 }]);
  }
});

test('lanes never hold intervals that meet, and are no more than run at once', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(40), fc.nat(10)), { minLength: 1, maxLength: 40 }), (intervals) => {
      const [start, end] = [intervals.map(([at]) => at), intervals.map(([at, length]) => at + length)];
      const lanes = assignLanes({ start, end, group: start.map(() => 0) });
      const running = start.map((at) => [...lanes].filter((_, other) => start[other] <= at && at <= end[other]));
      for (const together of running) expect(new Set(together).size).toBe(together.length);
      expect(Math.max(...lanes) + 1).toBe(Math.max(...running.map(({ length }) => length)));
    }),
  );
});
