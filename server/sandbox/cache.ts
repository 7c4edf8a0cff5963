import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Config } from '../app.ts';
import { OWNER, caller } from '../caller.ts';

/** The caller's own compiler cache. A shared one would let a user read, or replace, another's kernels. */
export function cacheFolder({ dataDir, env }: Config): string | undefined {
  const { name } = caller.getStore() ?? OWNER;
  const folder =
    name === OWNER.name
      ? path.join(env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'zescope')
      : path.join(dataDir, 'caches', createHash('sha256').update(name.toLowerCase()).digest('hex').slice(0, 32));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  } catch {
    // With no cache, compiling is only slower.
    return undefined;
  }
}
