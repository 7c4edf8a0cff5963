// How a chunk's arrays lie in blocks: its times, then each column, in a block each or joined in one.
import { remember } from '../../shared/base/remember.ts';
import { arrayOfType, type ColumnData, type Table, type ValueType } from '../../shared/model/series.ts';
import { damaged } from '../system/damaged-file.ts';
import { NodeTime, RowTime, Summary, type Chunk } from './chunk.ts';
import { CODEC, pack, packTogether, unpack, unpackTogether } from './codec.ts';
import type { MemoryChunk } from './memory-chunk.ts';

/**
 * A block costs far more to write than a few hundred values do, so a small part of an open chunk is one block. It is
 * soon replaced, and so not worth compressing.
 */
export const JOINED_CODEC = 'joined-planes';
/** What earlier files have in its place. */
const JOINED_ZSTD = 'joined-zstd';
export const isJoined = (codec: string): boolean => codec === JOINED_CODEC || codec === JOINED_ZSTD;
const MAX_JOINED_BYTES = 2 ** 20;

type Shape = Pick<Chunk, 'level' | 'length'>;

interface ArrayLayout {
  type: ValueType;
  recordBytes: number;
}

function layoutsAt(table: Table, level: number): ArrayLayout[] {
  const doubles = (count: number): ArrayLayout => ({ type: 'f64', recordBytes: 8 * count });
  if (level > 0) return [doubles(NodeTime.size), ...table.columns.map(() => doubles(Summary.size))];
  const values = table.columns.map(({ type }) => ({ type, recordBytes: arrayOfType[type].BYTES_PER_ELEMENT }));
  return [doubles(RowTime.size), ...values];
}

const layouts = new WeakMap<Table, { rows: ArrayLayout[]; nodes: ArrayLayout[] }>();

/** Of the times, and then of each column. */
function layoutsOf(table: Table, level: number): ArrayLayout[] {
  const { rows, nodes } = remember(layouts, table, () => ({ rows: layoutsAt(table, 0), nodes: layoutsAt(table, 1) }));
  return level === 0 ? rows : nodes;
}

const arrayOf = (chunk: Chunk, array: number): ColumnData => (array === 0 ? chunk.times() : chunk.column(array - 1));

/** Where each array starts in a block of `JOINED_ZSTD`, on an 8-byte boundary, and then where the last one ends. */
function offsetsOf(table: Table, { level, length }: Shape): number[] {
  const offsets = [0];
  for (const { recordBytes } of layoutsOf(table, level))
    offsets.push(offsets.at(-1)! + Math.ceil((length * recordBytes) / 8) * 8);
  return offsets;
}

export const canJoin = (table: Table, shape: Shape): boolean => offsetsOf(table, shape).at(-1)! <= MAX_JOINED_BYTES;

/** Those of a chunk's records from `first` on. Each is valid until the next is taken. */
export function* separateBlocks(table: Table, chunk: Chunk, first: number): Generator<Buffer> {
  for (const [array, { recordBytes }] of layoutsOf(table, chunk.level).entries()) {
    const values = arrayOf(chunk, array);
    yield pack(values.subarray((first * recordBytes) / values.BYTES_PER_ELEMENT), chunk.length - first, recordBytes);
  }
}

/** The same as one block, which is valid until the next call of `pack`. */
export function joinedBlock(table: Table, chunk: MemoryChunk, first: number): Buffer {
  const arrays = layoutsOf(table, chunk.level).map(({ recordBytes }, array) => ({
    at: arrayOf(chunk, array).byteOffset + first * recordBytes,
    recordBytes,
  }));
  return packTogether(chunk.arrays.buffer, arrays, chunk.length - first);
}

export function unpackSeparate(
  table: Table,
  chunk: Shape & { codec: string },
  array: number,
  block: unknown,
): ColumnData {
  const { type, recordBytes } = layoutsOf(table, chunk.level)[array];
  return new arrayOfType[type](unpack(chunk.codec, block, chunk.length, recordBytes));
}

export function unpackJoined(table: Table, shape: Shape & { codec: string }, block: unknown): ColumnData[] {
  if (!canJoin(table, shape)) throw damaged('a chunk is too long for one block');
  const arrays = layoutsOf(table, shape.level);
  if (shape.codec === JOINED_CODEC) {
    const sizes = arrays.map(({ recordBytes }) => recordBytes);
    return unpackTogether(block, sizes, shape.length).map((bytes, array) => new arrayOfType[arrays[array].type](bytes));
  }
  const offsets = offsetsOf(table, shape);
  const bytes = unpack(CODEC, block, offsets.pop()!, 1);
  return arrays.map(
    ({ type, recordBytes }, array) =>
      new arrayOfType[type](bytes, offsets[array], (shape.length * recordBytes) / arrayOfType[type].BYTES_PER_ELEMENT),
  );
}
