import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { RemoteApi } from '../client/remote-api.ts';
import { programPath } from '../system/paths.ts';
import { testEnv } from './environment.ts';

/** Waits for a `serve --json` to say where it listens. */
export async function whenServing(
  child: ChildProcessWithoutNullStreams,
  kill: (signal: NodeJS.Signals) => void = (signal) => child.kill(signal),
) {
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(createInterface(child.stdout), 'line'), exited]);
  // One that listens on every address names its machine, whose name need not resolve.
  const url: string | undefined =
    typeof line === 'string' ? JSON.parse(line).url.replace(`//${os.hostname()}:`, '//127.0.0.1:') : undefined;
  if (!url) throw new Error(`The server did not start: ${line}\n${log}`);

  return {
    /** With the token in it. */
    url,
    origin: new URL(url).origin,
    token: new URL(url).searchParams.get('token')!,
    api: new RemoteApi(url),
    log: () => log,
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      kill(signal);
      await exited;
    },
  };
}

/** Starts the built server on a free port. The caller stops it. */
export async function serve(args: string[] = [], options: { env?: NodeJS.ProcessEnv; dataDir?: string } = {}) {
  const dataDir = options.dataDir ?? mkdtempSync(path.join(os.tmpdir(), 'zescope-test-'));
  const child = spawn(
    process.execPath,
    [programPath('cli'), 'serve', '--port', '0', '--json', '--data-dir', dataDir, ...args],
    { env: { ...testEnv, ...options.env } },
  );
  const server = await whenServing(child);
  return {
    ...server,
    dataDir,
    pid: child.pid!,
    async stop(signal?: NodeJS.Signals) {
      await server.stop(signal);
      if (!options.dataDir) rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof serve>>;
