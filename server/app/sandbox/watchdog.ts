// The kernel's own limits are for one process or one file, and spare root. These are for a job as a whole.
import { lstat, readFile, readdir } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatBytes, formatCount } from '../../../shared/base/units.ts';
import { sandboxLimits } from './limits.ts';

const INTERVAL_MS = 500;

type Limits = Pick<typeof sandboxLimits, 'memoryBytes' | 'tasks' | 'diskBytes' | 'files'>;

const text = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Of a process and its descendants. It stops counting once there are too many. */
async function processUse(pid: number, { tasks: maxTasks }: Limits): Promise<{ tasks: number; bytes: number }> {
  const use = { tasks: 0, bytes: 0 };
  for (const waiting = [String(pid)]; waiting.length > 0 && use.tasks <= maxTasks;) {
    const folder = `/proc/${waiting.pop()}`;
    const threads = await namesIn(`${folder}/task`);
    use.tasks += threads.length;
    for (const [, kibibytes] of (await text(`${folder}/status`)).matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm))
      use.bytes += 1024 * Number(kibibytes);
    const children = await Promise.all(threads.map((thread) => text(`${folder}/task/${thread}/children`)));
    waiting.push(...children.join(' ').split(' ').filter(Boolean));
  }
  return use;
}

/** Links are not followed. It stops counting once there are too many files. */
export async function diskUse(folder: string, maxFiles: number): Promise<{ files: number; bytes: number }> {
  const use = { files: 0, bytes: 0 };
  for (const waiting = [folder]; waiting.length > 0 && use.files <= maxFiles; use.files++) {
    const file = waiting.pop()!;
    const stats = await lstat(file).catch(() => undefined);
    use.bytes += (stats?.blocks ?? 0) * 512;
    if (!stats?.isDirectory()) continue;
    const names = await readdir(file).catch((error: NodeJS.ErrnoException) =>
      error.code === 'ENOENT' ? [] : undefined,
    );
    // What cannot be measured could hold anything.
    if (!names) return { files: Infinity, bytes: use.bytes };
    for (const name of names) waiting.push(path.join(file, name));
  }
  return use;
}

async function passedLimit(pid: number, folders: string[], limits: Limits): Promise<string | undefined> {
  const { tasks, bytes } = await processUse(pid, limits);
  if (tasks > limits.tasks) return `${formatCount(limits.tasks)} processes and threads`;
  if (bytes > limits.memoryBytes) return `${formatBytes(limits.memoryBytes)} of memory`;
  for (const folder of folders) {
    const disk = await diskUse(folder, limits.files);
    if (disk.files > limits.files) return `${formatCount(limits.files)} files`;
    if (disk.bytes > limits.diskBytes) return `${formatBytes(limits.diskBytes)} of disk`;
  }
  return undefined;
}

/** Checks a process and the folders that it can write until `ended` settles, and names the first limit that it passes. */
export async function watchUse(
  pid: number | undefined,
  folders: string[],
  ended: Promise<unknown>,
  limits: Limits = sandboxLimits,
): Promise<string | undefined> {
  const watching = new AbortController();
  const stop = (): void => watching.abort();
  ended.then(stop, stop);
  while (pid !== undefined && (await sleep(INTERVAL_MS, true, { signal: watching.signal }).catch(() => false))) {
    const limit = await passedLimit(pid, folders, limits);
    if (limit) return limit;
  }
  return undefined;
}
