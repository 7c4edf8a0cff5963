import { closeSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import type { Service } from './app.ts';
import { withReserve } from './disk-reserve.ts';

/** Step n takes the file from version n to n + 1. Released steps never change. */
const migrations = [
  `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE TABLE rules (id TEXT PRIMARY KEY, rule TEXT NOT NULL) STRICT;
   CREATE TABLE alerts (id TEXT PRIMARY KEY, alert TEXT NOT NULL) STRICT;
   CREATE TABLE users (name TEXT PRIMARY KEY COLLATE NOCASE, role TEXT NOT NULL, created_at TEXT NOT NULL) STRICT;
   CREATE TABLE credentials (
     id TEXT PRIMARY KEY,
     user TEXT NOT NULL COLLATE NOCASE,
     kind TEXT NOT NULL,
     label TEXT NOT NULL,
     hash BLOB NOT NULL UNIQUE,
     created_at TEXT NOT NULL,
     expires_at TEXT
   ) STRICT;
   CREATE TABLE audit (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     at TEXT NOT NULL,
     user TEXT NOT NULL,
     address TEXT NOT NULL,
     action TEXT NOT NULL,
     detail TEXT NOT NULL,
     outcome TEXT NOT NULL
   ) STRICT;
   INSERT INTO rules VALUES ('device-lost',
     '{"id":"device-lost","name":"Device lost","condition":{"type":"device-lost"},"enabled":true}');`,
];

function migrate(db: Database.Database): void {
  const version = db.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) throw new Error(`it was written by a newer zescope (format ${version})`);
  if (version === migrations.length) return;
  for (const step of migrations.slice(version)) db.exec(step);
  db.pragma(`user_version = ${migrations.length}`);
}

function open(file: string): Database.Database {
  const db = new Database(file);
  try {
    // A short log stays within the room that `fillReserve` has made for it.
    db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 32');
    db.transaction(migrate).immediate(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** What people set and what they did: rules, alerts, users and the audit log. A server and commands share the file. */
export const stateDatabase: Service<Database.Database> = ({ config: { dataDir } }) => {
  const file = path.join(dataDir, 'state.sqlite');
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // Made here so that only its owner can read it: a webhook's URL is a secret.
    closeSync(openSync(file, 'a', 0o600));
    return withReserve(dataDir, () => open(file));
  } catch (error) {
    throw new ZescopeError('environment', `Cannot open ${file}: ${messageOf(error)}.`);
  }
};
