// Taking someone's access away writes to the disk, and must work when that is full.
import { randomBytes } from 'node:crypto';
import { appendFileSync, statSync, truncateSync } from 'node:fs';
import path from 'node:path';
import type { Database } from 'better-sqlite3';
import { attempt, errorCode, isDiskFull } from '../../shared/base/errors.ts';

const RESERVE_BYTES = 2 ** 20;
/** Given up a little at a time, since other writers soon take whatever is left over. */
const STEP_BYTES = 2 ** 15;
const SPARE_BYTES = 2 ** 18;

const fileIn = (dataDir: string): string => path.join(dataDir, 'reserve');
const sizeIn = (dataDir: string): number => attempt(() => statSync(fileIn(dataDir)).size) ?? 0;

/** Sets aside as much as there is room for. */
export function fillReserve(dataDir: string, db: Database): void {
  // Pages that the database and its log can reuse. They help even when only root may take freed blocks.
  attempt(() => {
    db.exec(`CREATE TABLE IF NOT EXISTS spare AS SELECT zeroblob(${SPARE_BYTES}); DROP TABLE spare`);
    db.pragma('wal_checkpoint');
  });
  // Random, so that no file system compresses it.
  attempt(() => appendFileSync(fileIn(dataDir), randomBytes(RESERVE_BYTES - sizeIn(dataDir)), { mode: 0o600 }));
}

/** Tries `write` again with more of the reserve freed, for as long as the disk is full. */
export function withReserve<Result>(dataDir: string, write: () => Result): Result {
  for (;;) {
    try {
      return write();
    } catch (error) {
      // SQLite has other names for an exceeded quota, and for a log or its index that it cannot make.
      const lacksRoom = isDiskFull(error) || /^SQLITE_IOERR_(WRITE|SHM)/.test(errorCode(error));
      if (!lacksRoom || sizeIn(dataDir) === 0) throw error;
      truncateSync(fileIn(dataDir), Math.max(0, sizeIn(dataDir) - STEP_BYTES));
    }
  }
}
