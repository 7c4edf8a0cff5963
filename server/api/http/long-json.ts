// The JSON of a million threads takes seconds to write, so it goes out in pieces, between which viewers are served.
import { FrameWriter, frameHead } from '../../../shared/protocol/frame.ts';
import { toPlainJson } from '../../../shared/protocol/json.ts';
import { FileBytes } from '../../system/file-bytes.ts';
import { takingTurns } from '../../system/turns.ts';

const VALUES_PER_PIECE = 2 ** 13;
/** A multiple of three, so that only the last piece of base64 is padded. */
const BYTES_PER_PIECE = 3 * 2 ** 16;

interface Encoding {
  json: (value: unknown) => string;
  /** Whether typed arrays are written out in the JSON. */
  spellsArrays: boolean;
}

const PLAIN: Encoding = { json: (value) => toPlainJson(value), spellsArrays: true };

/** How many values it holds, counted only until they are more than fit in a piece. */
function sizeOf(value: unknown, encoding: Encoding, room = VALUES_PER_PIECE): number {
  if (typeof value !== 'object' || value === null) return 1;
  if (value instanceof FileBytes && encoding.spellsArrays) return Infinity;
  if (ArrayBuffer.isView(value)) return encoding.spellsArrays ? 1 + (value as Uint8Array).length : 1;
  let size = 1;
  for (const member of Array.isArray(value) ? value : Object.values(value)) {
    if ((size += sizeOf(member, encoding, room - size)) > room) break;
  }
  return size;
}

export const isLong = (value: unknown): boolean => sizeOf(value, PLAIN) > VALUES_PER_PIECE;

function* piecesOfArray(values: Uint8Array, { json }: Encoding): Generator<string> {
  for (let at = 0; at < values.length; at += VALUES_PER_PIECE) {
    yield (at === 0 ? '[' : ',') + json(values.subarray(at, at + VALUES_PER_PIECE)).slice(1, -1);
  }
  yield ']';
}

function* piecesOfFile({ buffer, byteOffset, length }: FileBytes): Generator<string> {
  const bytes = Buffer.from(buffer, byteOffset, length);
  yield '"';
  for (let at = 0; at < length; at += BYTES_PER_PIECE) yield bytes.toString('base64', at, at + BYTES_PER_PIECE);
  yield '"';
}

function* piecesOfList(items: unknown[], encoding: Encoding): Generator<string> {
  for (let from = 0, to = 0; from < items.length; from = to) {
    yield from === 0 ? '[' : ',';
    let size = sizeOf(items[to++], encoding);
    while (to < items.length && (size += sizeOf(items[to], encoding)) <= VALUES_PER_PIECE) to++;
    if (to === from + 1) yield* piecesOf(items[from], encoding);
    else yield encoding.json(items.slice(from, to)).slice(1, -1);
  }
  yield ']';
}

function* piecesOfObject(fields: object, encoding: Encoding): Generator<string> {
  const members = Object.entries(fields).filter(([, member]) => member !== undefined);
  yield '{';
  for (const [position, [key, member]] of members.entries()) {
    yield `${position > 0 ? ',' : ''}${JSON.stringify(key)}:`;
    yield* piecesOf(member, encoding);
  }
  yield '}';
}

function piecesOf(value: unknown, encoding: Encoding): Iterable<string> {
  if (sizeOf(value, encoding) <= VALUES_PER_PIECE) return [encoding.json(value)];
  // A frame writes an object with a `$` key in a form of its own.
  if (!encoding.spellsArrays && Object.hasOwn(value as object, '$')) return [encoding.json(value)];
  if (value instanceof FileBytes) return piecesOfFile(value);
  if (ArrayBuffer.isView(value)) return piecesOfArray(value as Uint8Array, encoding);
  return Array.isArray(value) ? piecesOfList(value, encoding) : piecesOfObject(value as object, encoding);
}

/** Together they are `toPlainJson(value)`, but that files are in base64. */
export async function* jsonPieces(value: unknown, encoding = PLAIN): AsyncGenerator<string> {
  const giveWay = takingTurns();
  for (const piece of piecesOf(value, encoding)) {
    yield piece;
    await giveWay();
  }
}

/** Together they are `encodeFrame(value)`. */
export async function framePieces(value: unknown): Promise<Uint8Array[]> {
  const writer = new FrameWriter();
  const json: Uint8Array[] = [];
  for await (const piece of jsonPieces(value, { json: writer.json, spellsArrays: false }))
    json.push(Buffer.from(piece));
  return [frameHead(json), ...writer.arrays];
}
