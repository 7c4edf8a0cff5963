// The OpenCL layer, on PoCL.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli, temporaryFolder } from '../testing/app.ts';
import { testEnv } from '../testing/environment.ts';
import { openClProgram, ownTimesIn, spansOnHostClock } from './testing/opencl-program.ts';
import { tracedProgram } from './testing/program.ts';

async function trace(program: string[], flags: string[] = []) {
  const cwd = temporaryFolder();
  const file = path.join(cwd, 'run.zescope');
  const run = await runCli(['record', '--trace', '--no-counters', '--json', '-o', file, ...flags, '--', ...program], {
    cwd,
  });
  expect(run.stdout, run.stderr).not.toBe('');
  return { ...run, summary: run.json(), ...spansOnHostClock(file) };
}

const callsByName = (totals) => Object.fromEntries(totals.map(({ name, calls }) => [name, calls]));

test('each command has its own event’s duration, lies where the host saw it, and is linked to its call', async () => {
  const { code, stderr, summary, work, host } = await trace(openClProgram('cpu', 'commands', 'commands'));
  expect([code, summary.warnings], stderr).toEqual([0, []]);
  const callOf = ({ correlation }) => host.find((call) => call.correlation === correlation);
  expect(work.slice(0, 9).map((span) => [callOf(span).name, callOf(span).role, span.name, span.details.bytes])).toEqual(
    [
      ['clEnqueueWriteBuffer', 'launch', 'Copy host to device', 4096],
      ['clEnqueueNDRangeKernel', 'launch', 'multiply', undefined],
      ['clEnqueueNDRangeKernel', 'launch', 'multiply', undefined],
      ['clEnqueueFillBuffer', 'launch', 'Fill memory', 8192],
      ['clEnqueueCopyBuffer', 'launch', 'Copy device to device', 4096],
      ['clEnqueueMapBuffer', 'wait', 'Map memory', 4096],
      ['clEnqueueReadBuffer', 'wait', 'Copy device to host', 512],
      ['clEnqueueUnmapMemObject', 'launch', 'Unmap memory', undefined],
      ['clEnqueueReadBufferRect', 'wait', 'Copy device to host', 128],
    ],
  );
  expect([0, 6, 8].map((at) => work[at].details.memory)).toEqual(['pageable', 'pinned', 'pageable']);
  expect([1, 2].map((at) => [work[at].details.global, work[at].details.local])).toEqual([
    ['1024 × 1 × 1', '32 × 1 × 1'],
    ['1024 × 1 × 1', undefined],
  ]);
  const own = ownTimesIn(stderr);
  expect(work.map(({ startNs, endNs }) => endNs - startNs)).toEqual(own.map(({ startNs, endNs }) => endNs - startNs));
  expect(work.filter(({ startNs, endNs }, at) => startNs < own[at].beforeNs || endNs > own[at].afterNs)).toEqual([]);
  expect(host.find(({ name }) => name === 'clBuildProgram').role).toBe('compile');
  // Each time it makes and frees two buffers, and a third that is the host's.
  expect(summary.series.filter(({ name }) => name === 'allocated')).toMatchObject([{ device: 'cpu', max: 12_288 }]);
});

test('the program sees its queues and events as it does untraced, and its threads lose no launch', async () => {
  const [program, ...scenes] = openClProgram('cpu', 'observed', '200', 'threads');
  const alone = execFileSync(program, scenes, { env: testEnv, encoding: 'utf8' });
  expect(alone).toMatch(/^start -7\nresult 1$/m);
  const { code, stderr, summary } = await trace([program, ...scenes]);
  expect([code, stderr]).toEqual([0, alone]);
  expect(callsByName(summary.kernels)).toEqual({ multiply: 801, 'Copy device to host': 5 });
});

test('a crash loses nothing that the program saw end, also behind a launch that never starts', async () => {
  const { code, summary } = await trace(openClProgram('cpu', '30', 'crash'), ['--kernel', 'multi']);
  expect(code).toBe(128 + 9);
  expect(summary.trace).toMatchObject({ launches: 30, untimed: 1 });
});

test('a job that uses both APIs has each launch once, though the simulated GPU runs its kernels on OpenCL', async () => {
  const both = [tracedProgram(temporaryFolder()).linked('synchronous'), openClProgram('cpu', '2', 'threads')];
  const script = both.map((words) => words.map((word) => `'${word}'`).join(' ')).join(' && ');
  const { summary, work } = await trace(['sh', '-c', script], ['--simulate', 'arc']);
  expect(summary.trace).toMatchObject({ processes: 2, untimed: 0 });
  const onCpu = work.filter(({ device }) => device === 'cpu');
  expect(onCpu).toHaveLength(4 * 3);
  expect(callsByName(summary.kernels)).toEqual({
    'void scale<float>(float*)': 1,
    multiply: 8,
    'Copy device to host': 4,
  });
});
