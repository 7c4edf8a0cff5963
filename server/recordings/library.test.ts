import { readFileSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { followJob } from '../../shared/api/jobs.ts';
import * as endpoints from '../../shared/api/recordings.ts';
import { tableId } from '../../shared/model/series.ts';
import { OWNER } from '../app/users.ts';
import { nowNs } from '../system/clock.ts';
import { fixturePath } from './formats/testing/read.ts';
import { keepRun } from '../kernels/run/run.ts';
import { packageRoot } from '../system/paths.ts';
import { testSimulator } from '../devices/simulator/testing/test-simulator.ts';
import { temporaryFolder, testApp } from '../testing/app.ts';
import { feed } from '../live/feed.ts';
import { liveTimeline } from '../live/live.ts';
import { createRecording } from './file/create.ts';
import { RecordingFile } from './file/recording-file.ts';
import { saveRun } from './kernel-runs.ts';
import { library } from './library.ts';
import { notes } from './notes.ts';
import { startRecordings } from './start.ts';
import { launch, makeAwkwardRecording, makeRecording, table } from './testing/made.ts';
import { receive } from './transfer.ts';

function setUp(config = {}) {
  const { app, api } = testApp(config);
  const call = { app, user: OWNER, signal: new AbortController().signal };
  return {
    app,
    api,
    folder: path.join(app.config.dataDir, 'recordings'),
    add: async (file: string, name?: string, bytes?: number) =>
      followJob(api, await receive(name, { ...call, upload: { body: Readable.from([readFileSync(file)]), bytes } })),
    names: async (search = '') =>
      (await api.call(endpoints.listRecordings, { search })).recordings
        .filter(({ sample }) => !sample)
        .map(({ name }) => name),
  };
}

test('a recording is added, renamed, annotated, found, deleted and restored', async () => {
  const { app, api, add, names } = setUp();
  const { id, provenance } = await add(await makeAwkwardRecording());
  expect(provenance).toEqual(['simulated']);
  await api.call(endpoints.renameRecording, { id, name: 'Night run' });
  const note = await api.call(endpoints.addNote, { id, startNs: 1, endNs: 2, text: 'The fan stopped' });
  expect([await names('FAN night'), await names('fan day')]).toEqual([['Night run'], []]);

  const guest = { name: 'guest', role: 'runner' } as const;
  await expect(app.get(library).delete(id, guest)).rejects.toThrow(/Only owner or an admin/);
  await expect(app.get(notes).delete(id, note.id, guest)).rejects.toThrow(/Only owner or an admin/);

  await api.call(endpoints.deleteRecording, { id });
  expect(await names()).toEqual([]);
  await api.call(endpoints.restoreRecording, { id });
  expect((await api.call(endpoints.getRecording, { id })).notes).toEqual([note]);
  await api.call(endpoints.deleteNote, { id, note: note.id });
  expect(await names('fan')).toEqual([]);
});

test('a note that an admin deletes and restores is still its author’s', async () => {
  const { app, api, add } = setUp();
  const { id } = await add(await makeAwkwardRecording());
  const note = await app.get(notes).add(id, { startNs: 1, endNs: 2, text: 'Mine', author: 'ada' });
  await api.call(endpoints.deleteNote, { id, note: note.id });
  expect(() => app.get(notes).restore(id, note.id, { name: 'bob', role: 'runner' })).toThrow(/Only ada or an admin/);
  for (let times = 0; times < 2; times++) await api.call(endpoints.restoreNote, { id, note: note.id });
  expect((await api.call(endpoints.getRecording, { id })).notes).toEqual([{ ...note, author: 'ada' }]);
});

test('a search finds the kernels of imports and traces, however many they have', async () => {
  const { add, names } = setUp();
  await add(fixturePath('stalls.txt'), 'stalls');
  const many = await makeRecording((contents) => {
    for (let at = 0; at < 1000; at++) contents.span(launch(`${'Template<'.repeat(10)}Kernel${at}`, at, at + 1));
  });
  await add(many);
  expect([await names('spin'), await names('KERNEL999 made'), await names('kernel1000')]).toEqual([
    ['stalls'],
    ['made'],
    [],
  ]);
});

test('a recording in the trash is listed there, says so when it is opened, and can be erased', async () => {
  const { app, api, add } = setUp();
  const { id } = await add(await makeAwkwardRecording());
  await api.call(endpoints.deleteRecording, { id });
  expect((await api.call(endpoints.listTrash, {})).recordings).toMatchObject([{ id, deletedMs: expect.any(Number) }]);
  await expect(api.call(endpoints.getRecording, { id })).rejects.toMatchObject({
    kind: 'not-found',
    message: '"made" is in the trash.',
    details: { trashed: { id, owner: 'owner' } },
  });
  expect(() => app.get(library).erase(id, { name: 'guest', role: 'runner' })).toThrow(/Only owner or an admin/);
  await api.call(endpoints.eraseRecording, { id });
  await expect(api.call(endpoints.getRecording, { id })).rejects.toThrow(/There is no recording/);
});

test('a change waits for a download, which stays whole', async () => {
  const { api, add, folder } = setUp();
  const { id } = await add(await makeAwkwardRecording());
  const before = readFileSync(path.join(folder, `${id}.zescope`));
  const { body } = await api.call(endpoints.downloadRecording, { id });
  const renaming = api.call(endpoints.renameRecording, { id, name: 'Later' });
  await api.call(endpoints.getSummary, { id });
  expect(Buffer.concat(await body.toArray()).equals(before)).toBe(true);
  expect((await renaming).name).toBe('Later');
});

test('a table is sorted, searched and combined by kernel', async () => {
  const { api, add } = setUp();
  const { id } = await add(fixturePath('stalls.txt'), 'stalls');
  const sheet = (await api.call(endpoints.getRecording, { id })).sheets.find(({ kind }) => kind === 'stall')!.id;
  const page = (query) => api.call(endpoints.getSheet, { id, sheet, ...query });
  expect(await page({ sort: 1, limit: 1 })).toEqual({
    total: 2,
    derived: [],
    rows: [{ kernel: 'spin', label: '0x000000d0', values: [6, 250] }],
  });
  expect((await page({ search: 'C0' })).rows).toMatchObject([{ values: [4, 10] }]);
  expect((await page({ by: 'kernel' })).rows).toEqual([{ kernel: 'spin', label: '2', values: [10, 260] }]);
});

test('a table of launches and its summary have the derived counters', async () => {
  const { api, add } = setUp();
  const file = path.join(temporaryFolder(), 'launches');
  await createRecording(file, { name: 'Launches', kind: 'import', owner: 'owner' }, (contents) => {
    const names = ['GpuTime', 'GPU_MEMORY_BYTE_READ', 'GPU_MEMORY_BYTE_WRITE', 'L3_HIT', 'L3_MISS'];
    const addRow = contents.sheet({
      ...{ device: 'gpu', deviceName: 'GPU', tile: null, group: 'G', kind: 'per-kernel', provenance: 'imported' },
      columns: names.map((name) => ({ name, unit: '', type: 'f64', aggregation: 'sum' })),
    });
    addRow({ kernel: 'copy', label: '1', values: [1e9, 3000, 1000, 3, 1] });
    addRow({ kernel: 'copy', label: '2', values: [3e9, 24_000, 0, 0, 0] });
    return {};
  });
  const { id } = await add(file, 'launches');
  const [{ id: sheet }] = (await api.call(endpoints.getRecording, { id })).sheets;
  const page = (query) => api.call(endpoints.getSheet, { id, sheet, ...query });
  const derivedIn = async (query) => (await page(query)).rows.map(({ values }) => values.slice(5));
  expect((await page({})).derived).toEqual([
    { name: 'Device memory bandwidth', unit: 'B/s' },
    { name: 'L3 hit ratio', unit: '%' },
  ]);
  expect(await derivedIn({ sort: 5 })).toEqual([
    [8000, NaN],
    [4000, 75],
  ]);
  expect(await derivedIn({ by: 'kernel' })).toEqual([[7000, 75]]);
  expect((await api.call(endpoints.getSummary, { id })).derived).toMatchObject([
    { aggregate: 7000 },
    { aggregate: 75 },
  ]);
});

test('bad uploads leave nothing, and a bad file in the folder hides no other', async () => {
  const { api, add, folder } = setUp();
  const damaged = await makeAwkwardRecording();
  writeFileSync(damaged, readFileSync(damaged).subarray(0, 9000));
  await expect(add(damaged)).rejects.toThrow(/damaged/);
  await expect(add(damaged, 'large', 5 * 2 ** 30)).rejects.toMatchObject({ kind: 'limit' });
  expect(readdirSync(folder)).toEqual([]);

  writeFileSync(path.join(folder, 'bad.zescope'), 'not a database');
  writeFileSync(path.join(folder, '../outside.zescope'), readFileSync(await makeAwkwardRecording()));
  expect((await api.call(endpoints.listRecordings, {})).unreadable).toMatchObject([{ id: 'bad' }]);
  await expect(api.call(endpoints.getRecording, { id: '../outside' })).rejects.toMatchObject({ kind: 'not-found' });
});

test('a full library refuses more at once, and takes room from its trash', async () => {
  const file = await makeAwkwardRecording();
  const { size } = statSync(file);
  const { app, api, add, names } = setUp({ libraryBytes: 2.5 * size });
  const [first, second] = [await add(file, 'first', size), await add(file, 'second', size)];
  await expect(add(file, 'third', size)).rejects.toMatchObject({
    kind: 'limit',
    fix: expect.stringContaining('--library-size'),
  });

  for (const { id } of [first, second]) await api.call(endpoints.deleteRecording, { id });
  utimesSync(
    path.join(app.config.dataDir, `recordings/trash/${first.id}.zescope`),
    new Date(),
    new Date(Date.now() - 9000),
  );
  await add(file, 'third', size);
  await expect(api.call(endpoints.restoreRecording, { id: first.id })).rejects.toMatchObject({ kind: 'not-found' });
  await api.call(endpoints.restoreRecording, { id: second.id });
  expect(await names()).toHaveLength(2);
});

test('old runs go to the trash, unless someone has named, annotated, restored or uploaded them', async () => {
  const sample = path.join(packageRoot, 'examples/samples/h100-gemm.zescope');
  const { result, launch } = RecordingFile.use(sample, (recording) => recording.run()!);
  const run = { result: { ...result, tables: [] }, launch };
  const copy = path.join(temporaryFolder(), 'copy');
  await saveRun(copy, run, { prunable: true });
  const { app, api, add } = setUp({ libraryBytes: 4 * 2.5 * statSync(copy).size });
  await startRecordings(app);
  let startedMs = 0;
  const keep = () => keepRun(app, { launch, result: { ...run.result, startedMs: ++startedMs } }, OWNER);

  const uploaded = (await add(copy)).id;
  const [named, noted] = [await keep(), await keep()];
  await api.call(endpoints.renameRecording, { id: named, name: 'Baseline' });
  await api.call(endpoints.addNote, { id: noted, startNs: 0, endNs: 0, text: 'Odd' });
  const [restored, , third] = [await keep(), await keep(), await keep()];
  await api.call(endpoints.restoreRecording, { id: restored });
  const newest = await keep();
  const { recordings } = await api.call(endpoints.listRecordings, {});
  expect(new Set(recordings.filter(({ sample }) => !sample).map(({ id }) => id))).toEqual(
    new Set([uploaded, named, noted, restored, third, newest]),
  );

  // Its link was copied, its link is opened after it was pruned, and it was deleted on purpose.
  await api.call(endpoints.keepRecording, { id: third });
  const deleted = await keep();
  await api.call(endpoints.deleteRecording, { id: deleted });
  for (let newer = 0; newer < 2; newer++) await keep();
  const inTrash = async () => (await api.call(endpoints.listTrash, {})).recordings.map(({ id }) => id);
  expect(await inTrash()).toContain(newest);
  expect((await api.call(endpoints.getRecordedRun, { id: newest })).result.kernel).toBe(result.kernel);
  await expect(api.call(endpoints.getRecordedRun, { id: deleted })).rejects.toThrow(/is in the trash/);
  for (const id of [third, newest]) expect(app.get(library).info(id).prunable).toBeUndefined();
});

test('a past range of the live view is saved, and says that it is at full rate', async () => {
  const { app, api } = setUp();
  const live = app.get(liveTimeline);
  const baseNs = nowNs();
  const [endNs, durationNs] = [Float64Array.of(1000, 2000, 3000), Float64Array.of(1000, 1000, 1000)];
  app.get(feed).sink.declare(table);
  app.get(feed).sink.append({
    table: tableId(table),
    baseNs,
    endNs,
    durationNs,
    columns: [BigUint64Array.of(1n, 2n, 4n), Float32Array.of(1, 2, 3)],
  });

  const save = (from: number, to: number) =>
    api.call(endpoints.saveLiveRange, { startNs: live.place(baseNs) + from, endNs: live.place(baseNs) + to });
  const { id, resolutionNs } = await save(1500, 3500);
  expect(resolutionNs).toBe(0);
  expect((await api.call(endpoints.getSummary, { id })).series[0]).toMatchObject({
    name: 'Bytes',
    count: 2,
    aggregate: 6,
  });
  await expect(save(5000, 6000)).rejects.toThrow(/holds nothing/);
});

test('a recording holds just what the driver emitted, and can be read meanwhile', async () => {
  const simulator = testSimulator('arc');
  const { api } = setUp({ simulate: simulator.model, env: simulator.env });
  // Sampling starts before the file is made, and rows that arrive in between precede the recording.
  const calculate = 'zetMetricGroupCalculateMultipleMetricValuesExp';
  simulator.fault(calculate, { does: 'hang' });
  const { id } = await api.call(endpoints.startRecording, { events: ['ComputeBasic.GpuCoreClocks'], periodNs: 1e6 });
  simulator.fault(calculate, null);
  const clocks = async () =>
    (await api.call(endpoints.getSummary, { id })).series.filter(({ group }) => group === 'ComputeBasic');
  await expect.poll(async () => (await clocks())[0]?.count).toBeGreaterThan(50);
  await expect(api.call(endpoints.deleteRecording, { id })).rejects.toMatchObject({ kind: 'conflict' });

  expect(await api.call(endpoints.stopRecording, { id })).toMatchObject({
    state: 'complete',
    provenance: ['simulated'],
  });
  const emitted = simulator.read().totals.findLast(({ group }) => group === 'ComputeBasic')!;
  const sum = emitted.sums.GpuCoreClocks - (emitted.inGaps.GpuCoreClocks ?? 0n);
  expect(await clocks()).toMatchObject([{ name: 'GpuCoreClocks', aggregate: Number(sum) }]);
});
