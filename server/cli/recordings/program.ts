// The program that `record` wraps. Its input, output, signals and exit code are its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import os from 'node:os';
import { ZescopeError, messageOf } from '../../../shared/errors.ts';
import { findProgram } from '../../programs.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export function checkProgram(name: string, env: NodeJS.ProcessEnv): void {
  if (findProgram(name, env)) return;
  throw new ZescopeError('input', `Cannot run "${name}": there is no such program, or it is not executable.`);
}

/** Whether Ctrl-C at a terminal reaches our whole process group, and so the program too. */
function isInForeground(): boolean {
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return group === foregroundGroup;
}

/** Resolves to its exit code, which is 128 plus the number of a signal that ended it. */
export async function runProgram(
  [name, ...args]: string[],
  env: NodeJS.ProcessEnv,
  { keepOffStdout = false } = {},
): Promise<number> {
  const child = spawn(name, args, {
    env,
    stdio: ['inherit', keepOffStdout ? process.stderr.fd : 'inherit', 'inherit'],
  });
  const forward = (signal: NodeJS.Signals): void => {
    if (signal !== 'SIGINT' || !isInForeground()) child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + os.constants.signals[signal];
  } catch (error) {
    throw new ZescopeError('input', `Cannot run "${name}": ${messageOf(error)}.`);
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}
