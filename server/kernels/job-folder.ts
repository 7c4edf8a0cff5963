import { mkdtemp, realpath, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { App } from '../app.ts';

export async function makeJobFolder(): Promise<string> {
  return realpath(await mkdtemp(path.join(os.tmpdir(), 'zescope-job-')));
}

export function removeJobFolder({ log }: App, folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch((err: unknown) =>
    log.warn({ err }, 'A job left files behind'),
  );
}
