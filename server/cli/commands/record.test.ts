import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, existsSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startRecording, stopRecording } from '../../../shared/api/recordings.ts';
import { programPath } from '../../system/paths.ts';
import { summarizeFile } from '../../recordings/any-file.ts';
import { RecordingFile } from '../../recordings/file/recording-file.ts';
import { makeAwkwardRecording } from '../../recordings/testing/made.ts';
import { runCli, temporaryFolder } from '../../testing/app.ts';
import { testEnv } from '../../testing/environment.ts';
import { serve } from '../../testing/serve.ts';
import { checkOutputs } from '../files/outputs.ts';

const RECORD = ['record', '--simulate', 'arc', '-e', 'ComputeBasic'];
const newFile = () => path.join(temporaryFolder(), 'run.zescope');
const gpuTime = ({ series }) => series.find(({ name }) => name === 'GpuTime');

/** How many rows a reader sees now. */
function rowsIn(file: string) {
  if (!existsSync(file)) return 0;
  return RecordingFile.use(file, ({ timeline }) => {
    const series = timeline.index().series.find(({ name }) => name === 'GpuTime');
    return series ? timeline.statistics(series.id).count : 0;
  });
}

function startCli(args: string[], prefix: string[] = []) {
  const [command, ...rest] = [...prefix, process.execPath, programPath('cli'), ...args];
  const child = spawn(command, rest, {
    env: { ...testEnv, ZESCOPE_DATA_DIR: temporaryFolder(), TMPDIR: temporaryFolder() },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, stderr })) };
}

test('a wrapped program keeps its exit code, and its output stays out of the JSON', async () => {
  const file = newFile();
  const run = await runCli([...RECORD, '--json', '-o', file, '--', 'sh', '-c', 'echo hello --json; exit 7']);
  expect([run.code, run.stderr]).toEqual([7, 'hello --json\n']);
  expect(run.json()).toMatchObject({
    state: 'complete',
    exitCode: 7,
    devices: expect.arrayContaining([expect.objectContaining({ simulated: true })]),
  });
  expect(readdirSync(path.dirname(file))).toEqual(['run.zescope']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await runCli(['summary', file, '--json'])).json()).toEqual(run.json());
});

test('the recording that is replaced is kept, and its mode too', async () => {
  const file = await makeAwkwardRecording();
  chmodSync(file, 0o640);
  const before = readFileSync(file);
  expect((await runCli([...RECORD, '-o', file, '--', 'false'])).code).toBe(1);
  expect(readFileSync(`${file}.old`).equals(before)).toBe(true);
  expect([(await summarizeFile(file)).command, statSync(file).mode & 0o777]).toEqual([['false'], 0o640]);
});

test('no other command replaces a recording under way, and Ctrl-C keeps it', async () => {
  const file = newFile();
  const { child, ended } = startCli([...RECORD, '-o', file]);
  await expect.poll(() => rowsIn(file)).toBeGreaterThan(0);
  const others = [
    [...RECORD, '--duration', '1s'],
    ['recordings', 'get', 'sample-h100-gemm'],
  ];
  for (const { code, stderr } of await Promise.all(others.map((args) => runCli([...args, '-o', file])))) {
    expect([code, stderr]).toEqual([2, expect.stringContaining('Another zescope is recording')]);
  }
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
  expect(await summarizeFile(file)).toMatchObject({ state: 'complete', warnings: [] });
});

test('after kill -9 at any moment, the file is whole and has all that was ever seen in it', async () => {
  const killAfter = async (delayMs: number) => {
    const file = newFile();
    const { child, ended } = startCli([...RECORD, '--period', '100us', '-o', file]);
    await expect.poll(() => rowsIn(file)).toBeGreaterThan(0);
    const seen = rowsIn(file);
    await sleep(delayMs);
    child.kill('SIGKILL');
    await ended;

    const summary = await summarizeFile(file);
    expect(summary.warnings).toEqual([expect.stringContaining('never closed')]);
    expect(gpuTime(summary).count).toBeGreaterThanOrEqual(seen);
    const counts = summary.series
      .filter(({ group }) => group === 'ComputeBasic')
      .map(({ count, missing }) => count + missing);
    expect(new Set(counts).size).toBe(1);
    expect(() => checkOutputs({ '-o': file })).not.toThrow();
    const alone = newFile();
    copyFileSync(file, alone);
    expect(await summarizeFile(alone)).toEqual(summary);
    new Database(alone).exec('UPDATE chunks SET end_ns = end_ns + 1').close();
    await expect(summarizeFile(alone)).rejects.toThrow('its table "chunks" does not match its checksum');
  };
  await Promise.all(fc.sample(fc.noBias(fc.nat(750)), 5).map(killAfter));
});

