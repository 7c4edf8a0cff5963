// Node has no file locks, but SQLite takes the kernel's, which go with their process however it ends.
import { createHash } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { ZescopeError, errorCode } from '../../shared/base/errors.ts';
import { targetOf } from './atomic-write.ts';
import { fileFailure } from './file-errors.ts';

/** The output's own name may be too long to add to. */
function lockPath(file: string): string {
  const { dir, base } = path.parse(targetOf(file));
  return path.join(dir, `.zescope-${createHash('sha256').update(base).digest('hex').slice(0, 12)}.lock`);
}

/** Keeps other commands from replacing a file that is written over a long time. Returns the way to release it. */
export function lockOutput(file: string): () => void {
  const lock = lockPath(file);
  let db: Database.Database | undefined;
  try {
    db = new Database(lock, { timeout: 0 });
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    db?.close();
    if (errorCode(error) !== 'SQLITE_BUSY') throw fileFailure(error, 'write', file);
    throw new ZescopeError('input', `Another zescope is recording to ${file}.`, {
      fix: 'Choose another name, or stop it first.',
    });
  }
  return () => {
    rmSync(lock, { force: true });
    db.close();
  };
}

export function refuseLocked(file: string): void {
  if (existsSync(lockPath(file))) lockOutput(file)();
}
