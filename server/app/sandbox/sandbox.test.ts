import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { followJob } from '../../../shared/api/jobs.ts';
import { runKernel } from '../../../shared/api/kernels.ts';
import { getSession } from '../../../shared/api/team.ts';
import { OWNER } from '../users.ts';
import { deviceRegistry } from '../../devices/registry.ts';
import { checkAnswer } from '../../kernels/process/runner-answers.ts';
import { launchOf, run } from '../../kernels/testing/launches.ts';
import { startRunner } from '../../kernels/process/runner-process.ts';
import { Workspace } from '../../kernels/process/workspace.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { sandboxLimits } from './limits.ts';
import { watchUse } from './watchdog.ts';

const OFF = { ZESCOPE_SANDBOX: 'off' };
const fill = launchOf('kernel void fill(global int* out) { out[0] = 7; }', { args: { out: '1' } });

function canary(folder = temporaryFolder()) {
  const file = path.join(folder, 'canary.h');
  writeFileSync(file, 'canary_contents');
  return file;
}

describe('in the sandbox', () => {
  /** A kernel that gives what open(2) returns for a file. */
  const opener = (file) => `
    constant char name[] = "${file}";
    kernel void probe(global long* out) {
      long result;
      __asm__ volatile("syscall" : "=a"(result) : "a"(2L), "D"((ulong)name), "S"(0L) : "rcx", "r11", "memory");
      out[0] = result;
    }`;

  test.runIf(process.arch === 'x64')('a kernel’s system call cannot open a file in the data folder', async () => {
    const opened = async (env) => {
      const { app, api } = testApp({ env });
      return (await run(api, launchOf(opener(canary(app.config.dataDir)), { args: { out: '1' } }))).buffers.out.sum;
    };
    expect(await opened(OFF)).toBeGreaterThan(0);
    expect(await opened({})).toBe(-2);
  });

  test('an #include cannot print a file of the server’s', async () => {
    const failure = await run(testApp().api, launchOf(`#include "${canary()}"\nkernel void k() {}`)).catch(
      (error) => error,
    );
    expect(failure.kind).toBe('input');
    expect(failure.message + JSON.stringify(failure.details)).not.toContain('canary_contents');
  });

  test('a process has no network, no variables of the server’s, and nowhere else to write', async () => {
    const listener = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(listener, 'listening');
    onTestFinished(() => void listener.close());
    const tryAll = (env) => {
      const outside = path.join(temporaryFolder(), 'written');
      const script = `echo "[$CANARY]"; touch ${outside}; exec 5<>/dev/tcp/127.0.0.1/${listener.address().port} && echo connected`;
      return Workspace.use(
        { app: testApp({ env: { ...env, CANARY: 'secret' } }).app, user: OWNER },
        async (workspace) => ({
          said: (await workspace.run(['bash', '-c', script])).stdout,
          wrote: existsSync(outside),
        }),
      );
    };
    expect(await tryAll(OFF)).toEqual({ said: '[secret]\nconnected\n', wrote: true });
    expect(await tryAll({})).toEqual({ said: '[]\n', wrote: false });
  });

  test('a link that a tool leaves is not followed', async () => {
    await Workspace.use({ app: testApp().app, user: OWNER }, async (workspace) => {
      await workspace.run(['ln', '-s', canary(), 'kernel.bin']);
      await expect(workspace.read('kernel.bin')).rejects.toThrow('ELOOP');
    });
  });

  test('each user has a compiler cache of their own', async () => {
    const { app } = testApp();
    for (const name of ['one', 'two', 'one']) await (await startRunner({ app, user: { name } }, { kind: 'cpu' })).end();
    expect(readdirSync(path.join(app.config.dataDir, 'caches'))).toHaveLength(2);
  });
});

test.each([
  ['for i in $(seq 30); do sleep 600 & done; wait', { tasks: 20 }, '20 processes and threads'],
  ['for i in 1 2 3; do head -c 1000000 /dev/urandom > $i; done; sleep 600', { diskBytes: 2 ** 21 }, '2 MiB of disk'],
  ['touch $(seq 30); sleep 600', { files: 20 }, '20 files'],
  ['(text=$(head -c 20000000 /dev/zero | tr "\\0" x); sleep 600; :); :', { memoryBytes: 2 ** 24 }, '16 MiB of memory'],
])('the watchdog names the limit that "%s" passes', async (script, limit, name) => {
  const cwd = temporaryFolder();
  const child = spawn('bash', ['-c', script], { cwd, detached: true, stdio: 'ignore' });
  onTestFinished(() => void process.kill(-child.pid, 'SIGKILL'));
  expect(await watchUse(child.pid, [cwd], once(child, 'exit'), { ...sandboxLimits, ...limit })).toBe(name);
});

test('a runner’s answer of the wrong shape fails the job', () => {
  expect(() => checkAnswer('launch', { startNs: 1n, durationNs: 'soon' })).toThrow('malformed answer');
  expect(checkAnswer('launch', { startNs: 1n, durationNs: 2, extra: 3 })).toEqual({ startNs: 1n, durationNs: 2 });
});

test.each([
  [{}, false],
  [{ allowUnsandboxed: true }, true],
])('with no sandbox, a server with %o takes kernels: %s', async (config, allowed) => {
  const { app, api } = testApp({ mode: 'serve', env: OFF, ...config });
  await app.get(deviceRegistry).list();
  expect((await api.call(getSession, {})).unsandboxed).toMatchObject({ allowed });
  const outcome = await followJob(api, await api.call(runKernel, { device: 'cpu', repeats: 1, launch: fill })).then(
    ({ buffers }) => buffers.out.sum,
    ({ kind }) => kind,
  );
  expect(outcome).toBe(allowed ? 7 : 'denied');
});
