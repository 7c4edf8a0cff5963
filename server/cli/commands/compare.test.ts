// A CI engineer's day. Real times are noisy, so the slowdowns and thresholds here are wide; gate.test.ts has the fine ones.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { testEnv } from '../../testing/environment.ts';
import { tracedProgram } from '../../tracing/testing/program.ts';

const SOURCE = `__kernel void converge(__global float *out, float rate, volatile int steps) {
  float x = get_global_id(0);
  for (int i = 0; steps < 0 || i < steps; i++) out[get_global_id(0)] = x = x * rate + 1.0f;
}`;

function project(change: object, base = { steps: 200 }) {
  const folder = temporaryFolder();
  const launch = (args: object) =>
    JSON.stringify({ source: 'converge.cl', global: 16, local: 16, args: { out: '16', rate: 0.5, ...base, ...args } });
  const files = { 'converge.cl': SOURCE, 'base.json': launch({}), 'new.json': launch(change) };
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
  const reports = ['--markdown', 'gate.md', '--junit', 'gate.xml'];
  return {
    run: (args: string[], env?) => runCli(args, { cwd: folder, env }),
    gate: (args: string[], env?) =>
      runCli(['compare', 'base.json', 'new.json', '--json', ...reports, ...args], { cwd: folder, env }),
    read: (name: string) => readFileSync(path.join(folder, name), 'utf8'),
  };
}

const CPU = ['--device', 'cpu'];

test('a slowdown fails the job, with its interval', async () => {
  const { gate, read } = project({ steps: 500_000 });
  const run = await gate(CPU);
  expect([run.code, run.json()]).toMatchObject([1, { verdict: 'regression', outputs: { verdict: 'identical' } }]);
  expect(run.json().kernels[0].change.interval[0]).toBeGreaterThan(0.02);
  expect(read('gate.md')).toMatch(/compare: regression[^]*\| converge \|.* % to \+/);
  expect(read('gate.xml')).toContain('failures="1"');
});

test('unchanged code passes', async () => {
  const { gate, read } = project({});
  const run = await gate([...CPU, '--threshold', '100%']);
  expect([run.code, run.json().verdict]).toEqual([0, 'pass']);
  expect(read('gate.xml')).toContain('failures="0" errors="0" skipped="0"');
});

test('other outputs fail the job before anything is timed', async () => {
  const run = await project({ rate: 0.25 }).gate(CPU);
  expect([run.code, run.json()]).toMatchObject([
    1,
    { verdict: 'regression', kernels: [], outputs: { buffers: ['out'] } },
  ]);
});

test('a throttled device is inconclusive after a bounded number of attempts', async () => {
  const simulator = testSimulator('arc');
  simulator.throttle({ reasons: ['thermal'], durationMs: 3_600_000 });
  const run = await project({}).gate(['--simulate', 'arc', '--retries', '1', '--time-budget', '1ms'], simulator.env);
  expect([run.code, run.json()]).toMatchObject([
    4,
    { verdict: 'inconclusive', reason: expect.stringContaining('throttled') },
  ]);
  expect(run.json().attempts).toHaveLength(2);
});

test('a GPU that another program computes on is inconclusive, and the program is named', async () => {
  const simulator = testSimulator('arc');
  const [program, ...args] = tracedProgram(temporaryFolder()).opening('await-input');
  const other = spawn(program, args, { env: { ...testEnv, ...simulator.env } });
  onTestFinished(() => void other.kill());
  await once(other.stdout, 'data');
  const run = await project({}).gate(['--simulate', 'arc', '--retries', '0', '--time-budget', '1ms'], simulator.env);
  expect([run.code, run.json().reason]).toEqual([
    4,
    `No verdict in 1 attempt: the GPU was shared with traced-program (pid ${other.pid}).`,
  ]);
});

test('a kernel that hangs ends at its deadline', async () => {
  const { gate, read } = project({ steps: -1 });
  const run = await gate([...CPU, '--timeout', '1s']);
  expect([run.code, run.json().error.message]).toEqual([3, expect.stringContaining('deadline of 1 s')]);
  expect(read('gate.xml')).toContain('errors="1"');
});

test('of two files, the one that cannot be read is named', async () => {
  const cwd = temporaryFolder();
  writeFileSync(path.join(cwd, 'empty.csv'), '');
  const { code, stderr } = await runCli(['compare', 'sample-h100-gemm', 'empty.csv'], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^zescope: empty.csv: The file is empty/)]);
});

test('two kept runs are compared, but not a run and a launch', async () => {
  const { run } = project({ steps: 2_000_000 });
  await Promise.all(
    ['base', 'new'].map((name) => run(['run', `${name}.json`, ...CPU, '--repeats', '9', '-o', `${name}.zescope`])),
  );
  const [slower, same, mixed] = await Promise.all(
    ['new.zescope', 'base.zescope', 'new.json'].map((other) => run(['compare', 'base.zescope', other, '--json'])),
  );
  expect(slower.json()).toMatchObject({
    method: 'recordings',
    kernels: [{ base: { count: 9 } }],
    threadCycles: { base: { count: 1 } },
  });
  expect(slower.json().verdict).not.toBe('pass');
  expect([same.code, mixed.code]).toEqual([0, 2]);
});
