// Where the library's files lie. An id is a file's name, so a recording that is copied into the folder is in the library.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { ZescopeError } from '../../shared/base/errors.ts';
import { recordingLimits } from '../../shared/base/limits.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { LIVE } from '../../shared/protocol/messages.ts';
import { RECORDING_EXTENSION } from '../../shared/recordings/recording.ts';
import { formatBytes } from '../../shared/base/units.ts';
import { withReserve } from '../app/disk-reserve.ts';
import { packageRoot } from '../system/paths.ts';
import { DRAFT_EXTENSION } from '../system/atomic-write.ts';
import { explained } from '../system/file-errors.ts';

const SAMPLE_PREFIX = 'sample-';
const SAMPLES = path.join(packageRoot, 'examples/samples');
const DAY_MS = 86_400_000;

const isId = (id: string): boolean => /^[^./\0][^/\0]{0,199}$/.test(id) && id !== LIVE;
const fileIn = (folder: string, name: string): string => path.join(folder, name + RECORDING_EXTENSION);
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

function idsIn(folder: string): string[] {
  const names = namesIn(folder).filter((name) => name.endsWith(RECORDING_EXTENSION));
  return names.map((name) => path.basename(name, RECORDING_EXTENSION)).filter(isId);
}

/** Oldest first. Another zescope may remove any of them meanwhile. */
function filesIn(folder: string, extension: string): { file: string; size: number; mtimeMs: number }[] {
  return namesIn(folder)
    .filter((name) => name.endsWith(extension))
    .flatMap((name) => {
      const file = path.join(folder, name);
      const stat = statSync(file, { throwIfNoEntry: false });
      return stat ? [{ file, size: stat.size, mtimeMs: stat.mtimeMs }] : [];
    })
    .sort((a, b) => a.mtimeMs - b.mtimeMs);
}

/** A recording whose writer was killed inside a commit is whole only with its journal. */
function move(file: string, target: string): void {
  renameSync(file, target);
  if (existsSync(`${file}-journal`)) renameSync(`${file}-journal`, `${target}-journal`);
}

function remove(file: string): void {
  for (const name of [file, `${file}-journal`]) rmSync(name, { recursive: true, force: true });
}

function removeOlder(folder: string, extension: string, days: number): void {
  for (const { file, mtimeMs } of filesIn(folder, extension)) {
    if (mtimeMs < Date.now() - days * DAY_MS) remove(file);
  }
}

export const isSample = (id: string): boolean => id.startsWith(SAMPLE_PREFIX);

export class LibraryFolder {
  readonly #folder: string;
  readonly #trash: string;

  constructor(
    dataDir: string,
    readonly mostBytes: number = recordingLimits.libraryBytes,
  ) {
    this.#folder = path.join(dataDir, 'recordings');
    this.#trash = path.join(this.#folder, 'trash');
  }

  /** Each recording's path, by its id. */
  all(): Map<string, string> {
    const ids = [
      ...idsIn(this.#folder).filter((id) => !isSample(id)),
      ...idsIn(SAMPLES).map((id) => SAMPLE_PREFIX + id),
    ];
    return new Map(ids.map((id) => [id, this.#pathFor(id)]));
  }

  /** By id. A file's time is that of its deletion. */
  trashed(): Map<string, { file: string; mtimeMs: number }> {
    return new Map(filesIn(this.#trash, RECORDING_EXTENSION).map((found) => [path.parse(found.file).name, found]));
  }

  /** Empties as much of the trash as `bytes` more need, oldest first. If that would not do, it refuses instead. */
  makeRoom(bytes: number): void {
    const used = sumOf(filesIn(this.#folder, RECORDING_EXTENSION), ({ size }) => size);
    let room = this.mostBytes - used - bytes;
    if (room <= 0) {
      const sizes = `${formatBytes(used)}, and its limit is ${formatBytes(this.mostBytes)}`;
      throw new ZescopeError('limit', `The library has no room for this: it holds ${sizes}.`, {
        fix: 'Delete some recordings, or start the server with a larger --library-size.',
      });
    }
    for (const { file, size } of filesIn(this.#trash, RECORDING_EXTENSION).reverse()) {
      if ((room -= size) < 0) remove(file);
    }
  }

  /** An unused id, and where its file is to be written. */
  reserve(): { id: string; file: string } {
    explained('write', this.#folder, () => mkdirSync(this.#folder, { recursive: true, mode: 0o700 }));
    const id = randomBytes(6).toString('hex');
    return { id, file: fileIn(this.#folder, id) };
  }

  has(id: string): boolean {
    return isId(id) && existsSync(this.#pathFor(id));
  }

  pathOf(id: string): string {
    if (this.has(id)) return this.#pathFor(id);
    throw new ZescopeError('not-found', `There is no recording "${id}".`);
  }

  trashedPathOf(id: string): string | undefined {
    return isId(id) && existsSync(fileIn(this.#trash, id)) ? fileIn(this.#trash, id) : undefined;
  }

  trash(id: string): void {
    const target = fileIn(this.#trash, id);
    // It is the first step in freeing a full disk.
    const write = (): void => {
      mkdirSync(this.#trash, { recursive: true });
      move(this.pathOf(id), target);
    };
    explained('write', target, () => {
      withReserve(path.dirname(this.#folder), write);
      utimesSync(target, new Date(), new Date());
    });
    this.tidy();
  }

  restore(id: string): void {
    const target = fileIn(this.#folder, id);
    if (existsSync(target)) throw new ZescopeError('conflict', `Another recording has taken the id "${id}".`);
    explained('write', target, () => move(fileIn(this.#trash, id), target));
  }

  erase(id: string): void {
    explained('write', this.#trash, () => remove(fileIn(this.#trash, id)));
  }

  /** Removes what was deleted long ago, and the drafts that a killed process left. */
  tidy(): void {
    removeOlder(this.#trash, RECORDING_EXTENSION, recordingLimits.trashDays);
    removeOlder(this.#folder, DRAFT_EXTENSION, 1);
  }

  #pathFor(id: string): string {
    return isSample(id) ? fileIn(SAMPLES, id.slice(SAMPLE_PREFIX.length)) : fileIn(this.#folder, id);
  }
}
