import { expect, test } from 'vitest';
import { getRecordedRun, getRecordedThreads, getRecording, getThreadOverview } from '../../shared/api/recordings.ts';
import { launchTable } from '../../shared/threads/testing/tables.ts';
import { testApp } from '../testing/app.ts';
import { saveRun } from './kernel-runs.ts';
import { library } from './library.ts';

const SAMPLE = { id: 'sample-h100-gemm' };

test('a run’s tables are kept apart from it, and come back in their order', async () => {
  const { app, api } = testApp();
  const { result, launch } = await api.call(getRecordedRun, SAMPLE);
  const tables = [3, 2, 4].map((groups) => launchTable({ groups, cores: 2 }));
  const { id, file } = app.get(library).reserve();
  await saveRun(file, { result: { ...result, tables }, launch });

  const { context, findings } = result;
  expect((await api.call(getRecordedRun, { id })).result.tables).toEqual(tables);
  expect(await api.call(getRecordedThreads, { id })).toEqual({ table: tables[0], context, findings });
  expect(await api.call(getThreadOverview, { id })).toEqual({ overview: null });
});

test('a large table is saved with an overview, which has its run’s findings but not their work-groups', async () => {
  const { app, api } = testApp();
  const { result, launch } = await api.call(getRecordedRun, SAMPLE);
  const tables = [launchTable({ groups: 30_000, cores: 4, slots: 2 })];
  const { id, file } = app.get(library).reserve();
  await saveRun(file, { result: { ...result, tables }, launch });

  const { headline, findings, sketch } = (await api.call(getThreadOverview, { id })).overview;
  expect(headline).toMatchObject({ count: 30_000, invalid: 0, laneCount: 8, occupancy: { peak: 8 } });
  expect(findings).toMatchObject([{ kind: 'stragglers', message: result.findings[0].message, groups: [] }]);
  expect(sketch.running[500]).toBeCloseTo(8);
  expect(sketch.opacities).toHaveLength(8 * sketch.running.length);
  expect(await api.call(getRecording, { id })).toMatchObject({
    hasThreads: true,
    provenance: ['measured', 'modelled'],
  });
});
