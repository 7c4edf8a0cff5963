// How a chunk's arrays lie in blocks: its times, then each column, in a block each or joined in one.
import { arrayOfType, type ColumnData, type Table } from '../../shared/model/series.ts';
import { damaged } from '../system/damaged-file.ts';
import { NodeTime, RowTime, Summary, type Chunk } from './chunk.ts';
import { CODEC, pack, unpack } from './codec.ts';

/** A block costs far more to write than a few hundred values do, so a small part of an open chunk is one block. */
export const JOINED_CODEC = 'joined-zstd';
const MAX_JOINED_BYTES = 2 ** 20;

type Shape = Pick<Chunk, 'level' | 'length'>;

function layoutOf(table: Table, level: number, array: number): { type: keyof typeof arrayOfType; recordBytes: number } {
  if (array === 0) return { type: 'f64', recordBytes: 8 * (level === 0 ? RowTime.size : NodeTime.size) };
  if (level > 0) return { type: 'f64', recordBytes: 8 * Summary.size };
  const { type } = table.columns[array - 1];
  return { type, recordBytes: arrayOfType[type].BYTES_PER_ELEMENT };
}

const arrayOf = (chunk: Chunk, array: number): ColumnData => (array === 0 ? chunk.times() : chunk.column(array - 1));

/** Where each array starts in a joined block, on an 8-byte boundary, and then where the last one ends. */
function offsetsOf(table: Table, { level, length }: Shape): number[] {
  const offsets = [0];
  for (let array = 0; array <= table.columns.length; array++)
    offsets.push(offsets[array] + Math.ceil((length * layoutOf(table, level, array).recordBytes) / 8) * 8);
  return offsets;
}

export const canJoin = (table: Table, shape: Shape): boolean => offsetsOf(table, shape).at(-1)! <= MAX_JOINED_BYTES;

/** Those of a chunk's records from `first` on. Each is valid until the next is taken. */
export function* separateBlocks(table: Table, chunk: Chunk, first: number): Generator<Buffer> {
  for (let array = 0; array <= table.columns.length; array++) {
    const { recordBytes } = layoutOf(table, chunk.level, array);
    const values = arrayOf(chunk, array);
    yield pack(values.subarray((first * recordBytes) / values.BYTES_PER_ELEMENT), chunk.length - first, recordBytes);
  }
}

let joining: Uint8Array | undefined;

/** The same as one block, which is valid until the next call of `pack`. */
export function joinedBlock(table: Table, chunk: Chunk, first: number): Buffer {
  const { level } = chunk;
  const length = chunk.length - first;
  const offsets = offsetsOf(table, { level, length });
  joining ??= new Uint8Array(MAX_JOINED_BYTES);
  for (let array = 0; array <= table.columns.length; array++) {
    const { recordBytes } = layoutOf(table, level, array);
    const { buffer, byteOffset } = arrayOf(chunk, array);
    joining.set(new Uint8Array(buffer, byteOffset + first * recordBytes, length * recordBytes), offsets[array]);
    for (let at = offsets[array] + length * recordBytes; at < offsets[array + 1]; at++) joining[at] = 0;
  }
  return pack(joining, offsets.at(-1)!, 1);
}

export function unpackSeparate(
  table: Table,
  chunk: Shape & { codec: string },
  array: number,
  block: unknown,
): ColumnData {
  const { type, recordBytes } = layoutOf(table, chunk.level, array);
  return new arrayOfType[type](unpack(chunk.codec, block, chunk.length, recordBytes));
}

export function unpackJoined(table: Table, shape: Shape, block: unknown): ColumnData[] {
  if (!canJoin(table, shape)) throw damaged('a chunk is too long for one block');
  const offsets = offsetsOf(table, shape);
  const bytes = unpack(CODEC, block, offsets.pop()!, 1);
  return offsets.map((offset, array) => {
    const { type, recordBytes } = layoutOf(table, shape.level, array);
    return new arrayOfType[type](bytes, offset, (shape.length * recordBytes) / arrayOfType[type].BYTES_PER_ELEMENT);
  });
}
