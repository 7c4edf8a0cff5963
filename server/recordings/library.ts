import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { User } from '../../shared/protocol/endpoint.ts';
import { libraryTopic, type LibraryState, type RecordingList } from '../../shared/api/recordings.ts';
import { ZescopeError } from '../../shared/base/errors.ts';
import { recordingLimits } from '../../shared/base/limits.ts';
import type { RecordingInfo } from '../../shared/recordings/recording.ts';
import type { App, Service } from '../app/app.ts';
import { checkOwner } from '../app/users.ts';
import { taskRunner } from '../app/task-runner.ts';
import { topics } from '../app/topics.ts';
import { explained } from '../system/file-errors.ts';
import { stampOf } from './file-stamp.ts';
import { RecordingFile } from './file/recording-file.ts';
import { LibraryChecks } from './library-checks.ts';
import { LibraryFolder, isSample } from './library-folder.ts';
import { LibraryIndex } from './library-index.ts';
import { verifyTask } from './tasks.ts';

const OPEN_FILES = 16;
const WAIT_FOR_READERS = { tries: 200, intervalMs: 50 };

/** The recordings in the data folder and its trash, and the samples that come with zescope. */
export class Library {
  readonly #app: App;
  readonly #files: LibraryFolder;
  readonly #index = new LibraryIndex();
  readonly #checks: LibraryChecks;
  readonly #open = new LRUCache<string, { stamp: string; recording: RecordingFile }>({
    max: OPEN_FILES,
    dispose: ({ recording }) => recording.close(),
  });
  /** The tasks and downloads that are reading a file, which must not change under them. */
  readonly #readers = new Set<{ id: string }>();
  #state = libraryTopic.initial;

  constructor(app: App) {
    this.#app = app;
    this.#files = new LibraryFolder(app.config.dataDir, app.config.libraryBytes);
    this.#checks = new LibraryChecks((file) => app.get(taskRunner).run(verifyTask, { file }));
  }

  async list(search: string): Promise<RecordingList> {
    const { recordings, unreadable } = await this.#index.list(this.#files.all(), search);
    return { recordings: recordings.map((info) => this.#withState(info)), unreadable };
  }

  async listTrash(search: string): Promise<RecordingList> {
    this.tidy();
    const trashed = this.#files.trashed();
    const found = await this.#index.list(new Map([...trashed].map(([id, { file }]) => [id, file])), search);
    const recordings = found.recordings.map((info) => ({
      ...this.#withState(info),
      deletedMs: trashed.get(info.id)!.mtimeMs,
    }));
    return { ...found, recordings: recordings.sort((a, b) => b.deletedMs - a.deletedMs) };
  }

  info(id: string): RecordingInfo {
    return this.#withState(this.#index.info(id, this.pathOf(id)));
  }

  pathOf(id: string): string {
    const trashed = this.#files.has(id) ? undefined : this.#files.trashedPathOf(id);
    if (!trashed) return this.#files.pathOf(id);
    const { name, owner } = this.#index.info(id, trashed);
    throw new ZescopeError('not-found', `"${name}" is in the trash.`, {
      fix: `It can be restored by ${owner || 'its owner'} or an admin.`,
      details: { trashed: { id, owner } },
    });
  }

  /** For work that needs the whole file to stand still. */
  finishedPathOf(id: string): string {
    if (!this.#isActive(id)) return this.pathOf(id);
    throw new ZescopeError('conflict', 'The recording is still being written.', { fix: 'Stop it first.' });
  }

  /** Throws if the file is damaged. */
  async check(id: string): Promise<void> {
    if (!this.#isActive(id)) await this.#checks.require(this.pathOf(id));
  }

  /** Undefined until the file has been checked. It stays open for the next query, until others push it out. */
  open(id: string): RecordingFile | undefined {
    const file = this.pathOf(id);
    if (!this.#isActive(id) && !this.#checks.isSound(file)) return undefined;
    const stamp = this.#isActive(id) ? 'growing' : stampOf(file);
    if (this.#open.get(id)?.stamp !== stamp) this.#open.set(id, { stamp, recording: RecordingFile.open(file) });
    return this.#open.get(id)!.recording;
  }

  /** For brief work, in this process. */
  async read<Result>(id: string, work: (recording: RecordingFile) => Result): Promise<Result> {
    await this.check(id);
    const recording = this.open(id);
    return recording ? explained('read', `the recording ${id}`, () => work(recording)) : this.read(id, work);
  }

  /** For long work, which is given the path of the checked file. */
  async withFile<Result>(id: string, work: (file: string) => Promise<Result>): Promise<Result> {
    await this.check(id);
    const file = this.pathOf(id);
    return work(file).finally(this.hold(id));
  }

  /** Puts off changes to a file. Returns the way to let them go ahead. */
  hold(id: string): () => void {
    const reader = { id };
    this.#readers.add(reader);
    return () => void this.#readers.delete(reader);
  }

  /** A run that someone has touched is wanted, and is never pruned. */
  async change<Result>(id: string, work: (recording: RecordingFile) => Result): Promise<Result> {
    this.#changeablePathOf(id);
    await this.check(id);
    await this.#waitForReaders(id);
    const file = this.#changeablePathOf(id);
    const change = (recording: RecordingFile): Result => {
      const result = work(recording);
      if (recording.about().prunable) recording.update({ prunable: undefined });
      return result;
    };
    const result = RecordingFile.use(file, change, { writable: true });
    this.added(id);
    return result;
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

  /** Announces a file that this server has just written. */
  added(id: string): RecordingInfo {
    this.#written(id);
    this.#publish();
    return this.info(id);
  }

  began(recording: LibraryState['active'][number]): void {
    this.#publish({ active: [...this.#state.active, recording] });
  }

  notePaused(id: string, paused: boolean): void {
    const { active } = this.#state;
    if (active.some((recording) => recording.id === id && recording.paused !== paused))
      this.#publish({
        active: active.map((recording) => (recording.id === id ? { ...recording, paused } : recording)),
      });
  }

  ended(id: string, failure?: string): void {
    if (!failure && this.#files.has(id)) this.#written(id);
    this.#publish({
      active: this.#state.active.filter((recording) => recording.id !== id),
      ...(failure && { failure: { id, message: failure } }),
    });
  }

  async rename(id: string, name: string, user: User): Promise<RecordingInfo> {
    checkOwner(this.info(id).owner, user);
    await this.change(id, (recording) => recording.update({ name }));
    return this.info(id);
  }

  /** Moves to the trash the runs that nobody has kept, beyond the newest. */
  async pruneRuns(spared: string): Promise<void> {
    let room = this.#files.mostBytes * recordingLimits.unnamedShare;
    const runs = (await this.list('')).recordings.filter(({ prunable, sample }) => prunable && !sample);
    runs.forEach(({ id, bytes }, newer) => {
      room -= bytes;
      const isSurplus = id !== spared && (room < 0 || newer >= recordingLimits.unnamedRuns);
      if (isSurplus && this.#files.has(id) && this.info(id).prunable) this.#trash(id);
    });
  }

  /** Keeps a run for good, and takes it out of the trash if only pruning put it there. */
  async keep(id: string): Promise<void> {
    const trashed = this.#files.has(id) ? undefined : this.#files.trashedPathOf(id);
    if (trashed && this.#index.info(id, trashed).prunable) this.#files.restore(id);
    const { prunable, sample } = this.info(id);
    if (prunable && !sample) await this.#markAsKept(id);
  }

  async delete(id: string, user: User): Promise<void> {
    this.#changeablePathOf(id);
    // An admin can also delete a file that cannot be read.
    if (user.role !== 'admin') checkOwner(this.info(id).owner, user);
    // A run that still counted as pruned would come back when its link was opened.
    await this.keep(id).catch(() => {});
    this.#trash(id);
    this.#publish();
  }

  async restore(id: string, user: User): Promise<RecordingInfo> {
    this.#checkTrashed(id, user);
    this.#files.restore(id);
    this.#publish();
    await this.keep(id);
    return this.info(id);
  }

  erase(id: string, user: User): void {
    this.#checkTrashed(id, user);
    this.#files.erase(id);
    this.#publish();
  }

  tidy(): void {
    this.#files.tidy();
  }

  close(): void {
    this.#open.clear();
  }

  /** A full disk must not keep a run from opening. */
  async #markAsKept(id: string): Promise<void> {
    await this.change(id, () => {}).catch((err: unknown) => this.#app.log.warn({ err, id }, 'A run was not kept'));
  }

  async #waitForReaders(id: string): Promise<void> {
    for (let tries = 0; [...this.#readers].some((reader) => reader.id === id); tries++) {
      if (tries === WAIT_FOR_READERS.tries) {
        throw new ZescopeError('conflict', 'The recording is being exported or downloaded.', {
          fix: 'Try again shortly.',
        });
      }
      await sleep(WAIT_FOR_READERS.intervalMs);
    }
  }

  #checkTrashed(id: string, user: User): void {
    const file = this.#files.trashedPathOf(id);
    if (!file) throw new ZescopeError('not-found', `There is no recording "${id}" in the trash.`);
    if (user.role !== 'admin') checkOwner(this.#index.info(id, file).owner, user);
  }

  #withState(info: RecordingInfo): RecordingInfo {
    if (info.state !== 'recording' || this.#isActive(info.id)) return info;
    const { failure } = this.#state;
    return { ...info, state: 'interrupted', warnings: failure?.id === info.id ? [failure.message] : info.warnings };
  }

  #written(id: string): void {
    this.#checks.trust(this.pathOf(id));
    this.#index.forget(this.pathOf(id));
  }

  #trash(id: string): void {
    this.#open.delete(id);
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

  #publish(change: Partial<LibraryState> = {}): void {
    this.#state = { ...this.#state, ...change, revision: this.#state.revision + 1 };
    this.#app.get(topics).publish(libraryTopic, this.#state);
  }
}

export const library: Service<Library> = (app) => new Library(app);
