import Database from 'better-sqlite3';
import manifest from '../../../package.json' with { type: 'json' };
import { deliver, forwardingSink } from '../../../shared/model/sink.ts';
import { about, type About } from '../../../shared/recordings/recording.ts';
import type { Contents } from '../formats/contents.ts';
import { seal } from '../../storage/checksums.ts';
import { TimelineWriter } from '../../storage/writer.ts';
import { writeThreads } from './documents.ts';
import { replaceFile, type ReplaceOptions } from '../../system/atomic-write.ts';
import { RECORDING_TABLES, upgrade } from './schema.ts';
import { writeSheet } from './sheets.ts';

/** SQLite writes each page with a call of its own. Pages this large make an empty file 700 kB. */
const FAST_PAGE_BYTES = 32_768;
const CACHE_KIB = 2048;

export type NewRecording = Pick<About, 'name' | 'kind' | 'owner'> & Partial<About>;

export function writeAbout(db: Database.Database, value: About): void {
  db.prepare('INSERT OR REPLACE INTO about (id, json) VALUES (1, ?)').run(JSON.stringify(about.parse(value)));
}

interface CreationOptions extends ReplaceOptions {
  /** The time, on the clock of what is written, that becomes the recording's zero. */
  zeroNs?: bigint;
  /** Whether it will grow by megabytes a second. */
  fast?: boolean;
}

/** Writes a recording, which appears whole or not at all. `fill` may return more to say about it. */
export function createRecording(
  file: string,
  given: NewRecording,
  fill?: (contents: Contents, db: Database.Database) => Partial<About> | Promise<Partial<About>>,
  { zeroNs, fast, ...replacing }: CreationOptions = {},
): Promise<void> {
  async function write(draft: string): Promise<void> {
    const db = new Database(draft);
    try {
      if (fast) db.pragma(`page_size = ${FAST_PAGE_BYTES}`);
      // A draft that fails is thrown away, so it needs no journal on disk.
      db.pragma('journal_mode = MEMORY');
      // Few of its pages are read again, and the system has those in its own cache.
      db.pragma(`cache_size = -${CACHE_KIB}`);
      upgrade(db);
      const timeline = new TimelineWriter(db, { zeroNs });
      db.exec('BEGIN');
      const contents: Contents = {
        ...forwardingSink((message) => deliver(timeline, message)),
        sheet: (sheet) => writeSheet(db, sheet),
        threads: (table) => writeThreads(db, { table }),
      };
      const defaults = { createdMs: Date.now(), writer: manifest.version, devices: [], warnings: [] };
      writeAbout(db, { ...defaults, state: 'complete', ...given, ...(await fill?.(contents, db)) });
      seal(db, RECORDING_TABLES);
      timeline.finish();
    } finally {
      db.close();
    }
  }
  // It may hold a command line, a kernel's source and its data.
  return replaceFile(file, write, { ...replacing, ownerOnly: true });
}
