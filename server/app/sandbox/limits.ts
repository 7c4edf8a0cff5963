import os from 'node:os';

const GIB = 2 ** 30;

/** What one process of a job, with all that it starts, may use. */
export const sandboxLimits = {
  memoryBytes: Math.max(4 * GIB, Math.floor(os.totalmem() / 2)),
  /** Threads count too, and PoCL starts one for each core. */
  tasks: 256 + 4 * os.cpus().length,
  diskBytes: 2 * GIB,
  files: 20_000,
  scratchBytes: GIB / 4,
  /** A user's compiler cache is emptied when it passes either of these. */
  cacheFiles: 10_000,
  cacheBytes: GIB / 2,
};

/** A limit on address space would kill LLVM, which reserves far more than it uses. */
export function prlimitOptions(tasks: number): string[] {
  return [
    `--data=${sandboxLimits.memoryBytes}`,
    `--nproc=${tasks}`,
    `--fsize=${sandboxLimits.diskBytes}`,
    '--core=0',
    '--',
  ];
}
