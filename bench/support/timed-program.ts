import { execFileSync, type ExecFileSyncOptions } from 'node:child_process';

/** From a program's start to its exit, which must be a success. */
export function timeProgram(
  [program, ...args]: string[],
  options: Pick<ExecFileSyncOptions, 'cwd' | 'env' | 'input'> = {},
): { ms: number; output: string } {
  const beganMs = performance.now();
  const output = execFileSync(program, args, { ...options, encoding: 'utf8', stdio: 'pipe' });
  return { ms: performance.now() - beganMs, output };
}
