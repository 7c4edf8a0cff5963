import { hash } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Config } from '../app.ts';
import { OWNER } from '../users.ts';
import { sandboxLimits } from './limits.ts';
import { diskUse } from './watchdog.ts';

function folderOf({ dataDir, env }: Config, user: string): string {
  if (user === OWNER.name) return path.join(env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'zescope');
  return path.join(dataDir, 'caches', hash('sha256', user).slice(0, 32));
}

/** A cache that cannot be removed costs only disk. */
const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true }).catch(() => {});

/** By folder, while it is being measured or emptied. */
const tidying = new Map<string, Promise<void>>();

/** A user's own compiler cache. A shared one would let a user read, or replace, another's kernels. */
export async function cacheFolder(config: Config, user: string): Promise<string | undefined> {
  const folder = folderOf(config, user);
  await tidying.get(folder);
  // With no cache, compiling is only slower.
  return mkdir(folder, { recursive: true, mode: 0o700 }).then(
    () => folder,
    () => undefined,
  );
}

/** Walking a cache can take longer than a small job, so the next job waits for it, and not the one that has ended. */
export function tidyCache(folder: string): void {
  if (tidying.has(folder)) return;
  const done = emptyIfFull(folder).finally(() => tidying.delete(folder));
  tidying.set(folder, done);
}

async function emptyIfFull(folder: string): Promise<void> {
  const { cacheFiles, cacheBytes } = sandboxLimits;
  const { files, bytes } = await diskUse(folder, cacheFiles);
  if (files > cacheFiles || bytes > cacheBytes) await remove(folder);
}

/** So that whoever is given that name later does not inherit it. */
export function removeCache(config: Config, user: string): Promise<void> {
  return remove(folderOf(config, user));
}
