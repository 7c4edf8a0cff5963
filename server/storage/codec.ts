// A packed block is a CRC-32 of the rest, each field's least value and number of planes, and the planes as zstd frames.
// Records of one byte have no fields, and are their own plane.
import { crc32 } from 'node:zlib';
import zstd from 'zstd-napi/binding.js';
import { ZescopeError, messageOf } from '../../shared/base/errors.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { damaged } from '../system/damaged-file.ts';
import { joinPlanes, splitPlanes, type Field } from './planes.ts';

export const CODEC = 'planes-zstd';

const CHECKSUM_BYTES = 4;
const FieldHeader = { least: 0, planes: 4, size: 5 } as const;
/** A plane this long repays a frame of its own, whose code then fits it alone. */
const MIN_FRAME_BYTES = 1024;

/** ZSTD_c_literalCompressionMode, which zstd-napi does not name. */
const LITERAL_COMPRESSION = 1002 as zstd.CParameter;

const compressor = new zstd.CCtx();
// Noise has no matches worth a close search, and gains from Huffman coding, which such a fast level would leave out.
compressor.setParameter(zstd.CParameter.compressionLevel, -8);
compressor.setParameter(zstd.CParameter.minMatch, 7);
compressor.setParameter(LITERAL_COMPRESSION, 1);
const decompressor = new zstd.DCtx();

function scratch(): (bytes: number) => Buffer {
  let buffer = Buffer.alloc(0);
  return (bytes) => (buffer.length < bytes ? (buffer = Buffer.allocUnsafeSlow(bytes)) : buffer.subarray(0, bytes));
}
const [planesScratch, blockScratch] = [scratch(), scratch()];

const headerBytes = (recordBytes: number): number => (recordBytes >> 2) * FieldHeader.size;
const planesIn = (fields: Field[]): number => (fields.length === 0 ? 1 : sumOf(fields, ({ planes }) => planes));

function writeFields(block: Buffer, at: number, fields: Field[]): void {
  for (const { least, planes } of fields) {
    block.writeInt32LE(least, at + FieldHeader.least);
    block[at + FieldHeader.planes] = planes;
    at += FieldHeader.size;
  }
}

function withChecksum(block: Buffer, end: number): Buffer {
  block.writeUInt32LE(crc32(block.subarray(CHECKSUM_BYTES, end)));
  return block.subarray(0, end);
}

/** Packs the first `records` records of an array, each of one byte or whole words. Valid until the next call. */
export function pack({ buffer, byteOffset }: ArrayBufferView, records: number, recordBytes: number): Buffer {
  const stride = recordBytes >> 2;
  const planes = stride === 0 ? new Uint8Array(buffer, byteOffset, records) : planesScratch(records * recordBytes);
  const fields = stride === 0 ? [] : splitPlanes(new Int32Array(buffer, byteOffset, records * stride), stride, planes);

  let end = CHECKSUM_BYTES + headerBytes(recordBytes);
  const block = blockScratch(end + recordBytes * zstd.compressBound(records));
  writeFields(block, CHECKSUM_BYTES, fields);
  const bytes = planesIn(fields) * records;
  const frameBytes = records < MIN_FRAME_BYTES ? bytes : records;
  for (let at = 0; at < bytes; at += frameBytes) {
    end += compressor.compress2(block.subarray(end), planes.subarray(at, at + frameBytes));
  }
  return withChecksum(block, end);
}

/** Where in a buffer some records start. */
export interface Records {
  at: number;
  recordBytes: number;
}

/** Several arrays of `records` records in one block, as fields and planes that are not compressed. Valid as `pack`'s. */
export function packTogether(buffer: ArrayBuffer, arrays: Records[], records: number): Buffer {
  const block = blockScratch(
    CHECKSUM_BYTES + sumOf(arrays, ({ recordBytes }) => headerBytes(recordBytes) + records * recordBytes),
  );
  let end = CHECKSUM_BYTES;
  for (const { at, recordBytes } of arrays) {
    const [stride, planesAt] = [recordBytes >> 2, end + headerBytes(recordBytes)];
    const planes = new Uint8Array(block.buffer, block.byteOffset + planesAt, records * recordBytes);
    const fields = stride === 0 ? [] : splitPlanes(new Int32Array(buffer, at, records * stride), stride, planes);
    if (stride === 0) planes.set(new Uint8Array(buffer, at, records));
    writeFields(block, end, fields);
    end = planesAt + planesIn(fields) * records;
  }
  return withChecksum(block, end);
}

export function checkBlock(block: unknown): asserts block is Buffer {
  if (!Buffer.isBuffer(block) || block.length < CHECKSUM_BYTES) throw damaged('a block of values is absent');
  if (block.readUInt32LE() !== crc32(block.subarray(CHECKSUM_BYTES))) {
    throw damaged('a block of values does not match its checksum');
  }
}

function readFields(block: Buffer, from: number, recordBytes: number): Field[] {
  const fields: Field[] = [];
  for (let at = from; at < from + headerBytes(recordBytes); at += FieldHeader.size) {
    const planes = block.readUInt8(at + FieldHeader.planes);
    if (planes > 4) throw new Error('a word has more than four bytes');
    fields.push({ least: block.readInt32LE(at + FieldHeader.least), planes });
  }
  return fields;
}

const recordsOf = (planes: Uint8Array, fields: Field[], records: number, room?: ArrayBuffer): ArrayBuffer =>
  (fields.length === 0 ? new Uint8Array(planes) : joinPlanes(planes, fields, records, room)).buffer;

function reading<Result>(block: unknown, read: (block: Buffer) => Result): Result {
  checkBlock(block);
  try {
    return read(block);
  } catch (error) {
    throw damaged(`a block of values cannot be read (${messageOf(error)})`);
  }
}

/**
 * The size comes from the caller and not from the block, so a forged one cannot ask for memory. Records of whole words go
 * to the start of `room`, if that is given.
 */
export function unpack(
  codec: string,
  block: unknown,
  records: number,
  recordBytes: number,
  room?: ArrayBuffer,
): ArrayBuffer {
  if (codec !== CODEC) throw new ZescopeError('input', `The file uses the codec "${codec}", which this zescope lacks.`);
  return reading(block, (bytes) => {
    const fields = readFields(bytes, CHECKSUM_BYTES, recordBytes);
    const planes = planesScratch(planesIn(fields) * records);
    const frames = bytes.subarray(CHECKSUM_BYTES + headerBytes(recordBytes));
    if (planes.length > 0 && decompressor.decompress(planes, frames) < planes.length) throw new Error('it is short');
    return recordsOf(planes, fields, records, room);
  });
}

/** The arrays of `packTogether`, by the size of each one's records. */
export function unpackTogether(block: unknown, sizes: number[], records: number): ArrayBuffer[] {
  return reading(block, (bytes) => {
    let at = CHECKSUM_BYTES;
    return sizes.map((recordBytes) => {
      const fields = readFields(bytes, at, recordBytes);
      const planesAt = at + headerBytes(recordBytes);
      at = planesAt + planesIn(fields) * records;
      if (at > bytes.length) throw new Error('it is short');
      return recordsOf(bytes.subarray(planesAt, at), fields, records);
    });
  });
}
