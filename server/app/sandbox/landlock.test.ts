import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Workspace } from '../../kernels/process/workspace.ts';
import { launchOf, run } from '../../kernels/testing/launches.ts';
import { nativePath } from '../../system/paths.ts';
import { temporaryFolder, testApp } from '../../testing/app.ts';
import { OWNER } from '../users.ts';
import { sandbox } from './sandbox.ts';

const LANDLOCK = { ZESCOPE_SANDBOX: 'landlock' };
const shell = ['--read', '/', '--write', '/dev/null', '--', '/bin/sh', '-c'];
const lacksLandlock = /this kernel/.test(spawnSync(nativePath('zescope-sandbox'), [...shell, ':']).stderr.toString());

const runIn = (config, command) =>
  Workspace.use({ app: testApp(config).app, user: OWNER }, (workspace) => workspace.run(command));
const isAlive = (pid) => Boolean(statSync(`/proc/${pid}/exe`, { throwIfNoEntry: false }));

/** What Ubuntu 24.04's does. */
function withRefusedBubblewrap() {
  const folder = temporaryFolder();
  const script = '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';
  writeFileSync(path.join(folder, 'bwrap'), script, { mode: 0o755 });
  return { PATH: `${folder}:${process.env.PATH}` };
}

test('with neither sandbox, the reason for each is given', async () => {
  const { app } = testApp({ env: withRefusedBubblewrap() });
  vi.stubEnv('ZESCOPE_NATIVE_DIR', temporaryFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await app.get(sandbox)).problem.message).toMatch(/uid map.*Landlock was not built/);
});

describe.skipIf(lacksLandlock)('under Landlock', () => {
  test.each([
    ['the CPU', {}, 'cpu'],
    ['the simulated GPU', { simulate: 'arc' }, 0],
  ])('a server whose bubblewrap cannot start runs a kernel on %s', async (_, config, device) => {
    const { app, api } = testApp({ mode: 'serve', env: withRefusedBubblewrap(), ...config });
    expect(await app.get(sandbox)).toMatchObject({ name: 'Landlock' });
    const launch = launchOf('kernel void fill(global int* out) { out[0] = 7; }', { args: { out: '1' } });
    expect((await run(api, launch, { device, repeats: 1 })).buffers.out.sum).toBe(7);
  });

  test('a process cannot reach the user’s files, sockets or other processes', async () => {
    const tryAll = async (env) => {
      const folder = temporaryFolder();
      const [file, socket] = ['file', 'socket'].map((name) => path.join(folder, name));
      writeFileSync(file, 'contents', { mode: 0o600 });
      const listeners = [socket, `\0${socket}`, { port: 0, host: '127.0.0.1' }].map((address) =>
        createServer((connection) => connection.end()).listen(address),
      );
      const other = spawn('sleep', ['600']);
      onTestFinished(() => {
        other.kill();
        for (const listener of listeners) listener.close();
      });
      await Promise.all(listeners.map((listener) => once(listener, 'listening')));
      const script = `
        const [file, socket, port, pid] = process.argv.slice(1);
        const connect = (...address) => events.once(net.connect(...address), 'connect');
        const attempts = {
          read: () => fs.readFileSync(file),
          list: () => fs.readdirSync(path.dirname(file)),
          watch: () => fs.watch(path.dirname(file)).close(),
          symlink: () => (fs.symlinkSync(file, 'soft'), fs.readFileSync('soft')),
          link: () => fs.linkSync(file, 'hard'),
          create: () => fs.writeFileSync(file + '2', ''),
          truncate: () => fs.closeSync(fs.openSync(file, fs.constants.O_TRUNC)),
          chmod: () => (fs.chmodSync(file, 0o644), assert(fs.statSync(file).mode & 4)),
          remove: () => fs.unlinkSync(file),
          tcp: () => connect(Number(port), '127.0.0.1'),
          udp: () => events.once(dgram.createSocket('udp4').bind(0, '127.0.0.1'), 'listening'),
          unix: () => connect(socket),
          abstract: () => connect('\\0' + socket),
          commandLine: () => fs.readFileSync('/proc/' + pid + '/cmdline'),
          variables: () => fs.readFileSync('/proc/' + pid + '/environ'),
          renice: () => os.setPriority(Number(pid), 19),
          signal: () => process.kill(Number(pid), 0),
        };
        const worked = {};
        (async () => {
          for (const name in attempts) worked[name] = await (async () => attempts[name]())().then(() => true, () => false);
          console.log(JSON.stringify(worked));
          process.exit();
        })();`;
      const args = [file, socket, listeners[2].address().port, other.pid].map(String);
      return JSON.parse((await runIn({ env }, [process.execPath, '--eval', script, ...args])).stdout);
    };
    const namesOf = (worked, value) => Object.keys(worked).filter((name) => worked[name] === value);
    expect(namesOf(await tryAll({ ZESCOPE_SANDBOX: 'off' }), false)).toEqual([]);
    expect(namesOf(await tryAll(LANDLOCK), true)).toEqual([]);
  });

  test('even root has no capabilities', async () => {
    const script = 'while read name value; do [ $name = CapPrm: ] && echo $value; done < /proc/self/status';
    expect((await runIn({ env: LANDLOCK }, ['sh', '-c', script])).stdout).toBe('0000000000000000\n');
  });

  test('a data folder inside a folder in view stays closed, as does what a link there points to', async () => {
    const [lib, outside] = [temporaryFolder(), path.join(temporaryFolder(), 'outside')];
    const dataDir = path.join(lib, 'var/data');
    mkdirSync(dataDir, { recursive: true });
    const files = [path.join(lib, 'var/shown'), path.join(dataDir, 'token'), outside];
    for (const file of files) writeFileSync(file, path.basename(file));
    symlinkSync(outside, path.join(lib, 'link'));
    const { stdout } = await runIn({ dataDir, env: { ...LANDLOCK, LD_LIBRARY_PATH: lib } }, ['cat', ...files]);
    expect(stdout).toBe('shown');
  });

  test('nothing outlives the command, or leaves its process group', async () => {
    const script = 'setsid true || echo refused; (sleep 600 >/dev/null 2>&1 & echo $!); exit 3';
    const { code, stdout } = await runIn({ env: LANDLOCK }, ['sh', '-c', script]);
    const [setsid, orphan] = stdout.split('\n');
    expect([code, setsid, isAlive(Number(orphan))]).toEqual([3, 'refused', false]);
  });

  test('nothing outlives a server that is killed', async () => {
    const command = [nativePath('zescope-sandbox'), ...shell, 'sleep 600 & echo $!; wait'];
    const server = spawn('sh', ['-c', '"$@"; :', 'sh', ...command]);
    const pid = Number(String(await once(server.stdout, 'data')));
    expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toMatch(/Seccomp:\s+2/);
    server.kill('SIGKILL');
    await expect.poll(() => isAlive(pid)).toBe(false);
  });
});
