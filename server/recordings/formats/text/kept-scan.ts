import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt } from '../../../../shared/base/errors.ts';

/** What native/json found in one piece of a file. The tape lasts only until the next piece. */
export interface Scanned {
  tape: Float64Array;
  texts: string[];
  closed: boolean;
  unfinishedBytes: number;
}

/** A temporary folder may be in memory. This holds some four million events. */
const MAX_BYTES = 256 * 2 ** 20;

/** It has no name, so it goes with the process, however that ends. */
function openNameless(): number {
  const file = path.join(os.tmpdir(), `zescope-scan-${randomUUID()}`);
  const fd = openSync(file, 'wx+', 0o600);
  unlinkSync(file);
  return fd;
}

/** A scan in a temporary file, from which it comes again in a fraction of the time. */
export class KeptScan {
  /** False once a piece did not fit, here or on the disk, and the file must be scanned again. */
  isWhole = true;
  readonly #pieces: (Omit<Scanned, 'tape' | 'texts'> & { tapeBytes: number; textBytes: number })[] = [];
  #fd?: number;
  #bytes = 0;

  add({ tape, texts, ...state }: Scanned): void {
    if (!this.isWhole) return;
    const json = Buffer.from(JSON.stringify(texts));
    this.#pieces.push({ ...state, tapeBytes: tape.byteLength, textBytes: json.length });
    this.#bytes += tape.byteLength + json.length;
    this.isWhole = this.#bytes <= MAX_BYTES && attempt(() => this.#write(tape, json)) === true;
    if (!this.isWhole) this.close();
  }

  *pieces(): Generator<Scanned> {
    const most = this.#pieces.reduce((bytes, piece) => Math.max(bytes, piece.tapeBytes + piece.textBytes), 0);
    const buffer = Buffer.alloc(most);
    let position = 0;
    for (const { tapeBytes, textBytes, closed, unfinishedBytes } of this.#pieces) {
      position += readSync(this.#fd!, buffer, 0, tapeBytes + textBytes, position);
      const texts = JSON.parse(buffer.toString('utf8', tapeBytes, tapeBytes + textBytes)) as string[];
      yield { tape: new Float64Array(buffer.buffer, 0, tapeBytes / 8), texts, closed, unfinishedBytes };
    }
  }

  close(): void {
    if (this.#fd !== undefined) closeSync(this.#fd);
    [this.#fd, this.isWhole] = [undefined, false];
  }

  #write(...parts: (Float64Array | Buffer)[]): true {
    for (const part of parts) writeFileSync((this.#fd ??= openNameless()), part);
    return true;
  }
}
