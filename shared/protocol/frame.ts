// One binary encoding for pipes, sockets and HTTP: JSON, with typed arrays carried raw behind it.
// A frame is a little-endian u32 giving the JSON's length, the JSON, then each array on an 8-byte boundary.
import { ZescopeError, messageOf } from '../base/errors.ts';
import { sumOf } from '../base/numbers.ts';

export const FRAME_CONTENT_TYPE = 'application/vnd.zescope.frame';

const arrayTypes = {
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  u32: Uint32Array,
  i32: Int32Array,
  u64: BigUint64Array,
  i64: BigInt64Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;
type ArrayTypeName = keyof typeof arrayTypes;
const arrayTypeNames = Object.keys(arrayTypes) as ArrayTypeName[];
const nameOfArrayType = new Map<unknown, ArrayTypeName>(arrayTypeNames.map((name) => [arrayTypes[name], name]));

/** Stands in the JSON for what JSON cannot hold. An object that has a `$` key of its own is sent as its entries. */
type Marker =
  | { $: ArrayTypeName; at: number; length: number }
  | { $: 'bigint' | 'number'; text: string }
  | { $: 'object'; entries: [string, unknown][] };

const padded = (bytes: number): number => Math.ceil(bytes / 8) * 8;
const hasMarkerKey = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, '$');

const PADDING = new Uint8Array(7);

/** Neighbours in one buffer become one part, which is quicker to write. */
function addPart(parts: Uint8Array[], { buffer, byteOffset, byteLength }: ArrayBufferView): void {
  const last = parts.at(-1);
  const joined = last?.buffer === buffer && last.byteOffset + last.length === byteOffset ? parts.pop()!.length : 0;
  parts.push(new Uint8Array(buffer, byteOffset - joined, joined + byteLength));
}

/** Writes a message's JSON, whole or part by part, and gathers the arrays that go behind it. */
export class FrameWriter {
  /** The message's own, not copied. */
  readonly arrays: Uint8Array[] = [];
  #arrayBytes = 0;

  readonly json = (value: unknown): string => JSON.stringify(this.#mark(value) ?? null);

  #mark(value: unknown): unknown {
    if (typeof value === 'bigint') return { $: 'bigint', text: String(value) };
    if (typeof value === 'number') return Number.isFinite(value) ? value : { $: 'number', text: String(value) };
    if (typeof value !== 'object' || value === null) return value;
    if (ArrayBuffer.isView(value)) return this.#add(value);
    if (Array.isArray(value)) return value.map((item) => this.#mark(item));
    // Most objects need no marker, and so no copy.
    let fields = value as Record<string, unknown>;
    for (const key of Object.keys(fields)) {
      const marked = this.#mark(fields[key]);
      if (marked === fields[key]) continue;
      if (fields === value) fields = { ...fields };
      fields[key] = marked;
    }
    return hasMarkerKey(fields) ? { $: 'object', entries: Object.entries(fields) } : fields;
  }

  #add(array: ArrayBufferView): Marker {
    const type = nameOfArrayType.get(array.constructor) ?? 'u8';
    const at = this.#arrayBytes;
    addPart(this.arrays, array);
    if (array.byteLength % 8 !== 0) addPart(this.arrays, PADDING.subarray(0, 8 - (array.byteLength % 8)));
    this.#arrayBytes += padded(array.byteLength);
    return { $: type, at, length: array.byteLength / arrayTypes[type].BYTES_PER_ELEMENT };
  }
}

/** What comes before a frame's arrays, from the pieces of its JSON. */
export function frameHead(json: Uint8Array[]): Uint8Array {
  const bytes = sumOf(json, ({ length }) => length);
  const head = new Uint8Array(padded(4 + bytes));
  new DataView(head.buffer).setUint32(0, bytes, true);
  let at = 4;
  for (const piece of json) {
    head.set(piece, at);
    at += piece.length;
  }
  return head;
}

/** A frame in pieces, among which are the message's own arrays, not copied. */
export function frameParts(message: unknown): Uint8Array[] {
  const writer = new FrameWriter();
  return [frameHead([new TextEncoder().encode(writer.json(message))]), ...writer.arrays];
}

/** As much of its JSON as it has. */
export function jsonOfFrame({ buffer, byteOffset, length }: Uint8Array): Uint8Array {
  const stated = length < 4 ? 0 : new DataView(buffer, byteOffset, length).getUint32(0, true);
  return new Uint8Array(buffer, byteOffset, length).subarray(4, 4 + stated);
}

export function encodeFrame(message: unknown): Uint8Array<ArrayBuffer> {
  const parts = frameParts(message);
  const frame = new Uint8Array(sumOf(parts, ({ length }) => length));
  let at = 0;
  for (const part of parts) {
    frame.set(part, at);
    at += part.length;
  }
  return frame;
}

/** Changes objects in place. A reviver would make parsing several times slower. */
function unmark(value: unknown, resolve: (marker: Exclude<Marker, { $: 'object' }>) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => unmark(item, resolve));
  const fields = value as Record<string, unknown>;
  if (hasMarkerKey(value)) {
    const marker = value as Marker;
    if (marker.$ !== 'object') return resolve(marker);
    return Object.fromEntries(marker.entries.map(([key, item]) => [key, unmark(item, resolve)]));
  }
  for (const key of Object.keys(fields)) fields[key] = unmark(fields[key], resolve);
  return fields;
}

/** The arrays in the result are views of `bytes` wherever alignment allows. */
export function decodeFrame(bytes: Uint8Array): unknown {
  const frame = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  try {
    const jsonEnd = 4 + new DataView(frame.buffer, frame.byteOffset, frame.length).getUint32(0, true);
    if (jsonEnd > frame.length) throw new RangeError('it is cut short');
    const arraysStart = padded(jsonEnd);

    return unmark(JSON.parse(new TextDecoder().decode(frame.subarray(4, jsonEnd))), (marker) => {
      if ('text' in marker) return marker.$ === 'bigint' ? BigInt(marker.text) : Number(marker.text);
      if (!arrayTypeNames.includes(marker.$)) throw new RangeError('an array has an unknown type');
      const type = arrayTypes[marker.$];
      const end = arraysStart + marker.at + marker.length * type.BYTES_PER_ELEMENT;
      const whole = Number.isInteger(marker.at) && Number.isInteger(marker.length);
      if (!whole || marker.at < 0 || end > frame.length) throw new RangeError('an array lies outside it');
      return new type(frame.buffer as ArrayBuffer, frame.byteOffset + arraysStart + marker.at, marker.length);
    });
  } catch (error) {
    throw new ZescopeError('input', `Malformed binary frame: ${messageOf(error)}`);
  }
}
