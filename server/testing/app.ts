import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import pino from 'pino';
import { onTestFinished } from 'vitest';
import type { Config } from '../app/app.ts';
import { createApp } from '../drivers/table.ts';
import { LocalApi } from '../api/local-api.ts';
import { programPath } from '../system/paths.ts';
import { testEnv } from './environment.ts';

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'zescope-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** An app in this process that closes when the test ends. `env` adds to the tests' environment. */
export function testApp({ env, ...config }: Partial<Config> = {}) {
  const log = pino({ level: process.env.ZESCOPE_LOG ?? 'silent' });
  const app = createApp({ mode: 'command', dataDir: temporaryFolder(), ...config, env: { ...testEnv, ...env } }, log);
  onTestFinished(() => app.close());
  return { app, api: new LocalApi(app) };
}

/** Runs the built CLI to its end. */
export async function runCli(args: string[], { env, cwd }: { env?: NodeJS.ProcessEnv; cwd?: string } = {}) {
  const child = spawn(process.execPath, [programPath('cli'), ...args], {
    env: { ...testEnv, ZESCOPE_DATA_DIR: temporaryFolder(), ...env },
    cwd,
  });
  onTestFinished(() => void child.kill());
  let stdout = '';
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (stderr += text));
  const [code] = await once(child, 'close');
  return { code, stdout, stderr, json: () => JSON.parse(stdout) };
}
