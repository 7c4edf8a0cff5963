import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { User } from '../../shared/protocol/endpoint.ts';
import { libraryTopic, type LibraryState } from '../../shared/api/recordings.ts';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import { recordingLimits } from '../../shared/base/limits.ts';
import type { Note, RecordingDetails, RecordingInfo } from '../../shared/recordings/recording.ts';
import type { Service } from '../app/app.ts';
import { checkOwner } from '../app/caller.ts';
import { topics, type Topics } from '../app/topics.ts';
import { explained } from '../system/file-errors.ts';
import { RecordingFile } from './file/recording-file.ts';
import { LibraryFolder, isSample } from './library-folder.ts';

const OPEN_FILES = 16;

interface Listed {
  /** Changes whenever the file does. */
  stamp: string;
  info: RecordingInfo;
  /** What a search looks in. */
  text: string;
}

function describe(id: string, bytes: number, recording: RecordingFile): Omit<Listed, 'stamp'> {
  const about = recording.about();
  const { startNs, endNs, series, spanTracks } = recording.timeline.index();
  const durationNs = series.length + spanTracks.length > 0 ? endNs - startNs : null;
  const { name, owner, format, run, command = [], devices } = about;
  const words = [name, owner, format?.title, run?.kernel, ...command, ...devices.map((device) => device.name)];
  return {
    info: { ...about, id, bytes, sample: isSample(id), provenance: recording.provenance(), durationNs },
    text: [...words, ...recording.notes().map(({ text }) => text)].join('\n').toLowerCase(),
  };
}

/** The recordings in the data folder, and the samples that come with zescope. */
export class Library {
  readonly #files: LibraryFolder;
  readonly #topics: Topics;
  readonly #listed = new Map<string, Listed>();
  readonly #open = new LRUCache<string, RecordingFile>({ max: OPEN_FILES, dispose: (recording) => recording.close() });
  #state = libraryTopic.initial;

  constructor(files: LibraryFolder, topics: Topics) {
    this.#files = files;
    this.#topics = topics;
  }

  list(search: string): { recordings: RecordingInfo[]; unreadable: { id: string; message: string }[] } {
    const words = search.toLowerCase().split(/\s+/);
    const recordings: RecordingInfo[] = [];
    const unreadable: { id: string; message: string }[] = [];
    for (const id of this.#files.ids()) {
      try {
        const { text } = this.#entry(id);
        if (words.every((word) => text.includes(word))) recordings.push(this.info(id));
      } catch (error) {
        unreadable.push({ id, message: messageOf(error) });
      }
    }
    recordings.sort((a, b) => Number(a.sample) - Number(b.sample) || b.createdMs - a.createdMs);
    return { recordings, unreadable };
  }

