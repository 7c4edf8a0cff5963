import { mkdirSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import type { Logger } from 'pino';
import { createTimelineTables } from '../storage/schema.ts';

const HISTORY_VERSION = 3;

function prepare(db: Database.Database): Database.Database {
  try {
    // Held until the server ends, which keeps a second server out of the file.
    db.pragma('locking_mode = EXCLUSIVE');
    const version = db.pragma('user_version', { simple: true }) as number;
    if (version > HISTORY_VERSION) throw new Error(`it was written by a newer zescope (format ${version})`);
    db.pragma('auto_vacuum = INCREMENTAL');
    db.pragma('journal_mode = WAL');
    db.pragma('synchronous = NORMAL');
    // It reads back little of what it writes, and what it does is cached once it is decoded.
    db.pragma('cache_size = -2048');
    db.pragma(`journal_size_limit = ${4 * 2 ** 20}`);
    createTimelineTables(db);
    db.pragma(`user_version = ${HISTORY_VERSION}`);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

export function memoryHistory(): Database.Database {
  return prepare(new Database(':memory:'));
}

/** Never fails: a damaged file is set aside, and one that cannot be used leaves this run's history in memory. */
export function openHistory(dataDir: string, log: Logger): Database.Database {
  const file = path.join(dataDir, 'history.sqlite');
  const open = (): Database.Database => prepare(new Database(file, { timeout: 0 }));
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    try {
      return open();
    } catch (error) {
      if (!/^SQLITE_(CORRUPT|NOTADB)/.test((error as { code?: string }).code ?? '')) throw error;
      const aside = `${file}.damaged-${Date.now()}`;
      renameSync(file, aside);
      rmSync(`${file}-wal`, { force: true });
      log.warn(`The history was damaged. It is now ${aside}, and a new one begins`);
      return open();
    }
  } catch (error) {
    const busy = (error as { code?: string }).code === 'SQLITE_BUSY';
    const cause = busy ? 'another zescope server is using this data folder' : (error as Error).message;
    log.warn(`This run's history will not be saved: ${cause}`);
    return memoryHistory();
  }
}
