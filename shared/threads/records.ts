import type { ThreadTable } from './table.ts';

/** Subtracts 64-bit counters exactly, without making a bigint for each record. */
export function counterDifference(a: BigUint64Array, b: BigUint64Array): (inA: number, inB: number) => number {
  const [x, y] = [a, b].map((column) => new Uint32Array(column.buffer, column.byteOffset, column.length * 2));
  return (i, j) => (x[2 * i + 1] - y[2 * j + 1]) * 2 ** 32 + (x[2 * i] - y[2 * j]);
}

export interface Durations {
  /** The records with start < end, ascending. */
  valid: Uint32Array;
  /** For every record of the table; NaN for an invalid one. */
  cycles: Float64Array;
}

export function durationsOf({ start, end }: ThreadTable): Durations {
  const elapsed = counterDifference(end, start);
  const cycles = new Float64Array(start.length);
  const valid = new Uint32Array(start.length);
  let count = 0;
  for (let i = 0; i < start.length; i++) {
    const duration = elapsed(i, i);
    cycles[i] = duration > 0 ? duration : NaN;
    if (duration > 0) valid[count++] = i;
  }
  return { valid: valid.subarray(0, count), cycles };
}
