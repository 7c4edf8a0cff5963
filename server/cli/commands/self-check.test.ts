import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { programPath } from '../../system/paths.ts';
import { testSimulator } from '../../devices/simulator/testing/test-simulator.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { testEnv } from '../../testing/environment.ts';

const reportIn = (folder: string) => JSON.parse(readFileSync(path.join(folder, 'zescope-self-check.json'), 'utf8'));

test('Ctrl-C while the driver hangs keeps the rows so far, labelled as simulated', async () => {
  const simulator = testSimulator('arc');
  simulator.fault('zetMetricStreamerOpen', { does: 'hang' });
  const cwd = temporaryFolder();
  const env = { ...testEnv, ...simulator.env, ZESCOPE_DATA_DIR: temporaryFolder() };
  const child = spawn(process.execPath, [programPath('cli'), 'self-check'], { cwd, env });
  onTestFinished(() => void child.kill());
  let text = '';
  child.stdout.setEncoding('utf8').on('data', (part) => (text += part));
  const closed = once(child, 'close');

  await expect.poll(() => simulator.read().calls.zetMetricStreamerOpen).toBe(1);
  child.kill('SIGINT');
  await expect.poll(() => existsSync(path.join(cwd, 'zescope-self-check.json'))).toBe(true);
  simulator.fault('zetMetricStreamerOpen', null);

  expect((await closed)[0]).toBe(4);
  const { rows, interrupted } = reportIn(cwd);
  expect(interrupted).toBe(true);
  expect(rows[0]).toMatchObject({ id: 'report-columns', verdict: 'holds' });
  expect(rows.at(-1).missing.message).toBe('The check was interrupted.');
  expect(text).toContain('counters (simulated)');
  expect(text).toContain('Interrupted. Holds: 3. Differs: 0.');
  expect(text).toContain('says nothing of a real GPU');
});

test('a crash is a difference, and the command exits with 1', async () => {
  const simulator = testSimulator('arc');
  simulator.fault('zetMetricStreamerOpen', { does: 'crash' });
  const cwd = temporaryFolder();
  const { code, json } = await runCli(['self-check', '--only', 'counters', '--json', '-o', 'zescope-self-check.json'], {
    env: simulator.env,
    cwd,
  });
  expect(code).toBe(1);
  expect(json()).toEqual(reportIn(cwd));
  expect(json().rows.filter(({ verdict }) => verdict === 'differs')).toMatchObject([
    { id: 'streamer-works', observed: expect.stringContaining('SIGSEGV') },
  ]);
});

test('with no Intel GPU it says so, and writes nothing', async () => {
  const cwd = temporaryFolder();
  const { code, stderr } = await runCli(['self-check'], { env: testSimulator('arc', { noGpu: true }).env, cwd });
  expect([code, existsSync(path.join(cwd, 'zescope-self-check.json'))]).toEqual([3, false]);
  expect(stderr).toContain('The self-check needs an Intel GPU.');
});

test.each([
  [['--only', 'fans'], 'It must be among counters, sysman,'],
  [['-o', '/nowhere/report.json'], 'Cannot write'],
])('%s is refused before any work', async (args, message) => {
  const { code, stderr } = await runCli(['self-check', '--simulate', 'arc', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
