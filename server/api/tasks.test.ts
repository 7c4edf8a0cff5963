import { expect, test, vi } from 'vitest';
import { getRecordedRun } from '../../shared/api/recordings.ts';
import { analyseThreads } from '../../shared/threads/summary.ts';
import { launchTable } from '../../shared/threads/testing/tables.ts';
import { testApp } from '../testing/app.ts';
import { RecordingFile } from '../recordings/file/recording-file.ts';
import { saveRun } from '../recordings/kernel-runs.ts';
import { library } from '../recordings/library.ts';
import { taskRunner } from '../app/background-tasks.ts';

const cycles = (group) => (group === 77 ? 9e6 : 1e5);
const small = launchTable({ groups: 100, cores: 4, cycles });
/** At 40 bytes a record, three of these pass 16 MiB. */
const large = launchTable({ groups: 150_000, cores: 4, cycles });

test.for([
  ['serve', 'large', 0],
  ['serve', 'small', 1],
  ['command', 'large', 1],
])('in the mode %s, %s tables are analysed %i times in the same process', async ([mode, size, times]) => {
  const table = { small, large }[size];
  const here = vi.fn(analyseThreads);
  const tasks = testApp({ mode }).app.get(taskRunner);
  const { threads, findings } = await tasks.offload('analyseThreads', here, [table, {}, [table, table]]);
  expect(here).toHaveBeenCalledTimes(times);
  expect(threads).toMatchObject({ count: table.start.length, invalid: 0 });
  expect(findings[0]).toMatchObject({ kind: 'stragglers', groups: [77], confirmed: true });
});

test('a server has a large run saved by another process', async () => {
  const { app, api } = testApp({ mode: 'serve' });
  const { result, launch } = await api.call(getRecordedRun, { id: 'sample-h100-gemm' });
  const { file } = app.get(library).reserve();
  const run = { result: { ...result, tables: [large, large, large] }, launch };
  const here = vi.fn(saveRun);
  await app.get(taskRunner).offload('saveRun', here, [file, run, { owner: 'ada' }]);

  expect(here).not.toHaveBeenCalled();
  RecordingFile.use(file, (recording) => {
    expect(recording.about().owner).toBe('ada');
    expect(recording.threadTables().map(({ end }) => end.at(-1))).toEqual(Array(3).fill(large.end.at(-1)));
  });
});
