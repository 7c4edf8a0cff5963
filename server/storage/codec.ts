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

const fieldOffset = (position: number): number => CHECKSUM_BYTES + position * FieldHeader.size;
const planesIn = (fields: Field[]): number => (fields.length === 0 ? 1 : sumOf(fields, ({ planes }) => planes));

/** Packs the first `records` records of an array, each of one byte or whole words. Valid until the next call. */
export function pack({ buffer, byteOffset }: ArrayBufferView, records: number, recordBytes: number): Buffer {
  const stride = recordBytes >> 2;
  const planes = stride === 0 ? new Uint8Array(buffer, byteOffset, records) : planesScratch(records * recordBytes);
  const fields = stride === 0 ? [] : splitPlanes(new Int32Array(buffer, byteOffset, records * stride), stride, planes);

  let end = fieldOffset(stride);
  const block = blockScratch(end + recordBytes * zstd.compressBound(records));
  fields.forEach(({ least, planes }, position) => {
    block.writeInt32LE(least, fieldOffset(position) + FieldHeader.least);
    block[fieldOffset(position) + FieldHeader.planes] = planes;
  });
  const bytes = planesIn(fields) * records;
  const frameBytes = records < MIN_FRAME_BYTES ? bytes : records;
  for (let at = 0; at < bytes; at += frameBytes) {
    end += compressor.compress2(block.subarray(end), planes.subarray(at, at + frameBytes));
  }
  block.writeUInt32LE(crc32(block.subarray(CHECKSUM_BYTES, end)));
  return block.subarray(0, end);
}

export function checkBlock(block: unknown): asserts block is Buffer {
  if (!Buffer.isBuffer(block) || block.length < CHECKSUM_BYTES) throw damaged('a block of values is absent');
  if (block.readUInt32LE() !== crc32(block.subarray(CHECKSUM_BYTES))) {
    throw damaged('a block of values does not match its checksum');
  }
}

function readFields(block: Buffer, stride: number): Field[] {
  const fields: Field[] = [];
  for (let position = 0; position < stride; position++) {
    const planes = block.readUInt8(fieldOffset(position) + FieldHeader.planes);
    if (planes > 4) throw new Error('a word has more than four bytes');
    fields.push({ least: block.readInt32LE(fieldOffset(position) + FieldHeader.least), planes });
  }
  return fields;
}

/** The size comes from the caller and not from the block, so a forged one cannot ask for memory. */
export function unpack(codec: string, block: unknown, records: number, recordBytes: number): ArrayBuffer {
  if (codec !== CODEC) throw new ZescopeError('input', `The file uses the codec "${codec}", which this zescope lacks.`);
  checkBlock(block);
  try {
    const fields = readFields(block, recordBytes >> 2);
    const planes = planesScratch(planesIn(fields) * records);
    const frames = block.subarray(fieldOffset(fields.length));
    if (planes.length > 0 && decompressor.decompress(planes, frames) < planes.length) throw new Error('it is short');
    return (fields.length === 0 ? new Uint8Array(planes) : joinPlanes(planes, fields, records)).buffer;
  } catch (error) {
    throw damaged(`a block of values cannot be read (${messageOf(error)})`);
  }
}
