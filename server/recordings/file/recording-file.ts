import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import Database from 'better-sqlite3';
import type { TracedModule } from '../../../shared/api/tracing.ts';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { Provenance } from '../../../shared/model/reading.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import { about, type About, type NewNote, type Note, type StoredSheet } from '../../../shared/recordings/recording.ts';
import type { SheetRow } from '../../../shared/recordings/sheet.ts';
import type { ThreadOverview } from '../../../shared/threads/overview.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import type { Contents } from '../formats/contents.ts';
import { checkSeals, resealing } from '../../storage/checksums.ts';
import { damaged } from '../../system/damaged-file.ts';
import { readDescription } from '../../storage/descriptions.ts';
import { TimelineReader } from '../../storage/reader.ts';
import { writeAbout } from './create.ts';
import { documentParts, hasDocument, readDocument, writeDocument, writePart, type Documents } from './documents.ts';
import { explained } from '../../system/file-errors.ts';
import { FORMAT_VERSION, RECORDING_TABLES, checkShape, checkVersion, readAsCurrent, upgrade } from './schema.ts';
import { readRows, readSheets } from './sheets.ts';
import { SEALED_TIMELINE_TABLES } from '../../storage/schema.ts';

const SQLITE_MAGIC = 'SQLite format 3\0';
const GROWING = { mostBytes: 64 * 2 ** 20, quietMs: 1000 };
const MODULE_PART_BYTES = 2 ** 20;
const NOTE_FIELDS = 'id, start_ns AS startNs, end_ns AS endNs, text, author';

export function isSqliteFile(file: string): boolean {
  return explained('read', file, () => {
    // A pipe can be read only once, and SQLite cannot read one at all.
    if (statSync(file).isFIFO()) return false;
    const start = Buffer.alloc(SQLITE_MAGIC.length);
    const fd = openSync(file, 'r');
    try {
      readSync(fd, start);
    } finally {
      closeSync(fd);
    }
    return start.toString('latin1') === SQLITE_MAGIC;
  });
}

