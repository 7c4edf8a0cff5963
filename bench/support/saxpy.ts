import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { nativePath, programPath } from '../../server/system/paths.ts';
import { makeScratchFolder } from '../../server/system/scratch-folder.ts';
import type { RunFigures } from '../../shared/kernels/result.ts';
import { distinctBytes, processTree } from './processes.ts';
import { timeProgram } from './timed-program.ts';

const MEMORY_INTERVAL_MS = 200;

/** y += 2x, from x = 0, 1, 2… and y = 1. */
export interface Saxpy {
  /** A file with a kernel `saxpy(n, a, x, y)`. */
  source: string;
  device: 'cpu' | 'gpu';
  count: number;
  local: number;
}

function checkSum(sum: number, { count }: Saxpy, launches = 1): void {
  const exact = count + launches * count * (count - 1);
  assert(Math.abs(sum / exact - 1) < 1e-5, `The sum is ${sum}, and not ${exact}.`);
}

/** `zescope run` from its start to its exit, and the most memory that its processes held together. */
export async function timeSaxpyRun(
  saxpy: Saxpy,
  options: string[],
  env: NodeJS.ProcessEnv,
  dataDir = makeScratchFolder('bench'),
): Promise<{ ms: number; peakBytes: number; result: RunFigures }> {
  const { source, device, count, local } = saxpy;
  const command = [
    ...['run', source, '--kernel', 'saxpy', '--global', 'n', '--local', String(local)],
    ...[`n=${count}`, 'a=2', 'x=n:iota', 'y=n:1'].flatMap((one) => ['--arg', one]),
    ...['--device', device === 'cpu' ? 'cpu' : '0', '--data-dir', dataDir, '--json', ...options],
  ];
  const beganMs = performance.now();
  const running = promisify(execFile)(process.execPath, [programPath('cli'), ...command], { env });
  let peakBytes = 0;
  const watch = setInterval(() => {
    peakBytes = Math.max(peakBytes, distinctBytes(processTree(running.child.pid!)));
  }, MEMORY_INTERVAL_MS);
  const { stdout } = await running.finally(() => clearInterval(watch));
  const ms = performance.now() - beganMs;
  const result = JSON.parse(stdout) as RunFigures;
  checkSum(result.buffers.y.sum, saxpy);
  assert.equal(result.probe?.outputs.verdict ?? 'identical', 'identical');
  return { ms, peakBytes, result };
}

/** Milliseconds from the start of bench/baseline/saxpy_host.cc to its exit. */
export function timeSaxpyHost(saxpy: Saxpy, launches: number, env: NodeJS.ProcessEnv): number {
  const { source, device, count, local } = saxpy;
  const command = [nativePath('saxpy-host'), device, ...[count, local, launches].map(String)];
  const { ms, output } = timeProgram(command, { env, input: readFileSync(source) });
  checkSum(Number(output), saxpy, launches);
  return ms;
}
