import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { nativePath } from '../../server/system/paths.ts';
import { timeProgram } from './timed-program.ts';

/** y += 2x, from x = 0, 1, 2… and y = 1. */
export interface Saxpy {
  /** A file with a kernel `saxpy(n, a, x, y)`. */
  source: string;
  device: 'cpu' | 'gpu';
  count: number;
  local: number;
}

export function checkSum(sum: number, { count }: Saxpy, launches = 1): void {
  const exact = count + launches * count * (count - 1);
  assert(Math.abs(sum / exact - 1) < 1e-5, `The sum is ${sum}, and not ${exact}.`);
}

/** The arguments of the `zescope run` that does the same. */
export function runArguments({ source, device, count, local }: Saxpy): string[] {
  const args = [`n=${count}`, 'a=2', 'x=n:iota', 'y=n:1'].flatMap((one) => ['--arg', one]);
  const where = ['--device', device === 'cpu' ? 'cpu' : '0'];
  return ['run', source, '--kernel', 'saxpy', ...where, '--json', '--global', 'n', '--local', String(local), ...args];
}

/** Milliseconds from the start of bench/baseline/saxpy_host.cc to its exit. */
export function timeSaxpyHost(saxpy: Saxpy & { launches: number }, env: NodeJS.ProcessEnv): number {
  const { source, device, count, local, launches } = saxpy;
  const command = [nativePath('saxpy-host'), device, ...[count, local, launches].map(String)];
  const { ms, output } = timeProgram(command, { env, input: readFileSync(source) });
  checkSum(Number(output), saxpy, launches);
  return ms;
}
