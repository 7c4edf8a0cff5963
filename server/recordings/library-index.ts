import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { RecordingList } from '../../shared/api/recordings.ts';
import { messageOf } from '../../shared/base/errors.ts';
import type { RecordingInfo } from '../../shared/recordings/recording.ts';
import { explained } from '../system/file-errors.ts';
import { takingTurns } from '../system/turns.ts';
import { stampOf } from './file-stamp.ts';
import { RecordingFile } from './file/recording-file.ts';
import { isSample } from './library-folder.ts';

/** The tables that an entry is made from, which are small in any recording. */
const LISTED_TABLES = ['about', 'notes', 'segments', 'streams', 'tracks', 'sheets'];
const CACHED_CHARACTERS = 32 * 2 ** 20;
/** Past this, a search looks for kernels in the file itself. */
const NAME_CHARACTERS = 2 ** 16;

interface Entry {
  stamp: string;
  info: RecordingInfo;
  /** What a search looks in. */
  text: string;
  hasAllNames: boolean;
}

function reading<Result>(id: string, file: string, work: (recording: RecordingFile) => Result): Result {
  const recording = RecordingFile.open(file);
  try {
    return explained('read', `the recording ${id}`, () => work(recording));
  } finally {
    recording.close();
  }
}

function describe(id: string, bytes: number, recording: RecordingFile): Omit<Entry, 'stamp'> {
  recording.verifyTables(LISTED_TABLES);
  const about = recording.about();
  const { startNs, endNs, series, spanTracks } = recording.timeline.index();
  const durationNs = series.length + spanTracks.length > 0 ? endNs - startNs : null;
  const { name, owner, format, run, command = [], devices } = about;
  const names = recording.names(NAME_CHARACTERS);
  const words = [name, owner, format?.title, run?.kernel, ...command, ...(names ?? [])];
  const deviceNames = new Set([...devices.map((device) => device.name), ...series.map((one) => one.deviceName)]);
  return {
    info: { ...about, id, bytes, sample: isSample(id), provenance: recording.provenance(), durationNs },
    text: [...words, ...deviceNames, ...recording.notes().map(({ text }) => text)].join('\n').toLowerCase(),
    hasAllNames: names !== undefined,
  };
}

/** What is listed of each recording, read again only when its file changes. */
export class LibraryIndex {
  /** By path. */
  readonly #entries = new LRUCache<string, Entry>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ text }) => text.length + 1024,
  });

  info(id: string, file: string): RecordingInfo {
    return this.#entry(id, file).info;
  }

  /** Those that have every word of `search`, newest first. */
  async list(files: Map<string, string>, search: string): Promise<RecordingList> {
    const words = search.toLowerCase().split(/\s+/);
    const { recordings, unreadable }: RecordingList = { recordings: [], unreadable: [] };
    const giveWay = takingTurns();
    for (const [id, file] of files) {
      // A thousand files take seconds to open, and viewers are served in between.
      await giveWay();
      try {
        const { info, text, hasAllNames } = this.#entry(id, file);
        const has = (word: string): boolean =>
          text.includes(word) || (!hasAllNames && reading(id, file, (recording) => recording.hasName(word)));
        if (words.every(has)) recordings.push(info);
      } catch (error) {
        if (statSync(file, { throwIfNoEntry: false })) unreadable.push({ id, message: messageOf(error) });
      }
    }
    recordings.sort((a, b) => Number(a.sample) - Number(b.sample) || b.createdMs - a.createdMs);
    return { recordings, unreadable };
  }

  /** Two writes within one tick of the file system's clock may leave the same stamp. */
  forget(file: string): void {
    this.#entries.delete(file);
  }

  #entry(id: string, file: string): Entry {
    const stamp = stampOf(file);
    let entry = this.#entries.get(file);
    if (entry?.stamp !== stamp) {
      entry = { stamp, ...reading(id, file, (recording) => describe(id, statSync(file).size, recording)) };
      this.#entries.set(file, entry);
    }
    return entry;
  }
}
