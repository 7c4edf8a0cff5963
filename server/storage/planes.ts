// Counters vary in few of their bytes. So each 32-bit field of a record is stored as its offset from the field's least
// value, one byte of all records at a time, and the high bytes that no offset needs are left out.
import { remember } from '../../shared/base/remember.ts';
import { columnsAddon } from './columns-addon.ts';

export interface Field {
  least: number;
  /** How many bytes its largest offset has, from 0 to 4. */
  planes: number;
}

const pairsByStride = new Map<number, Int32Array>();

/** Fields as the addon has them. Handing it a new array costs more than a short column's planes do. */
const pairsFor = (stride: number): Int32Array => remember(pairsByStride, stride, () => new Int32Array(2 * stride));

function measure(words: Int32Array, position: number, stride: number): Field {
  let least = words[position];
  let most = least;
  for (let at = position; at < words.length; at += stride) {
    const word = words[at];
    if (word < least) least = word;
    if (word > most) most = word;
  }
  return { least, planes: (39 - Math.clz32(most - least)) >> 3 };
}

function extract(words: Int32Array, from: number, stride: number, least: number, shift: number, out: Uint8Array): void {
  for (let record = 0; record < out.length; record++, from += stride) out[record] = (words[from] - least) >> shift;
}

function restore(plane: Uint8Array, shift: number, words: Int32Array, to: number, stride: number): void {
  for (let record = 0; record < plane.length; record++, to += stride) words[to] += plane[record] << shift;
}

/** Writes the planes of records of `stride` words to the start of `out`. */
export function splitPlanes(words: Int32Array, stride: number, out: Uint8Array): Field[] {
  const fields: Field[] = [];
  if (columnsAddon) {
    const pairs = pairsFor(stride);
    columnsAddon.splitPlanes(words, out, pairs);
    for (let at = 0; at < stride; at++) fields.push({ least: pairs[2 * at], planes: pairs[2 * at + 1] });
    return fields;
  }
  const records = words.length / stride;
  for (let position = 0, at = 0; position < stride; position++) {
    const field = (fields[position] = measure(words, position, stride));
    for (let plane = 0; plane < field.planes; plane++) {
      extract(words, position, stride, field.least, 8 * plane, out.subarray(at, (at += records)));
    }
  }
  return fields;
}

export function joinPlanes(
  bytes: Uint8Array,
  fields: Field[],
  records: number,
  room?: ArrayBuffer,
): Int32Array<ArrayBuffer> {
  const stride = fields.length;
  const words = room ? new Int32Array(room, 0, records * stride) : new Int32Array(records * stride);
  if (columnsAddon) {
    const pairs = pairsFor(stride);
    fields.forEach(({ least, planes }, position) => pairs.set([least, planes], 2 * position));
    columnsAddon.joinPlanes(bytes, pairs, words);
    return words;
  }
  for (let position = 0, at = 0; position < stride; position++) {
    const { least, planes } = fields[position];
    for (let to = position; to < words.length; to += stride) words[to] = least;
    for (let plane = 0; plane < planes; plane++) {
      restore(bytes.subarray(at, (at += records)), 8 * plane, words, position, stride);
    }
  }
  return words;
}
