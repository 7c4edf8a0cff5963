import zstd from 'zstd-napi/binding.js';
import { ZescopeError, messageOf } from '../../shared/errors.ts';

/** Each record's first bytes together, then each second byte and so on, as one zstd frame with a checksum. */
export const CODEC = 'shuffle-zstd';

const compressor = new zstd.CCtx();
compressor.setParameter(zstd.CParameter.compressionLevel, 1);
compressor.setParameter(zstd.CParameter.checksumFlag, 1);
const decompressor = new zstd.DCtx();

let planes = new Uint8Array(0);
let packed = Buffer.alloc(0);

function planesOf(bytes: number): Uint8Array {
  if (planes.length < bytes) {
    planes = new Uint8Array(bytes);
    packed = Buffer.alloc(zstd.compressBound(bytes));
  }
  return planes.subarray(0, bytes);
}

function shuffle(words: Uint32Array, wordsPerRecord: number, out: Uint8Array): void {
  const records = words.length / wordsPerRecord;
  for (let field = 0; field < wordsPerRecord; field++) {
    for (let at = field * 4 * records, from = field; from < words.length; at++, from += wordsPerRecord) {
      const word = words[from];
      out[at] = word;
      out[at + records] = word >>> 8;
      out[at + 2 * records] = word >>> 16;
      out[at + 3 * records] = word >>> 24;
    }
  }
}

function unshuffle(bytes: Uint8Array, wordsPerRecord: number, words: Uint32Array): void {
  const records = words.length / wordsPerRecord;
  for (let field = 0; field < wordsPerRecord; field++) {
    for (let at = field * 4 * records, to = field; to < words.length; at++, to += wordsPerRecord) {
      words[to] =
        bytes[at] | (bytes[at + records] << 8) | (bytes[at + 2 * records] << 16) | (bytes[at + 3 * records] << 24);
    }
  }
}

/** Packs the first `records` records of an array. The result is valid until the next call. */
export function pack({ buffer, byteOffset }: ArrayBufferView, records: number, recordBytes: number): Buffer {
  const bytes = planesOf(records * recordBytes);
  if (recordBytes === 1) bytes.set(new Uint8Array(buffer, byteOffset, records));
  else shuffle(new Uint32Array(buffer, byteOffset, bytes.length / 4), recordBytes / 4, bytes);
  return packed.subarray(0, compressor.compress2(packed, bytes));
}

export function damaged(detail: string): ZescopeError {
  return new ZescopeError('input', `The file is damaged: ${detail}.`);
}

/** The size comes from the caller and not from the frame, so a forged frame cannot ask for memory. */
export function unpack(codec: string, data: unknown, records: number, recordBytes: number): ArrayBuffer {
  if (codec !== CODEC) throw new ZescopeError('input', `The file uses the codec "${codec}", which this zescope lacks.`);
  const bytes = planesOf(records * recordBytes);
  try {
    if (!(data instanceof Uint8Array)) throw new Error('it is absent');
    if (decompressor.decompress(bytes, data) !== bytes.length) throw new Error('it is too short');
  } catch (error) {
    throw damaged(`a block of samples cannot be read (${messageOf(error)})`);
  }
  if (recordBytes === 1) return bytes.slice().buffer;
  const words = new Uint32Array(bytes.length / 4);
  unshuffle(bytes, recordBytes / 4, words);
  return words.buffer;
}
