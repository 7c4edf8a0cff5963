import { pipeline, type Readable } from 'node:stream';
import { createGunzip, constants } from 'node:zlib';
import { ZescopeError, errorCode, messageOf } from '../../../../shared/base/errors.ts';
import { importLimits } from '../../../../shared/base/limits.ts';
import { decoderFor } from '../../../../shared/base/text.ts';
import { refuseAbove, refuseLargeImport } from '../limits.ts';

/** Enough to reach a table that follows a program's own output. */
const HEAD_BYTES = 4 * 2 ** 20;

/** A file as text, whatever it was saved as. It can be read once. */
export interface TextFile {
  /** Its beginning, to tell the format by. */
  head: string;
  /** All of it, the beginning included. */
  chunks: AsyncIterable<string>;
}

/** Takes at least `size` bytes from the front of a stream, and gives back a stream that still has them. */
async function peek(
  source: AsyncIterable<Buffer>,
  size: number,
): Promise<{ head: Buffer; whole: AsyncIterable<Buffer> }> {
  const iterator = source[Symbol.asyncIterator]();
  const taken: Buffer[] = [];
  for (let bytes = 0; bytes < size;) {
    const next = await iterator.next();
    if (next.done) break;
    taken.push(next.value);
    bytes += next.value.length;
  }
  async function* whole(): AsyncIterable<Buffer> {
    yield* taken.splice(0);
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: Buffer.concat(taken), whole: whole() };
}

async function* gunzip(source: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  // A sync flush lets a cut-off archive give what it has.
  const inflater = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 });
  let bytes = 0;
  try {
    for await (const chunk of pipeline(source, inflater, () => {}) as Readable as AsyncIterable<Buffer>) {
      refuseLargeImport((bytes += chunk.length));
      yield chunk;
    }
  } catch (error) {
    if (!errorCode(error).startsWith('Z_')) throw error;
    throw new ZescopeError('input', `The gzip archive is damaged: ${messageOf(error)}.`);
  }
}

export async function openText(source: AsyncIterable<Buffer>): Promise<TextFile> {
  let { head, whole } = await peek(source, HEAD_BYTES);
  if (head[0] === 0x1f && head[1] === 0x8b) ({ head, whole } = await peek(gunzip(whole), HEAD_BYTES));
  const decoder = decoderFor(head);
  async function* chunks(): AsyncIterable<string> {
    for await (const chunk of whole) yield decoder.decode(chunk, { stream: true });
  }
  return { head: decoder.decode(head), chunks: chunks() };
}

export const linesOf = (text: string): string[] => text.split(text.includes('\r') ? /\r*\n|\r/ : '\n');

/** `ended` is false for a last line that no line break follows. */
export async function forEachLine(
  { chunks }: TextFile,
  visit: (line: string, number: number, ended: boolean) => void,
): Promise<void> {
  let rest = '';
  let number = 0;
  for await (const chunk of chunks) {
    const text = rest + chunk;
    // A CR at the end may be half of a CRLF.
    const held = text.endsWith('\r') ? '\r' : '';
    const lines = linesOf(text.slice(0, text.length - held.length));
    rest = lines.pop()! + held;
    refuseAbove(rest.length, importLimits.recordCharacters, 'characters in a line');
    for (const line of lines) visit(line, ++number, true);
  }
  if (rest !== '') visit(rest.replace(/\r$/, ''), number + 1, rest.endsWith('\r'));
}

/** A copy that does not keep alive the chunk that the text was sliced from. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
