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

/** A frame in pieces, among which are the message's own arrays, not copied. */
export function frameParts(message: unknown): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  let arrayBytes = 0;

  function mark(value: unknown): unknown {
    if (typeof value === 'bigint') return { $: 'bigint', text: String(value) };
    if (typeof value === 'number') return Number.isFinite(value) ? value : { $: 'number', text: String(value) };
    if (typeof value !== 'object' || value === null) return value;
    if (ArrayBuffer.isView(value)) {
      const type = arrayTypeNames.find((name) => value instanceof arrayTypes[name]) ?? 'u8';
      const at = arrayBytes;
      addPart(arrays, value);
      if (value.byteLength % 8 !== 0) addPart(arrays, PADDING.subarray(0, 8 - (value.byteLength % 8)));
      arrayBytes += padded(value.byteLength);
      return { $: type, at, length: value.byteLength / arrayTypes[type].BYTES_PER_ELEMENT };
    }
    if (Array.isArray(value)) return value.map(mark);
    const entries = Object.entries(value).map(([key, item]): [string, unknown] => [key, mark(item)]);
    return hasMarkerKey(value) ? { $: 'object', entries } : Object.fromEntries(entries);
  }

  const json = new TextEncoder().encode(JSON.stringify(mark(message) ?? null));
  const head = new Uint8Array(padded(4 + json.length));
  new DataView(head.buffer).setUint32(0, json.length, true);
  head.set(json, 4);
  return [head, ...arrays];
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