function connect(file: string, writable: boolean): Database.Database {
  // A writer that was killed inside a commit left a journal, which only a connection that may write can roll back.
  const db = new Database(file, { fileMustExist: true, readonly: !writable && !existsSync(`${file}-journal`) });
  try {
    db.pragma('trusted_schema = OFF');
    db.pragma('cell_size_check = ON');
    const version = checkVersion(db);
    checkShape(db, version);
    if (version < FORMAT_VERSION) (writable ? upgrade : readAsCurrent)(db);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** An open recording. Nothing in it is trusted. */
export class RecordingFile {
  readonly timeline: TimelineReader;
  readonly #db: Database.Database;

  private constructor(file: string, writable: boolean) {
    this.#db = connect(file, writable);
    this.timeline = new TimelineReader(this.#db);
  }

  static open(file: string, { writable = false } = {}): RecordingFile {
    return explained('read', file, () => new RecordingFile(file, writable));
  }

  /** Opens a recording for as long as `work` takes. */
  static use<Result>(file: string, work: (recording: RecordingFile) => Result, { writable = false } = {}): Result {
    const recording = RecordingFile.open(file, { writable });
    try {
      return explained(writable ? 'write' : 'read', file, () =>
        writable ? work(recording) : recording.#atRest(() => work(recording)),
      );
    } finally {
      recording.close();
    }
  }

  /** Reads every page, and checks every checksum. */
  verify(): void {
    const verdict = this.#db.pragma('integrity_check(1)', { simple: true }) as string;
    if (verdict !== 'ok') throw damaged(`SQLite finds it corrupt (${verdict.split('\n').at(-1)})`);
    checkSeals(this.#db);
    this.timeline.verify();
    this.timeline.verifyTrace();
  }

  /**
   * Checks all that a summary reads. Where a trace's sums are stored, that leaves out its spans, which are most of it,
   * and their names, which the sums have too. The blocks of sums are checked as they are read.
   */
  verifyForSummary(range?: TimeRange): void {
    // At the edges of a range, counters are shared out among the spans themselves.
    if (range && this.timeline.index().series.some(({ kind }) => kind === 'counters')) return this.verify();
    const tables = [...RECORDING_TABLES, ...SEALED_TIMELINE_TABLES].filter(
      (table) => !/^(span|trace|names)/.test(table),
    );
    const isSound = (table: string): boolean => this.#db.pragma(`integrity_check(${table})`, { simple: true }) === 'ok';
    if (!this.timeline.hasSums() || ![...tables, 'blocks', 'checksums'].every(isSound)) return this.verify();
    this.verifyTables(tables);
    this.timeline.verify();
  }

  verifyTables(tables: string[]): void {
    for (const table of tables) checkSeals(this.#db, table);
  }

  /** Those of its kernels and other spans, or undefined if together they are longer than `mostCharacters`. */
  names(mostCharacters: number): string[] | undefined {
    const names: string[] = [];
    for (const name of this.#db.prepare('SELECT name FROM names').pluck().iterate() as Iterable<string>) {
      if ((mostCharacters -= name.length + 1) < 0) return undefined;
      names.push(name);
    }
    return names;
  }

  hasName(lowerCasePart: string): boolean {
    return this.#db.prepare('SELECT 1 FROM names WHERE instr(lower(name), ?)').get(lowerCasePart) !== undefined;
  }

  about(): About {
    return readDescription(about, this.#db.prepare('SELECT json FROM about').pluck().get() as string);
  }

  update(change: Partial<About>): void {
    resealing(this.#db, 'about', () => writeAbout(this.#db, { ...this.about(), ...change }));
  }

  provenance(): Provenance[] {
    const { series, spanTracks } = this.timeline.index();
    const table = this.threadOverview()?.headline ?? this.threads();
    const parts = [...series, ...spanTracks, ...this.sheets(), ...(table ? [table] : [])];
    return [...new Set(parts.map(({ provenance }) => provenance))];
  }

  notes(): Note[] {
    return this.#db.prepare(`SELECT ${NOTE_FIELDS} FROM notes ORDER BY start_ns, id`).all() as Note[];
  }

  addNote({ id, ...fields }: NewNote): Note {
    const note = { ...fields, id: id ?? null };
    const insert = `INSERT INTO notes (id, start_ns, end_ns, text, author) VALUES (:id, :startNs, :endNs, :text, :author)`;
    return resealing(this.#db, 'notes', () => this.#db.prepare(`${insert} RETURNING ${NOTE_FIELDS}`).get(note) as Note);
  }

  deleteNote(id: number): void {
    resealing(this.#db, 'notes', () => this.#db.prepare('DELETE FROM notes WHERE id = ?').run(id));
  }

  sheets(): StoredSheet[] {
    return readSheets(this.#db);
  }

  rows(sheet: StoredSheet): Iterable<SheetRow> {
    return readRows(this.#db, sheet);
  }

  run(): Documents['run'] | undefined {
    return readDocument(this.#db, 'run');
  }

  hasThreads(): boolean {
    return hasDocument(this.#db, 'threads');
  }

  threads(): ThreadTable | undefined {
    return readDocument(this.#db, 'threads');
  }

  /** With those of a run's repeats. */
  threadTables(): ThreadTable[] {
    const table = this.threads();
    return table ? [table, ...(readDocument(this.#db, 'repeats') ?? [])] : [];
  }

  threadOverview(): ThreadOverview | undefined {
    return readDocument(this.#db, 'overview');
  }

  hasCode(): boolean {
    return hasDocument(this.#db, 'kernels');
  }

  tracedKernels(): Documents['kernels'] {
    return readDocument(this.#db, 'kernels') ?? [];
  }

  binary(id: string): Uint8Array<ArrayBuffer> | undefined {
    return readDocument(this.#db, `binary ${id}`);
  }

  addModule(module: TracedModule): void {
    for (const step of RecordingFile.stepsToAdd(module)) step(this);
  }

  /** Each is a brief change of its own. The module's kernels are listed only once it is whole. */
  static *stepsToAdd({ binary, bytes, kernels }: TracedModule): Generator<(recording: RecordingFile) => void> {
    const parts = documentParts(bytes, MODULE_PART_BYTES);
    for (let at = 0, next = parts.next(); !next.done; at++) {
      const [position, part] = [at, next.value];
      next = parts.next();
      const listed = next.done ? kernels : [];
      yield (recording) =>
        resealing(recording.#db, 'documents', () => {
          const others = recording.tracedKernels().filter((kernel) => kernel.binary !== binary);
          writePart(recording.#db, `binary ${binary}`, position, part);
          writeDocument(recording.#db, 'kernels', [...others, ...listed]);
        });
    }
  }

  stalls(): Documents['stalls'] {
    return readDocument(this.#db, 'stalls') ?? [];
  }

  keepStalls(tables: Documents['stalls']): void {
    resealing(this.#db, 'documents', () => writeDocument(this.#db, 'stalls', tables));
  }

  /** Sheets and threads have no place on the timeline, so a range leaves them out. */
  replay(contents: Contents, range?: TimeRange): void {
    this.timeline.replay(contents, range);
    if (!range) this.replayUntimed(contents);
  }

  replayUntimed(contents: Pick<Contents, 'sheet' | 'threads'>): void {
    for (const stored of this.sheets()) {
      const { id, rows, ...sheet } = stored;
      const add = contents.sheet(sheet);
      for (const row of this.rows(stored)) add(row);
    }
    const table = this.threads();
    if (table) contents.threads(table);
  }

  close(): void {
    this.#db.close();
  }

  /**
   * Runs a long read. A recording that is still growing must stand still for it, which holds its writer up: that does
   * no harm while it is small, and would cost samples when it is not.
   */
  #atRest<Result>(read: () => Result): Result {
    const { size, mtimeMs } = statSync(this.#db.name, { throwIfNoEntry: false }) ?? { size: 0, mtimeMs: 0 };
    if (size > GROWING.mostBytes && Date.now() - mtimeMs < GROWING.quietMs && this.about().state === 'recording') {
      throw new ZescopeError('conflict', 'The recording is still being written, or was a moment ago.', {
        fix: 'Stop it first.',
      });
    }
    return this.#db.transaction(read)();
  }
}
