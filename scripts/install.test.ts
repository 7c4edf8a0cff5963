import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { root } from './setup/shell.js';
import { newStranger } from './testing/stranger.ts';

const outputOf = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout.trim();

async function tarballIn(home) {
  const printed = await outputOf(root, 'npm', 'pack', '--pack-destination', home);
  return path.join(home, printed.split('\n').at(-1));
}

/** Made from the working tree, so that it holds what is not committed yet. */
async function repositoryIn(home) {
  const repository = path.join(home, 'zescope');
  const files = await outputOf(root, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter((file) => file && existsSync(path.join(root, file))))
    cpSync(path.join(root, file), path.join(repository, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '--quiet', '--message', 'Everything']])
    await outputOf(repository, 'git', ...args);
  return `git+${pathToFileURL(repository)}`;
}

async function expectToServe(stranger, zescope, simulate) {
  const server = spawn(zescope, ['serve', ...simulate, '--port', '0', '--json'], {
    ...stranger.spawnOptions,
    cwd: '/',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), 'line'), exited]);
    const url = new URL(JSON.parse(line).url);
    const headers = { Authorization: `Bearer ${url.searchParams.get('token')}` };
    const get = (file) => fetch(new URL(file, url), { headers });
    const { devices } = await (await get('api/v1/devices')).json();
    expect(devices[0].simulated).toBe(simulate.length > 0);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await get('.')).text());
    expect((await get(script)).headers.get('content-type')).toContain('javascript');
  } finally {
    server.kill();
    await exited;
  }
}

/** The two packages hold the same native sources, so one of them compiles only what the CPU needs. */
const CPU_PARTS = {
  MAKEFLAGS: `ALL=${['clock', 'opencl', 'buffers'].map((part) => `../build/native/${part}.node`).join('\\ ')}`,
};

test.concurrent.for([
  { from: 'a tarball', sourceIn: tarballIn, simulate: ['--simulate', 'arc'] },
  { from: 'a git URL', sourceIn: repositoryIn, simulate: [], env: CPU_PARTS },
])(
  'an ordinary user installs it from $from, and uses it from any folder',
  { timeout: 900_000 },
  async ({ sourceIn, simulate, env }, { onTestFinished }) => {
    const stranger = newStranger(env);
    onTestFinished(() => rmSync(stranger.home, { recursive: true, force: true }));
    const source = await sourceIn(stranger.home);
    stranger.takeOwnership();
    await stranger.run(['npm', 'install', '--no-audit', source]);

    const zescope = path.join(stranger.project, 'node_modules/.bin/zescope');
    const run = JSON.parse(await stranger.run([zescope, 'run', 'example:imbalance', ...simulate, '--json'], '/'));
    // The example has a record for each of its 4096 / 16 work-groups.
    expect(run.threads).toMatchObject({ count: 256, invalid: 0 });
    expect(run.device.simulated).toBe(simulate.length > 0);

    const imports = `const { Client } = await import('zescope'); console.log(typeof Client)`;
    expect(await stranger.run(['node', '--input-type=module', '--eval', imports])).toBe('function\n');
    await expectToServe(stranger, zescope, simulate);
  },
);
