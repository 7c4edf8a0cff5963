// Runs native/json over a file. Its scanner.h says what it finds.
import { importLimits } from '../../../../shared/base/limits.ts';
import { loadAddon } from '../../../system/addons.ts';
import { refuseAbove } from '../limits.ts';
import { KeptScan, type Scanned } from './kept-scan.ts';
import type { TextFile } from './text-file.ts';

interface JsonAddon {
  openScanner(stopsWhenClosed: boolean, findsShapes: boolean): (piece: Uint8Array) => Scanned;
}

export interface Scanning {
  /** Only the objects of the list whose `[` this pattern ends in. Such a list is expected to be closed. */
  list?: RegExp;
  /** They are a trace's events, of which those that differ only in their numbers may share a shape. */
  findsShapes?: boolean;
  /** It will be read again. What was found is kept for that, until `close`. */
  remembers?: boolean;
}

const MAX_START = 256;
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

export class JsonScan {
  /** Once it has been read to the end of its list: the text around there, byte for byte. */
  tail = '';
  readonly #file: TextFile;
  readonly scanning: Scanning;
  readonly #kept = new KeptScan();
  #isRead = false;

  constructor(file: TextFile, scanning: Scanning) {
    this.#file = file;
    this.scanning = scanning;
  }

  async *pieces(): AsyncIterable<Scanned> {
    const keeps = this.scanning.remembers;
    if (keeps && this.#isRead && this.#kept.isWhole) {
      yield* this.#kept.pieces();
      return;
    }
    for await (const found of this.#scan()) {
      if (keeps) this.#kept.add(found);
      yield found;
    }
    this.#isRead = true;
  }

  close(): void {
    this.#kept.close();
  }

  async *#scan(): AsyncIterable<Scanned> {
    const { list, findsShapes = false } = this.scanning;
    const scan = loadAddon<JsonAddon>('json').openScanner(list !== undefined, findsShapes);
    let [tail, mostTail] = ['', 0];
    for await (const piece of list ? after(this.#file.utf8, list) : this.#file.utf8) {
      if (mostTail > 0) {
        if ((tail += piece.toString('latin1')).length > mostTail) break;
        continue;
      }
      const found = scan(piece);
      refuseAbove(found.unfinishedBytes, importLimits.recordCharacters, 'characters in a JSON object');
      yield found;
      if (list && found.closed) [tail, mostTail] = [piece.toString('latin1'), piece.length + TAIL_BYTES];
    }
    this.tail = tail;
  }
}