  info(id: string): RecordingInfo {
    const { info } = this.#entry(id);
    if (info.state !== 'recording' || this.#isActive(id)) return info;
    const { failure } = this.#state;
    return { ...info, state: 'interrupted', warnings: failure?.id === id ? [failure.message] : info.warnings };
  }

  details(id: string): RecordingDetails {
    const info = this.info(id);
    return this.read(id, (recording) => {
      const hasThreads = recording.hasThreads();
      return { ...info, notes: recording.notes(), sheets: recording.sheets(), hasThreads };
    });
  }

  /** It stays open for the next query, until others push it out. */
  open(id: string): RecordingFile {
    if (!this.#open.has(id)) this.#open.set(id, RecordingFile.open(this.pathOf(id)));
    return this.#open.get(id)!;
  }

  read<Result>(id: string, work: (recording: RecordingFile) => Result): Result {
    return explained('read', `the recording ${id}`, () => work(this.open(id)));
  }

  pathOf(id: string): string {
    return this.#files.pathOf(id);
  }

  /** For work that needs the whole file to stand still. */
  finishedPathOf(id: string): string {
    if (!this.#isActive(id)) return this.pathOf(id);
    throw new ZescopeError('conflict', 'The recording is still being written.', { fix: 'Stop it first.' });
  }

  /** Refuses if the library is full, or would be with `bytes` more. */
  reserve(bytes = 0): { id: string; file: string } {
    this.#files.makeRoom(bytes);
    return this.#files.reserve();
  }

  /** For work that leaves nothing in the library, and so goes on when it is full. */
  unusedPath(): string {
    return this.#files.reserve().file;
  }

  /** Moves to the trash the runs that nobody has named, beyond the newest. */
  pruneRuns(spared: string): void {
    let room = this.#files.mostBytes * recordingLimits.unnamedShare;
    const runs = this.list('').recordings.filter(({ prunable, sample }) => prunable && !sample);
    runs.forEach(({ id, bytes }, newer) => {
      room -= bytes;
      if (id !== spared && (room < 0 || newer >= recordingLimits.unnamedRuns)) this.#trash(id);
    });
  }

  added(id: string): RecordingInfo {
    this.#publish();
    return this.info(id);
  }

  began(recording: LibraryState['active'][number]): void {
    this.#publish({ active: [...this.#state.active, recording] });
  }

  ended(id: string, failure?: string): void {
    this.#listed.delete(id);
    this.#publish({
      active: this.#state.active.filter((recording) => recording.id !== id),
      ...(failure && { failure: { id, message: failure } }),
    });
  }

  rename(id: string, name: string, user: User): RecordingInfo {
    checkOwner(this.info(id).owner, user);
    this.#change(id, (recording) => recording.update({ name }));
    return this.info(id);
  }

  addNote(id: string, note: Omit<Note, 'id'>): Note {
    return this.#change(id, (recording) => {
      if (recording.notes().length < recordingLimits.notes) return recording.addNote(note);
      throw new ZescopeError('limit', `A recording holds at most ${recordingLimits.notes} notes.`);
    });
  }

  deleteNote(id: string, noteId: number, user: User): Note {
    return this.#change(id, (recording) => {
      const note = recording.notes().find((candidate) => candidate.id === noteId);
      if (!note) throw new ZescopeError('not-found', 'There is no such note.');
      checkOwner(note.author, user);
      recording.deleteNote(noteId);
      return note;
    });
  }

  delete(id: string, user: User): void {
    this.#changeablePathOf(id);
    // An admin can also delete a file that cannot be read.
    if (user.role !== 'admin') checkOwner(this.info(id).owner, user);
    this.#trash(id);
    this.#publish();
  }

  restore(id: string, user: User): RecordingInfo {
    checkOwner(RecordingFile.use(this.#files.trashedPathOf(id), (recording) => recording.about()).owner, user);
    this.#files.restore(id);
    if (this.info(id).prunable) this.#change(id, () => {});
    return this.added(id);
  }

  tidy(): void {
    this.#files.tidy();
  }

  close(): void {
    this.#open.clear();
  }

  #trash(id: string): void {
    this.#open.delete(id);
    this.#listed.delete(id);
    this.#files.trash(id);
  }

  #isActive(id: string): boolean {
    return this.#state.active.some((recording) => recording.id === id);
  }

  #changeablePathOf(id: string): string {
    const file = this.finishedPathOf(id);
    if (!isSample(id)) return file;
    throw new ZescopeError('denied', 'A sample cannot be changed.', { fix: 'Download it and add the copy.' });
  }

  /** A run that someone has touched is wanted, and is never pruned. */
  #change<Result>(id: string, work: (recording: RecordingFile) => Result): Result {
    const change = (recording: RecordingFile): Result => {
      const result = work(recording);
      if (recording.about().prunable) recording.update({ prunable: undefined });
      return result;
    };
    const result = RecordingFile.use(this.#changeablePathOf(id), change, { writable: true });
    this.#listed.delete(id);
    this.#publish();
    return result;
  }

  #entry(id: string): Listed {
    const file = this.pathOf(id);
    const { size, mtimeMs, ino } = statSync(file);
    const stamp = `${ino} ${size} ${mtimeMs}`;
    if (this.#listed.get(id)?.stamp !== stamp) {
      // It may be another file under the same name.
      if (!this.#isActive(id)) this.#open.delete(id);
      this.#listed.set(id, { stamp, ...this.read(id, (recording) => describe(id, size, recording)) });
    }
    return this.#listed.get(id)!;
  }

  #publish(change: Partial<LibraryState> = {}): void {
    this.#state = { ...this.#state, ...change, revision: this.#state.revision + 1 };
    this.#topics.publish(libraryTopic, this.#state);
  }
}

export const library: Service<Library> = (app) =>
  new Library(new LibraryFolder(app.config.dataDir, app.config.libraryBytes), app.get(topics));
