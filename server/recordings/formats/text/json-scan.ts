// Runs native/json over a file. Its scanner.h says what it finds.
import { compress, decompress } from 'zstd-napi';
import { importLimits } from '../../../../shared/base/limits.ts';
import { loadAddon } from '../../../system/addons.ts';
import { refuseAbove } from '../limits.ts';
import type { TextFile } from './text-file.ts';

/** What it found in one piece of the file. */
export interface Scanned {
  tape: Float64Array;
  texts: string[];
  closed: boolean;
  unfinishedBytes: number;
}

interface JsonAddon {
  openScanner(stopsWhenClosed: boolean, findsShapes: boolean): (piece: Uint8Array) => Scanned;
}

export interface Scanning {
  /** Only the objects of the list whose `[` this pattern ends in. Such a list is expected to be closed. */
  list?: RegExp;
  /** Objects that differ only in their numbers may come as the same object, with its numbers changed. */
  reuses?: boolean;
  /** It will be read again. What was found is kept for that, compressed, unless it grows too large. */
  remembers?: boolean;
}

const MAX_START = 256;
const MAX_REMEMBERED_BYTES = 32 * 2 ** 20;
const TAIL_BYTES = 2 ** 16;

/** The bytes that follow the first match of a pattern of ASCII. */
async function* after(pieces: AsyncIterable<Buffer>, start: RegExp): AsyncIterable<Buffer> {
  let searched: string | undefined = '';
  for await (const piece of pieces) {
    if (searched === undefined) {
      yield piece;
      continue;
    }
    searched = searched.slice(-MAX_START) + piece.toString('latin1');
    const match = start.exec(searched);
    if (!match) continue;
    yield Buffer.from(searched.slice(match.index + match[0].length), 'latin1');
    searched = undefined;
  }
}

type Packed = Omit<Scanned, 'tape' | 'texts'> & { tape: Buffer; texts: Buffer };

/** A copy, as what `compress` gives has room for the worst case. */
const compressed = (bytes: Uint8Array): Buffer => Buffer.from(compress(bytes, { compressionLevel: -1 }));

function packed({ tape, texts, ...state }: Scanned): Packed {
  return {
    ...state,
    tape: compressed(new Uint8Array(tape.buffer)),
    texts: compressed(Buffer.from(JSON.stringify(texts))),
  };
}

function unpacked({ tape, texts, ...state }: Packed): Scanned {
  // A pool's buffers are aligned to 8 bytes.
  const { buffer, byteOffset, length } = decompress(tape);
  return {
    ...state,
    tape: new Float64Array(buffer, byteOffset, length / 8),
    texts: JSON.parse(decompress(texts).toString()) as string[],
  };
}

export class JsonScan {
  /** Once it has been read to the end of its list: the text around there, byte for byte. */
  tail = '';
  readonly #file: TextFile;
  readonly scanning: Scanning;
  #remembered?: Packed[];
  #isRead = false;

  constructor(file: TextFile, scanning: Scanning) {
    this.#file = file;
    this.scanning = scanning;
  }

  async *pieces(): AsyncIterable<Scanned> {
    if (this.#remembered) {
      for (const piece of this.#remembered) yield unpacked(piece);
      return;
    }
    let kept = this.scanning.remembers && !this.#isRead ? ([] as Packed[]) : undefined;
    let keptBytes = 0;
    for await (const found of this.#scan()) {
      if (kept) {
        const { tape, texts } = kept[kept.push(packed(found)) - 1];
        if ((keptBytes += tape.length + texts.length) > MAX_REMEMBERED_BYTES) kept = undefined;
      }
      yield found;
    }
    [this.#remembered, this.#isRead] = [kept, true];
  }

  async *#scan(): AsyncIterable<Scanned> {
    const { list, reuses = false } = this.scanning;
    const scan = loadAddon<JsonAddon>('json').openScanner(list !== undefined, reuses);
    let tail: Buffer[] | undefined;
    for await (const piece of list ? after(this.#file.utf8, list) : this.#file.utf8) {
      if (tail) {
        if (Buffer.concat((tail = [...tail, piece])).length > tail[0].length + TAIL_BYTES) break;
        continue;
      }
      const found = scan(piece);
      refuseAbove(found.unfinishedBytes, importLimits.recordCharacters, 'characters in a JSON object');
      yield found;
      if (list && found.closed) tail = [piece];
    }
    this.tail = Buffer.concat(tail ?? []).toString('latin1');
  }
}
