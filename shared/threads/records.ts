import type { ThreadTable } from './table.ts';

export function wordsOf({ buffer, byteOffset, length }: BigUint64Array): Uint32Array {
  return new Uint32Array(buffer, byteOffset, 2 * length);
}

/** Counter `i` of `a` less counter `j` of `b`, both given as `wordsOf`: exact, and with no bigint for each record. */
export function difference(a: Uint32Array, i: number, b: Uint32Array, j: number): number {
  return (a[2 * i + 1] - b[2 * j + 1]) * 2 ** 32 + (a[2 * i] - b[2 * j]);
}

export interface Durations {
  /** The records with start < end, ascending. */
  valid: Uint32Array;
  /** For every record of the table; NaN for an invalid one. */
  cycles: Float64Array;
}

/** How many records are valid, and their cycles together. */
export function workOf({ start, end }: Pick<ThreadTable, 'start' | 'end'>): { count: number; cycles: number } {
  const [starts, ends] = [wordsOf(start), wordsOf(end)];
  let count = 0;
  let cycles = 0;
  for (let i = 0; i < start.length; i++) {
    const duration = difference(ends, i, starts, i);
    if (duration <= 0) continue;
    count++;
    cycles += duration;
  }
  return { count, cycles };
}

export function durationsOf({ start, end }: Pick<ThreadTable, 'start' | 'end'>): Durations {
  const [starts, ends] = [wordsOf(start), wordsOf(end)];
  const cycles = new Float64Array(start.length);
  const valid = new Uint32Array(start.length);
  let count = 0;
  for (let i = 0; i < start.length; i++) {
    const duration = difference(ends, i, starts, i);
    cycles[i] = duration > 0 ? duration : NaN;
    if (duration > 0) valid[count++] = i;
  }
  return { valid: valid.subarray(0, count), cycles };
}
