#!/usr/bin/env node
import { CommanderError } from 'commander';
import { errorBody, errorCode, messageOf } from '../../shared/base/errors.ts';
import { commandTree } from './command-tree.ts';
import { exitCodeOfKind, exitCodes } from './exit-codes.ts';
import { printJson } from './session.ts';
import { tell } from './terminal/stderr.ts';

const TOKEN_FIX = 'Put a token in ZESCOPE_TOKEN. For a server of your own on this machine, give `--server local`.';

/** Read from the words themselves, since a failure may come before they are parsed. */
function wantsJson(): boolean {
  const end = process.argv.indexOf('--');
  return process.argv.slice(0, end < 0 ? undefined : end).includes('--json');
}

function fail(failure: unknown): void {
  if (failure instanceof CommanderError) {
    // It has printed the help or the version.
    process.exitCode = failure.exitCode === 0 ? exitCodes.success : exitCodes.badInput;
    return;
  }
  const error = errorBody(failure);
  // The server's own advice is for browsers and programs.
  if (error.kind === 'unauthenticated') error.fix = TOKEN_FIX;
  if (wantsJson()) printJson({ error });
  const message = error.kind === 'internal' && failure instanceof Error ? failure.stack : error.message;
  tell([`zescope: ${message}`, error.fix].filter(Boolean).join('\n'));
  process.exitCode = exitCodeOfKind(error.kind);
}

// `ps` shows the command line to every user, and a server's or a webhook's URL may hold a secret.
if (process.argv.some((word) => /https?:\/\//.test(word)))
  process.title = `zescope ${process.argv[2].split(/[=:]/)[0]}`;

// A reader such as `head` may stop early, and a terminal may close under a recording. Neither is a failure.
process.stderr.on('error', () => {});
process.stdout.on('error', (error) => {
  if (errorCode(error) === 'EPIPE' || errorCode(error) === 'EIO') return;
  tell(`zescope: Cannot write to stdout: ${messageOf(error)}`);
  process.exitCode = exitCodes.environment;
});

// Not awaited at the top level, where it would deadlock with chunks that import this module lazily.
commandTree().parseAsync().catch(fail);
