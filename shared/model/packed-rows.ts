// A batch's arrays in one stretch of memory, to cross between threads and processes in one piece: the ends, the
// durations and then each column, each on an 8-byte boundary.
import { arrayOfType, type Batch, type Column, type ColumnData, type ValueType } from './series.ts';

/** A type's code is its position here, as in Level Zero's `zet_value_type_t`. */
const VALUE_TYPES: ValueType[] = ['u32', 'u64', 'f32', 'f64', 'bool'];
const arrayOfCode = VALUE_TYPES.map((type) => arrayOfType[type]);
const bytesOfCode = arrayOfCode.map(({ BYTES_PER_ELEMENT }) => BYTES_PER_ELEMENT);
const ZERO = '0'.charCodeAt(0);

export interface PackedRows {
  baseNs: bigint;
  length: number;
  /** A digit for each column, which is its type's code. */
  types: string;
}

export type Rows = Omit<Batch, 'table'>;

export const typesOf = (columns: Column[]): string => columns.map(({ type }) => VALUE_TYPES.indexOf(type)).join('');

const codeAt = (types: string, column: number): number => types.charCodeAt(column) - ZERO;
const bytesOf = (code: number, length: number): number => Math.ceil((length * bytesOfCode[code]) / 8) * 8;

export function packedBytes({ length, types }: PackedRows): number {
  let bytes = 2 * 8 * length;
  for (let column = 0; column < types.length; column++) bytes += bytesOf(codeAt(types, column), length);
  return bytes;
}

/** Views of the rows that start at a byte of a buffer. */
export function unpackRows({ baseNs, length, types }: PackedRows, buffer: ArrayBuffer, at: number): Rows {
  const [endNs, durationNs] = [new Float64Array(buffer, at, length), new Float64Array(buffer, at + 8 * length, length)];
  const columns: ColumnData[] = [];
  at += 2 * 8 * length;
  for (let column = 0; column < types.length; column++) {
    const code = codeAt(types, column);
    columns.push(new arrayOfCode[code](buffer, at, length));
    at += bytesOf(code, length);
  }
  return { baseNs, endNs, durationNs, columns };
}

/** Fills a buffer with one batch after another. */
export class RowPacker {
  usedBytes = 0;
  readonly #doubles: Float64Array;
  readonly #views: ColumnData[];

  constructor(readonly buffer: ArrayBuffer) {
    this.#doubles = new Float64Array(buffer);
    this.#views = arrayOfCode.map((array) => new array(buffer));
  }

  add({ endNs, durationNs, columns }: Rows, types: string): void {
    const { length } = endNs;
    this.#doubles.set(endNs, this.usedBytes / 8);
    this.#doubles.set(durationNs, this.usedBytes / 8 + length);
    this.usedBytes += 2 * 8 * length;
    for (let column = 0; column < types.length; column++) {
      const code = codeAt(types, column);
      this.#views[code].set(columns[column] as never, this.usedBytes / bytesOfCode[code]);
      this.usedBytes += bytesOf(code, length);
    }
  }
}
