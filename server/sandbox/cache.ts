import { createHash } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import type { Config } from '../app.ts';
import { OWNER, caller } from '../caller.ts';
import { sandboxLimits } from './limits.ts';
import { diskUse } from './watchdog.ts';

/** The caller's own compiler cache. A shared one would let a user read, or replace, another's kernels. */
export async function cacheFolder({ dataDir, env }: Config): Promise<string | undefined> {
  const { name } = caller.getStore() ?? OWNER;
  const folder =
    name === OWNER.name
      ? path.join(env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'zescope')
      : path.join(dataDir, 'caches', createHash('sha256').update(name.toLowerCase()).digest('hex').slice(0, 32));
  // With no cache, compiling is only slower.
  return mkdir(folder, { recursive: true, mode: 0o700 }).then(
    () => folder,
    () => undefined,
  );
}

export async function emptyIfFull(folder: string): Promise<void> {
  const { cacheFiles, cacheBytes } = sandboxLimits;
  const { files, bytes } = await diskUse(folder, cacheFiles);
  if (files > cacheFiles || bytes > cacheBytes) await rm(folder, { recursive: true, force: true }).catch(() => {});
}
