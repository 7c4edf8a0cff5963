// SQLite finds damage to its own structure, but not to the values in it. So each table has a checksum.
import { crc32 } from 'node:zlib';
import type { Database } from 'better-sqlite3';
import { damaged } from '../system/damaged-file.ts';

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The SQL for a row's text. `row` is the prefix of its columns in a trigger. A packed block has its own checksum. */
function textOf(db: Database, table: string, row = ''): string {
  const query =
    "SELECT name, type, dflt_value IS NOT NULL AS added FROM pragma_table_info(?, 'main') WHERE type != 'BLOB'";
  const columns = db.prepare(query).all(table) as { name: string; type: string; added: number }[];
  if (columns.length === 0) throw damaged('it has a checksum for a table that it lacks');
  const cells = columns.map(({ name, type, added }, at) => {
    // Versions of SQLite spell a REAL differently. Ours are nanoseconds, whose fractions do not matter.
    const cell = type === 'REAL' ? `CAST(${row}${quoted(name)} AS INTEGER)` : row + quoted(name);
    // A column that a later version added counts only where it has a value, so an upgrade changes no checksum.
    return added ? `ifnull(',${at}:' || ${cell}, '')` : `${at > 0 ? "',' || " : ''}ifnull(${cell}, '')`;
  });
  return `CAST(${cells.join(' || ')} AS TEXT)`;
}

/** The sum of the CRC-32 of each row's text, so the rows' order plays no part. */
function checksumOf(db: Database, table: string): number {
  const rows = db.prepare(`SELECT ${textOf(db, table)} FROM main.${quoted(table)} NOT INDEXED`).pluck();
  let sum = 0;
  for (const row of rows.iterate() as Iterable<string>) sum = (sum + crc32(row)) >>> 0;
  return sum;
}

/** Notes the checksums of tables as they now are. */
export function seal(db: Database, tables: string[]): void {
  const put = db.prepare('INSERT OR REPLACE INTO checksums (name, checksum) VALUES (?, ?)');
  for (const table of tables) put.run(table, checksumOf(db, table));
}

/** For tables that are about to change many times. */
export function unseal(db: Database, tables: string[]): void {
  const remove = db.prepare('DELETE FROM checksums WHERE name = ?');
  for (const table of tables) remove.run(table);
}

/** Seals tables, and has every change through this connection update their checksums in its own transaction. */
export function keepSealed(db: Database, tables: string[]): void {
  db.function('crc32', (text: string) => crc32(text));
  // Otherwise the row that a REPLACE deletes fires no trigger.
  db.pragma('recursive_triggers = ON');
  for (const table of tables) {
    const added = `+ crc32(${textOf(db, table, 'new.')})`;
    const removed = `- crc32(${textOf(db, table, 'old.')})`;
    for (const [event, change] of Object.entries({ INSERT: added, DELETE: removed, UPDATE: added + removed })) {
      db.exec(`CREATE TEMP TRIGGER ${table}_${event} AFTER ${event} ON main.${table} BEGIN
        UPDATE checksums SET checksum = (checksum ${change}) & 0xffffffff WHERE name = '${table}'; END`);
    }
  }
  db.transaction(() => seal(db, tables)).immediate();
}

/** Checks one table, or all that are sealed. */
export function checkSeals(db: Database, table?: string): void {
  const seals = db.prepare('SELECT name, checksum FROM checksums').all() as { name: string; checksum: number }[];
  for (const { name, checksum } of seals.filter(({ name }) => name === (table ?? name))) {
    if (checksumOf(db, name) !== checksum) throw damaged(`its table "${name}" does not match its checksum`);
  }
}

/** Changes a sealed table, without putting a new seal on old damage. */
export function resealing<Result>(db: Database, table: string, change: () => Result): Result {
  const changeSealed = db.transaction(() => {
    checkSeals(db, table);
    const result = change();
    seal(db, [table]);
    return result;
  });
  return changeSealed.immediate();
}
