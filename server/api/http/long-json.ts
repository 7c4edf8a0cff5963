// The JSON of a million threads takes seconds to write, so it goes out in pieces, between which viewers are served.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { toPlainJson } from '../../../shared/protocol/json.ts';

const VALUES_PER_PIECE = 2 ** 14;

export function holdsLongArray(value: unknown): value is object {
  if (ArrayBuffer.isView(value)) return (value as Uint8Array).length > VALUES_PER_PIECE;
  return typeof value === 'object' && value !== null && Object.values(value).some(holdsLongArray);
}

async function* piecesOfArray(values: Uint8Array): AsyncGenerator<string> {
  for (let at = 0; at < values.length; at += VALUES_PER_PIECE) {
    yield (at === 0 ? '[' : ',') + toPlainJson(values.subarray(at, at + VALUES_PER_PIECE)).slice(1, -1);
    await nextTurn();
  }
  yield ']';
}

async function* piecesOfMembers(container: object): AsyncGenerator<string> {
  const isList = Array.isArray(container);
  let before = isList ? '[' : '{';
  for (const [key, member] of Object.entries(container)) {
    if (member === undefined && !isList) continue;
    yield isList ? before : `${before}${JSON.stringify(key)}:`;
    yield* jsonPieces(member);
    before = ',';
  }
  yield isList ? ']' : '}';
}

/** Together they are `toPlainJson(value)`. */
export async function* jsonPieces(value: unknown): AsyncGenerator<string> {
  if (!holdsLongArray(value)) yield toPlainJson(value);
  else yield* ArrayBuffer.isView(value) ? piecesOfArray(value as Uint8Array) : piecesOfMembers(value);
}
