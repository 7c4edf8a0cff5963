import { Readable, pipeline } from 'node:stream';
import { createGunzip, constants } from 'node:zlib';
import { ZescopeError, errorCode, messageOf } from '../../../../shared/base/errors.ts';
import { importLimits } from '../../../../shared/base/limits.ts';
import { decoderFor } from '../../../../shared/base/text.ts';
import { refuseAbove, refuseLargeImport } from '../limits.ts';
import type { Warnings } from '../warnings.ts';

/** Enough to reach a table that follows a program's own output. */
const HEAD_BYTES = 4 * 2 ** 20;
/** A string this short is collected while it is young, which is cheap. */
const TEXT_BYTES = 2 ** 15;

/** Gives a file's bytes from the start, each time it is called. A piece lasts only until the next is asked for. */
export type OpenBytes = () => AsyncIterable<Buffer>;

/** A file as text, whatever it was saved as. */
export interface TextFile {
  /** Its beginning, to tell the format by. */
  head: string;
  /** All of it, as often as it is iterated. */
  chunks: AsyncIterable<string>;
  /** The same in UTF-8, in pieces that last only until the next. */
  utf8: AsyncIterable<Buffer>;
}

/** For a reader that holds on to the pieces. */
async function* copies(pieces: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  for await (const piece of pieces) yield Buffer.from(piece);
}

async function headOf(source: AsyncIterable<Buffer>): Promise<Buffer> {
  const taken: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of copies(source)) {
    taken.push(chunk);
    if ((bytes += chunk.length) >= HEAD_BYTES) break;
  }
  return Buffer.concat(taken);
}

const gunzip = (source: AsyncIterable<Buffer>, options: object): AsyncIterable<Buffer> =>
  pipeline(Readable.from(copies(source), { highWaterMark: 1 }), createGunzip(options), () => {});

/** Unpacking takes a fraction of the time of reading, so an archive's size and checksum are tested first. */
async function testArchive(source: AsyncIterable<Buffer>, warnings: Warnings): Promise<void> {
  let bytes = 0;
  try {
    for await (const chunk of gunzip(source, { chunkSize: 2 ** 21 })) refuseLargeImport((bytes += chunk.length));
  } catch (error) {
    if (!errorCode(error).startsWith('Z_')) throw error;
    if (errorCode(error) === 'Z_BUF_ERROR') return warnings.add('gzip', 'The gzip archive is cut off.');
    throw new ZescopeError('input', `The gzip archive is damaged: ${messageOf(error)}.`);
  }
}

export async function openText(openFile: OpenBytes, warnings: Warnings): Promise<TextFile> {
  let open = openFile;
  let head = await headOf(open());
  if (head[0] === 0x1f && head[1] === 0x8b) {
    await testArchive(openFile(), warnings);
    // A sync flush lets a cut-off archive give what it has.
    open = () => gunzip(openFile(), { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 });
    head = await headOf(open());
  }
  const headDecoder = decoderFor(head);
  // A byte order mark is no part of the text, and only decoding drops it.
  const isBareUtf8 = headDecoder.encoding === 'utf-8' && head[0] < 0x80;
  async function* chunks(): AsyncGenerator<string> {
    const decoder = new TextDecoder(headDecoder.encoding);
    for await (const chunk of open()) {
      for (let at = 0; at < chunk.length; at += TEXT_BYTES)
        yield decoder.decode(chunk.subarray(at, at + TEXT_BYTES), { stream: true });
    }
  }
  async function* utf8(): AsyncIterator<Buffer> {
    if (isBareUtf8) yield* open();
    else for await (const chunk of chunks()) yield Buffer.from(chunk);
  }
  return {
    head: headDecoder.decode(head),
    chunks: { [Symbol.asyncIterator]: chunks },
    utf8: { [Symbol.asyncIterator]: utf8 },
  };
}

export const linesOf = (text: string): string[] => text.split(text.includes('\r') ? /\r*\n|\r/ : '\n');

/** `ended` is false for a last line that no line break follows. */
export async function forEachLine(
  { chunks }: TextFile,
  visit: (line: string, number: number, ended: boolean) => void,
): Promise<void> {
  let rest = '';
  // A CR at the end may be half of a CRLF.
  let held = '';
  let number = 0;
  for await (const chunk of chunks) {
    const text = held + chunk;
    held = text.endsWith('\r') ? '\r' : '';
    // Only new text is searched, or a long line would be read again with each chunk.
    const lines = linesOf(text.slice(0, text.length - held.length));
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    refuseAbove(rest.length, importLimits.recordCharacters, 'characters in a line');
    for (const line of lines) visit(line, ++number, true);
  }
  if (rest !== '' || held !== '') visit(rest, number + 1, held !== '');
}

/** A copy that does not keep alive the chunk that the text was sliced from. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