test('a disk that takes no more stops the recording with a message, and keeps what it took', async () => {
  const file = newFile();
  // Node ignores SIGXFSZ, so past this size its writes fail as they do on a full disk.
  const limited = ['prlimit', `--fsize=${8 * 2 ** 20}`];
  const { code, stderr } = await startCli(
    ['record', '--simulate', 'arc', '-e', 'ComputeExtended', '--period', '10us', '-o', file],
    limited,
  ).ended;
  expect([code, stderr]).toEqual([3, expect.stringMatching(/Recording stopped: .* What was written before is kept/)]);
  expect((await summarizeFile(file)).state).not.toBe('complete');
});

test('a failed start says why, and leaves an earlier file be', async () => {
  const file = newFile();
  writeFileSync(file, 'precious');
  const runs = await Promise.all([
    runCli(['record', '--simulate', 'arc', '-e', 'NoSuchMetric', '-o', file]),
    runCli([...RECORD, '-o', file, '--', 'no-such-program']),
    runCli([...RECORD, '--duration', '5', '-o', file]),
  ]);
  expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual([
    [2, expect.stringContaining('NoSuchMetric')],
    [2, expect.stringContaining('no such program')],
    [2, expect.stringContaining('not a duration')],
  ]);
  expect(readFileSync(file, 'utf8')).toBe('precious');
});

test('with --server, the recording is in its library and in the file', async () => {
  const server = await serve(['--simulate', 'arc']);
  onTestFinished(() => server.stop());
  const remote = async (...args: string[]) => (await runCli([...args, '--json', '--server', server.url])).json();
  const file = newFile();
  const recorded = await remote('record', '-e', 'ComputeBasic', '--duration', '200ms', '--name', 'Remote', '-o', file);
  expect(gpuTime(recorded).count).toBeGreaterThan(0);
  const { id } = await remote('recordings', 'add', file);
  expect((await remote('recordings', 'list', 'remote')).recordings).toHaveLength(2);
  expect((await remote('summary', id)).series).toEqual(recorded.series);
});

test('a wrapped program does not get the token, and its own secrets are not stored', async () => {
  const env = { ZESCOPE_TOKEN: 'owner-words', SERVICE_KEY: 'from-a-variable' };
  const server = await serve(['--simulate', 'arc'], { env });
  onTestFinished(() => server.stop());
  const [cwd, file] = [temporaryFolder(), newFile()];
  const program = ['sh', '-c', 'echo "got [$ZESCOPE_TOKEN] $0 $1"', '--api-key=hunter2', env.SERVICE_KEY];
  const commands = [
    ['record', '--trace', '--server', new URL(server.url).origin, '-o', file],
    ['capture', '-o', 'launches'],
    ['stalls', '--simulate', 'max'],
  ];
  for (const run of await Promise.all(commands.map((args) => runCli([...args, '--', ...program], { env, cwd }))))
    expect(run.stdout, run.stderr).toContain('got [] --api-key=hunter2 from-a-variable');

  const { id, command } = await server.api.call(startRecording, { command: ['./train', '--token', 'hunter2'] });
  await server.api.call(stopRecording, { id });
  expect(command).toEqual(['./train', '--token', '***']);
  expect(RecordingFile.use(file, (recording) => recording.about()).command.slice(3)).toEqual(['--api-key=***', '***']);
  expect(readFileSync(file, 'latin1')).not.toMatch(/hunter2|from-a-variable/);
});
