// The program that `record`, `capture` or `stalls` wraps. Its input, output, signals and exit code are its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import { findProgram } from '../system/programs.ts';
import type { Session } from './session.ts';
import { STOP_SIGNALS, exitCodeOfSignal } from './terminal/interruption.ts';

export function checkProgram({ app }: Session, [name]: string[]): void {
  if (findProgram(name, app.config.env)) return;
  throw new ZescopeError('input', `Cannot run "${name}": there is no such program, or it is not executable.`);
}

/** Whether Ctrl-C at a terminal reaches our whole process group, and so the program too. */
function isInForeground(): boolean {
  const stat = readFileSync('/proc/self/stat', 'utf8');
  const [, , group, , , foregroundGroup] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return group === foregroundGroup;
}

/** Resolves to its exit code. Under --json its stdout goes to stderr. */
export async function runProgram(
  { options }: Session,
  [name, ...args]: string[],
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const child = spawn(name, args, {
    env,
    stdio: ['inherit', options.json ? process.stderr.fd : 'inherit', 'inherit'],
  });
  const forward = (signal: NodeJS.Signals): void => {
    if (signal !== 'SIGINT' || !isInForeground()) child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? exitCodeOfSignal(signal);
  } catch (error) {
    throw new ZescopeError('input', `Cannot run "${name}": ${messageOf(error)}.`);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
  }
}
