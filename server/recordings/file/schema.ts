import Database from 'better-sqlite3';
import { ZescopeError } from '../../../shared/base/errors.ts';
import { remember } from '../../../shared/base/remember.ts';
import { damaged } from '../../system/damaged-file.ts';
import { addSpanBlocks, addTraceTables, createFirstTimelineTables } from '../../storage/schema.ts';

/** "ZESC", in the SQLite header. */
const APPLICATION_ID = 0x5a455343;

export type Upgrade = (db: Database.Database) => void;

/** Step n turns version n into version n + 1. A new file takes them all, and a released step never changes. */
export const upgrades: Upgrade[] = [
  (db: Database.Database): void => {
    createFirstTimelineTables(db);
    db.exec(`
      CREATE TABLE about (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL) STRICT;
      CREATE TABLE notes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        start_ns REAL NOT NULL,
        end_ns REAL NOT NULL,
        text TEXT NOT NULL,
        author TEXT NOT NULL
      ) STRICT;
      CREATE TABLE sheets (id INTEGER PRIMARY KEY, description TEXT NOT NULL) STRICT;
      CREATE TABLE sheet_rows (
        id INTEGER PRIMARY KEY,
        sheet INTEGER NOT NULL,
        kernel INTEGER NOT NULL,
        label TEXT NOT NULL,
        cells TEXT NOT NULL
      ) STRICT;
      CREATE INDEX sheet_rows_by_sheet ON sheet_rows (sheet);
      CREATE TABLE documents (
        name TEXT NOT NULL,
        part INTEGER NOT NULL,
        codec TEXT NOT NULL,
        bytes INTEGER NOT NULL,
        data BLOB NOT NULL,
        PRIMARY KEY (name, part)
      ) STRICT;
    `);
  },
  addTraceTables,
  addSpanBlocks,
];

/** Those that are not the timeline's. */
export const RECORDING_TABLES = ['about', 'notes', 'sheets', 'sheet_rows', 'documents'];

export const FORMAT_VERSION = upgrades.length;

const versionOf = (db: Database.Database): number => db.pragma('user_version', { simple: true }) as number;

/** All the missing steps, or none. */
export function upgrade(db: Database.Database, steps = upgrades): void {
  db.transaction(() => {
    for (const step of steps.slice(versionOf(db))) step(db);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${steps.length}`);
  })();
}

/**
 * Makes an older file look current to this connection, in which temporary names hide the file's own. Upgrading it
 * would stop an older zescope from reading it, and copying it takes as long as it is large.
 */
export function readAsCurrent(db: Database.Database): void {
  if (versionOf(db) < 2) {
    db.exec(`
      CREATE TEMP VIEW spans AS SELECT *, NULL AS role, NULL AS correlation FROM main.spans;
      CREATE TEMP TABLE trace_blocks (id, part, start_ns, end_ns, codec, bytes, data);
    `);
  }
  db.exec(`CREATE TEMP TABLE span_blocks (id, scale, start_ns, end_ns, least_link, most_link, length, type_count,
    number_count, detail_bytes, names, codec, records, types, numbers, details)`);
}

/** Refuses what is not a recording that this zescope can read, and gives the version of one that is. */
export function checkVersion(db: Database.Database): number {
  const version = versionOf(db);
  if (db.pragma('application_id', { simple: true }) !== APPLICATION_ID || version < 1) {
    throw new ZescopeError('input', 'The file is a SQLite database, but not a zescope recording.');
  }
  if (version > FORMAT_VERSION) {
    const versions = `format version ${version}, and this zescope reads up to version ${FORMAT_VERSION}`;
    throw new ZescopeError('input', `The recording was made by a newer zescope: it has ${versions}.`, {
      fix: 'Upgrade zescope to open it.',
    });
  }
  return version;
}

function shapeOf(db: Database.Database): string[] {
  const query = `SELECT format('%s.%s %s %d %d', t.name, c.name, c.type, c.hidden, t.strict)
    FROM pragma_table_list AS t, pragma_table_xinfo(t.name) AS c WHERE t.schema = 'main' AND t.name NOT LIKE 'sqlite%'`;
  return db.prepare(query).pluck().all() as string[];
}

const shapesByVersion = new Map<number, string[]>();

/** Views, triggers and virtual tables would run a stranger's SQL whenever we read, so a file may hold none. */
export function checkShape(db: Database.Database, version: number): void {
  const active = "SELECT 1 FROM sqlite_schema WHERE type NOT IN ('table', 'index') OR rootpage = 0";
  if (db.prepare(active).get()) throw damaged('it holds views or triggers, which no recording has');
  const expectedShape = remember(shapesByVersion, version, () => {
    const model = new Database(':memory:');
    upgrade(model, upgrades.slice(0, version));
    const columns = shapeOf(model);
    model.close();
    return columns;
  });
  const shape = new Set(shapeOf(db));
  const absent = expectedShape.find((column) => !shape.has(column));
  if (absent) throw damaged(`it lacks the column ${absent.split(' ')[0]}`);
}
