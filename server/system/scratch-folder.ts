import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { attempt } from '../../shared/base/errors.ts';

/** A process that was just killed may still be writing there. */
const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

const inUse = new Set<string>();

// A second Ctrl-C, or an uncaught error, ends the process without unwinding its work.
process.on('exit', () => inUse.forEach((folder) => attempt(() => rmSync(folder, REMOVAL))));

/** A private folder, which goes with this process at the latest. Its path holds no link. */
export function makeScratchFolder(purpose: string, parent = os.tmpdir()): string {
  const folder = realpathSync(mkdtempSync(path.join(parent, `zescope-${purpose}-`)));
  inUse.add(folder);
  return folder;
}

export async function removeScratchFolder(folder: string): Promise<void> {
  await rm(folder, REMOVAL);
  inUse.delete(folder);
}

export async function withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = makeScratchFolder('files');
  try {
    return await work(folder);
  } finally {
    await removeScratchFolder(folder);
  }
}
