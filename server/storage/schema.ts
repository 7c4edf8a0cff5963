import type { Database } from 'better-sqlite3';

/** All but `blocks`, each of which has a checksum of its own. */
export const SEALED_TIMELINE_TABLES = [
  'segments',
  'streams',
  'chunks',
  'names',
  'tracks',
  'spans',
  'span_cells',
  'span_blocks',
  'gaps',
  'trace_blocks',
];

/** The timeline's part of a recording or of the history, as version 1 of each has it. Times are nanoseconds on the timeline's axis. */
export function createFirstTimelineTables(db: Database): void {
  db.exec(`
    CREATE TABLE IF NOT EXISTS segments (
      id INTEGER PRIMARY KEY,
      axis_ns REAL NOT NULL,
      clock_ns TEXT NOT NULL,
      wall_ns TEXT
    ) STRICT;
    CREATE TABLE IF NOT EXISTS streams (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      description TEXT NOT NULL,
      start_ns REAL,
      end_ns REAL
    ) STRICT;
    CREATE TABLE IF NOT EXISTS chunks (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      stream INTEGER NOT NULL,
      level INTEGER NOT NULL,
      first_row INTEGER NOT NULL,
      end_row INTEGER NOT NULL,
      length INTEGER NOT NULL,
      start_ns REAL NOT NULL,
      end_ns REAL NOT NULL,
      codec TEXT NOT NULL,
      bytes INTEGER NOT NULL,
      UNIQUE (stream, level, first_row)
    ) STRICT;
    CREATE TABLE IF NOT EXISTS blocks (
      id INTEGER PRIMARY KEY,
      data BLOB NOT NULL
    ) STRICT;
    CREATE TABLE IF NOT EXISTS tracks (
      id INTEGER PRIMARY KEY,
      description TEXT NOT NULL,
      start_ns REAL NOT NULL,
      end_ns REAL NOT NULL
    ) STRICT;
    CREATE TABLE IF NOT EXISTS names (
      id INTEGER PRIMARY KEY,
      name TEXT NOT NULL UNIQUE
    ) STRICT;
    CREATE TABLE IF NOT EXISTS spans (
      scale INTEGER NOT NULL,
      start_ns REAL NOT NULL,
      track INTEGER NOT NULL,
      id INTEGER NOT NULL,
      end_ns REAL NOT NULL,
      name INTEGER NOT NULL,
      key TEXT,
      details TEXT,
      PRIMARY KEY (scale, start_ns, track, id)
    ) STRICT, WITHOUT ROWID;
    CREATE UNIQUE INDEX IF NOT EXISTS spans_by_key ON spans (key) WHERE key IS NOT NULL;
    CREATE TABLE IF NOT EXISTS span_cells (
      scale INTEGER NOT NULL,
      cell INTEGER NOT NULL,
      track INTEGER NOT NULL,
      count INTEGER NOT NULL,
      start_ns REAL NOT NULL,
      end_ns REAL NOT NULL,
      PRIMARY KEY (scale, cell, track)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS gaps (
      id INTEGER PRIMARY KEY,
      start_ns REAL NOT NULL,
      end_ns REAL NOT NULL,
      description TEXT NOT NULL
    ) STRICT;
    CREATE INDEX IF NOT EXISTS gaps_by_time ON gaps (end_ns);
    CREATE TABLE IF NOT EXISTS checksums (
      name TEXT PRIMARY KEY,
      checksum INTEGER NOT NULL
    ) STRICT;
  `);
}

/** Version 2 says what each span is and links launches to their work. It keeps a trace's totals too. */
export function addTraceTables(db: Database): void {
  db.exec(`
    ALTER TABLE spans ADD COLUMN role INTEGER DEFAULT NULL;
    ALTER TABLE spans ADD COLUMN correlation INTEGER DEFAULT NULL;
    CREATE INDEX spans_by_correlation ON spans (correlation) WHERE correlation IS NOT NULL;
    CREATE TABLE trace_blocks (
      id INTEGER PRIMARY KEY,
      part TEXT NOT NULL,
      start_ns REAL NOT NULL,
      end_ns REAL NOT NULL,
      codec TEXT NOT NULL,
      bytes INTEGER NOT NULL,
      data BLOB NOT NULL
    ) STRICT;
  `);
}

/** Version 3 packs spans in blocks. Those that a file has as rows stay so. */
export function addSpanBlocks(db: Database): void {
  db.exec(`
    CREATE TABLE span_blocks (
      id INTEGER PRIMARY KEY AUTOINCREMENT,
      scale INTEGER NOT NULL,
      start_ns REAL NOT NULL,
      end_ns REAL NOT NULL,
      least_link INTEGER,
      most_link INTEGER,
      length INTEGER NOT NULL,
      type_count INTEGER NOT NULL,
      number_count INTEGER NOT NULL,
      detail_bytes INTEGER NOT NULL,
      names TEXT NOT NULL,
      codec TEXT NOT NULL,
      records BLOB NOT NULL,
      types BLOB NOT NULL,
      numbers BLOB NOT NULL,
      details BLOB NOT NULL
    ) STRICT;
    CREATE INDEX span_blocks_by_time ON span_blocks (scale, end_ns, start_ns);
    CREATE INDEX span_blocks_by_link ON span_blocks (scale, most_link, least_link);
  `);
}

/** Makes the timeline's tables, or brings those that are there up to date. */
export function createTimelineTables(db: Database): void {
  const lacks = (table: string): boolean => !db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(table);
  createFirstTimelineTables(db);
  if (lacks('trace_blocks')) db.transaction(addTraceTables)(db);
  if (lacks('span_blocks')) db.transaction(addSpanBlocks)(db);
}
