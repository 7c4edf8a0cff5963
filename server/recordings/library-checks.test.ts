import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareRecordings } from '../../shared/api/compare.ts';
import * as endpoints from '../../shared/api/recordings.ts';
import { getStatistics } from '../../shared/api/timeline.ts';
import { seriesId } from '../../shared/model/series.ts';
import { testApp } from '../testing/app.ts';
import { library } from './library.ts';
import { HOSTILE, makeAwkwardRecording, table } from './testing/made.ts';

const id = 'copied';

async function setUp() {
  const { app, api } = testApp();
  const file = path.join(app.config.dataDir, `recordings/${id}.zescope`);
  const whole = readFileSync(await makeAwkwardRecording());
  mkdirSync(path.dirname(file));
  /** As a failing disk would, it leaves the file's size and time as they were. */
  function flip(at: number, bits: number) {
    writeFileSync(file, whole.with(at, whole[at] ^ bits));
    utimesSync(file, 1e9, 1e9);
  }
  flip(0, 0);
  return { app, api, whole, flip };
}

test('no route gives a figure from a file in which one bit has changed', async () => {
  const { app, api, whole, flip } = await setUp();
  expect((await api.call(endpoints.getSummary, { id })).kernels[0].name).toBe(HOSTILE);
  const numbers = new Database(whole).prepare('SELECT numbers FROM span_blocks WHERE scale = 0').pluck().get();
  flip(whole.indexOf(numbers) + 7, 1);
  const calls = [
    api.call(endpoints.getRecording, { id }),
    api.call(endpoints.getSummary, { id }),
    api.call(endpoints.getKernelCounters, { id }),
    api.call(endpoints.exportRecording, { id, format: 'csv' }),
    api.call(endpoints.renameRecording, { id, name: 'Other' }),
    api.call(compareRecordings, { base: id, candidate: id }),
    api.call(getStatistics, { source: id, series: [seriesId(table, 'Bytes')], startNs: 0, endNs: 1e4 }),
  ];
  const refusal = { kind: 'input', message: 'The file is damaged: a block of values does not match its checksum.' };
  expect(await Promise.allSettled(calls)).toMatchObject(calls.map(() => ({ reason: refusal })));
  expect(() => app.get(library).open(id)).toThrow(refusal.message);
});

test('a view gets nothing of a file until it has been checked', async () => {
  const { app } = await setUp();
  expect(app.get(library).open(id)).toBeUndefined();
  await expect.poll(() => app.get(library).open(id)?.about().name).toBe('made');
});

test('a bit that flips anywhere is refused as damage, or changes nothing', async () => {
  const { api, whole, flip } = await setUp();
  const answers = async () => [
    await api.call(endpoints.getRecording, { id }),
    await api.call(endpoints.getSummary, { id }),
  ];
  const expected = await answers();
  const used = [...whole.keys()].filter((at) => whole[at] !== 0);
  let refused = 0;
  for (const [at, bit] of fc.sample(fc.noBias(fc.tuple(fc.nat(used.length - 1), fc.nat(7))), 150)) {
    flip(used[at], 1 << bit);
    const found = await answers().catch((error) => error);
    if (found instanceof Error) refused++;
    expect(found).toMatchObject(found instanceof Error ? { kind: 'input' } : expected);
  }
  expect(refused).toBeGreaterThan(50);
});
