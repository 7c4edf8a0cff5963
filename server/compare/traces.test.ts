import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { traceTables } from '../../shared/compare/text.ts';
import { importFile } from '../recordings/any-file.ts';
import { temporaryFolder } from '../testing/app.ts';
import { compareRecordingFiles } from './recordings.ts';

/** Each step loads for a while, and then runs a kernel of 1,000 µs. */
async function traced(steps: number, loadUs: number) {
  const event = (cat, name, ts, dur, args = {}) => ({
    ph: 'X',
    cat,
    name,
    pid: cat === 'kernel' ? 0 : 7,
    tid: 1,
    ts,
    dur,
    args,
  });
  const traceEvents = Array.from({ length: steps }, (_, step) => {
    const at = step * (loadUs + 1000);
    return [
      event('user_annotation', `ProfilerStep#${step}`, at, loadUs + 10),
      event('user_annotation', 'load', at, loadUs),
      event('cuda_runtime', 'cudaLaunchKernel', at + loadUs, 5, { correlation: step + 1 }),
      event('kernel', 'gemm', at + loadUs, 1000, { correlation: step + 1 }),
    ];
  }).flat();
  const [source, file] = ['json', 'zescope'].map((name) => path.join(temporaryFolder(), name));
  writeFileSync(source, JSON.stringify({ traceEvents }));
  await importFile(source, file, { name: '', owner: '' });
  return file;
}

test('a slower loader shows as idle time, and fails the gate on steps but not that on kernels', async () => {
  const [base, slower] = [await traced(8, 2000), await traced(10, 5000)];
  expect(compareRecordingFiles(base, slower, 0.02)).toMatchObject({
    verdict: 'pass',
    warnings: expect.arrayContaining([expect.stringContaining('--gate steps')]),
  });
  const comparison = compareRecordingFiles(base, slower, 0.02, 'steps');
  expect(comparison).toMatchObject({ verdict: 'regression', trace: { idleIn: [{ name: 'load' }] } });
  expect(traceTables(comparison)[0].rows).toEqual([
    ['In all', '3 ms', '6 ms', '+3 ms'],
    ['Idle', '2 ms', '5 ms', '+3 ms'],
    ['Compute', '1 ms', '1 ms', '0 ns'],
  ]);
  expect(compareRecordingFiles(slower, base, 0.02, 'steps').verdict).toBe('pass');
});

test.each([
  [2, 'inconclusive'],
  [3, 'regression'],
])('%i steps that take twice as long are %s', async (steps, verdict) => {
  expect(compareRecordingFiles(await traced(steps, 2000), await traced(steps, 5000), 0.02, 'steps').verdict).toBe(
    verdict,
  );
});
