import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listRules } from '../../shared/api/alerts.ts';
import { getRecording, startRecording, stopRecording } from '../../shared/api/recordings.ts';
import { startWebhook } from '../alerts/testing/listener.ts';
import { packageRoot, programPath } from '../system/paths.ts';
import { runCli, temporaryFolder } from '../testing/app.ts';
import { testEnv } from '../testing/environment.ts';
import { serve } from '../testing/serve.ts';

const SAMPLE = path.join(packageRoot, 'examples/samples/h100-gemm.zescope');

async function started(dataDir, args = [], env = {}) {
  const server = await serve(args, { dataDir, env });
  onTestFinished(() => server.stop());
  return server;
}
const commandsOn =
  (dataDir) =>
  (line: string, ...more: string[]) =>
    runCli([...line.split(' '), ...more], { env: { ZESCOPE_DATA_DIR: dataDir } });

test('a second server is refused and told of the first, whose lock does not outlive it', async () => {
  const dataDir = temporaryFolder();
  const zescope = commandsOn(dataDir);
  const first = await started(dataDir);
  const second = await zescope('serve --port 0');
  expect([second.code, second.stdout]).toEqual([3, '']);
  expect(second.stderr).toMatch(new RegExp(`Another server.*process ${first.pid} .*${first.origin}/`));
  expect(readFileSync(path.join(dataDir, 'url'), 'utf8')).toBe(`${first.origin}/\n`);

  await first.stop('SIGKILL');
  expect((await zescope('recordings list')).code).toBe(0);
  expect((await zescope('devices --server local')).stderr).toContain('No server is running on the data folder');
  await started(dataDir);
  expect((await zescope('devices --server local')).code).toBe(0);
});

test('commands work through the folder’s server, so a live recording is neither misnamed nor removed', async () => {
  const dataDir = temporaryFolder();
  const zescope = commandsOn(dataDir);
  const { api } = await started(dataDir, ['--simulate', 'arc'], { ZESCOPE_TOKEN: 'kept off the disk' });
  const { id } = await api.call(startRecording, {});
  const [listed, removed, added, leases] = await Promise.all([
    zescope('recordings --json'),
    zescope(`recordings remove ${id}`),
    zescope('recordings --json add', SAMPLE),
    zescope('leases'),
    zescope('alerts add throttling --name Slowed'),
  ]);
  expect(listed.json().recordings.find((each) => each.id === id).state).toBe('recording');
  expect([removed.code, removed.stderr]).toEqual([3, expect.stringContaining('still being written')]);
  expect((await api.call(stopRecording, { id })).state).toBe('complete');
  expect((await api.call(getRecording, added.json())).name).toContain('GEMM');
  expect((await api.call(listRules, {})).rules.map(({ name }) => name)).toContain('Slowed');
  expect(leases.code).toBe(0);
  expect(readFileSync(path.join(dataDir, 'server.json'), 'utf8')).not.toContain('kept off the disk');
});

test('a command does not take another machine’s server for its own', async () => {
  const dataDir = temporaryFolder();
  await started(dataDir);
  const file = path.join(dataDir, 'server.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), machine: 'node-7' }));
  const { code, stderr } = await commandsOn(dataDir)('recordings');
  expect([code, stderr]).toEqual([3, expect.stringContaining('in use by a server on node-7')]);
});

test('nothing in the folder is open to others, not even what an earlier release left so', async () => {
  const usual = process.umask(0o022);
  onTestFinished(() => void process.umask(usual));
  const dataDir = temporaryFolder();
  chmodSync(dataDir, 0o755);
  for (const name of ['history.sqlite', 'url']) writeFileSync(path.join(dataDir, name), '');
  mkdirSync(path.join(dataDir, 'simulator'));
  await commandsOn(dataDir)('recordings add', SAMPLE);
  const { api } = await started(dataDir, ['--simulate', 'arc']);
  await api.call(stopRecording, await api.call(startRecording, {}));

  const names = readdirSync(dataDir, { recursive: true, encoding: 'utf8' });
  expect(names.filter((name) => name.endsWith('.zescope'))).toHaveLength(2);
  expect(names.filter((name) => statSync(path.join(dataDir, name)).mode & 0o077)).toEqual([]);
});

test('the token reaches neither a log nor `ps`', async () => {
  const hook = await startWebhook();
  onTestFinished(hook.close);
  const dataDir = temporaryFolder();
  const args = ['serve', '--port', '0', '--data-dir', dataDir, '--simulate', 'arc', '--webhook', hook.url];
  const child = spawn(process.execPath, [programPath('cli'), ...args], { env: testEnv });
  const exited = once(child, 'close');
  onTestFinished(() => (child.kill(), exited).then(() => {}));
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
  await expect.poll(() => log).toContain(`Sign in with the token in ${dataDir}/token\n`);
  const token = readFileSync(path.join(dataDir, 'token'), 'utf8').trim();
  expect(log).not.toContain(token);
  expect(readFileSync(`/proc/${child.pid}/cmdline`, 'utf8')).toMatch(/^zescope serve\0*$/);

  const url = `${/zescope is at (\S+)/.exec(log)[1]}?token=${token}`;
  const output = path.join(temporaryFolder(), 'run.zescope');
  const parent = await runCli([
    'record',
    '--server',
    url,
    '-e',
    'overview',
    '-o',
    output,
    '--',
    'sh',
    '-c',
    'cat /proc/$PPID/cmdline',
  ]);
  expect(parent.stdout).toMatch(/^zescope record\0/);
  expect(parent.stdout).not.toContain(token);
});
