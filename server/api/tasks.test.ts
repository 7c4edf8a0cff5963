import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { launchTable } from '../../shared/threads/testing/tables.ts';
import { taskRunner } from '../app/task-runner.ts';
import { analysisTask } from '../kernels/run/analysis-task.ts';
import { exportTask, summaryTask } from '../recordings/tasks.ts';
import { makeAwkwardRecording } from '../recordings/testing/made.ts';
import { temporaryFolder, testApp } from '../testing/app.ts';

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
  const work = vi.fn(analysisTask.work);
  const tasks = testApp({ mode }).app.get(taskRunner);
  const { threads, findings } = await tasks.compute({ ...analysisTask, work }, [table, {}, [table, table]]);
  expect(work).toHaveBeenCalledTimes(times);
  expect(threads).toMatchObject({ count: table.start.length, invalid: 0 });
  expect(findings[0]).toMatchObject({ kind: 'stragglers', groups: [77], confirmed: true });
});

// A file of under a megabyte can hold millions of values.
test('even the smallest file is exported by another process', async () => {
  const [file, target] = [await makeAwkwardRecording(), path.join(temporaryFolder(), 'out')];
  const work = vi.fn();
  await testApp({ mode: 'serve' })
    .app.get(taskRunner)
    .run({ ...exportTask, work }, { file, target, format: 'parquet' });
  expect(work).not.toHaveBeenCalled();
  expect(readFileSync(target, 'latin1')).toMatch(/^PAR1/);
});

test('a task that is cancelled or fails costs the next one nothing', async () => {
  const file = await makeAwkwardRecording();
  const tasks = testApp().app.get(taskRunner);
  const abort = new AbortController();
  const cancelled = tasks.run(summaryTask, { file }, abort);
  abort.abort(new Error('Enough.'));
  await expect(cancelled).rejects.toThrow('Enough.');
  await expect(tasks.run(summaryTask, { file: import.meta.filename })).rejects.toMatchObject({ kind: 'input' });
  for (const [endNs, count] of [
    [2500, 2],
    [3500, 3],
  ]) {
    expect((await tasks.run(summaryTask, { file, endNs })).series[0].count).toBe(count);
  }
});
