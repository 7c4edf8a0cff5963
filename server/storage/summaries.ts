// Arithmetic on `Summary` records, which lie side by side in a Float64Array. `at` is a record's first element.
import type { ColumnData } from '../../shared/model/series.ts';
import { MAX_CHUNK_ROWS, RowTime, Summary, type Chunk } from './chunk.ts';

const WORD = 2 ** 32;
const scratch = new Float64Array(MAX_CHUNK_ROWS);

function widen(words: Uint32Array, from: number, to: number): void {
  const doubles = scratch;
  for (let row = from; row < to; row++) doubles[row] = words[2 * row] + words[2 * row + 1] * 2 ** 32;
}

/** Some rows of a chunk's column as doubles, at the same positions. Valid until the next call. */
export function asDoubles(values: ColumnData, from: number, to: number): Float64Array {
  if (values instanceof Float64Array) return values;
  if (values instanceof BigUint64Array) widen(new Uint32Array(values.buffer, values.byteOffset, to * 2), from, to);
  else scratch.set(values.subarray(from, to), from);
  return scratch;
}

function or(a: number, b: number): number {
  return ((a | b) >>> 0) + ((a / WORD) | (b / WORD)) * WORD;
}

function orOf(values: Float64Array, from: number, to: number): number {
  let bits = 0;
  for (let row = from; row < to; row++) bits = or(bits, values[row]);
  return bits;
}

function include(into: Float64Array, at: number, min: number, max: number, flags: boolean): void {
  const first = into[at + Summary.count] === 0;
  if (first || min < into[at + Summary.min]) into[at + Summary.min] = min;
  if (flags) into[at + Summary.max] = or(first ? 0 : into[at + Summary.max], max);
  else if (first || max > into[at + Summary.max]) into[at + Summary.max] = max;
}

interface Rows {
  values: Float64Array;
  times: Float64Array;
  flags: boolean;
}

/** Valid until the next call. */
export function rowsOf(chunk: Chunk, column: number, from: number, to: number, flags: boolean): Rows {
  return { values: asDoubles(chunk.column(column), from, to), times: chunk.times(), flags };
}

/** An infinite value is as missing as NaN is. */
export function addRows(
  into: Float64Array,
  at: number,
  { values, times, flags }: Rows,
  from: number,
  to: number,
): void {
  let count = 0;
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let weightedSum = 0;
  let totalNs = 0;
  for (let row = from, timeAt = from * RowTime.size + RowTime.durationNs; row < to; row++, timeAt += RowTime.size) {
    const value = values[row];
    if (!Number.isFinite(value)) continue;
    const durationNs = times[timeAt];
    count++;
    if (value < min) min = value;
    if (value > max) max = value;
    sum += value;
    weightedSum += value * durationNs;
    totalNs += durationNs;
  }
  if (count === 0) return;
  include(into, at, min, flags && min < max ? orOf(values, from, to) : max, flags);
  into[at + Summary.count] += count;
  into[at + Summary.sum] += sum;
  into[at + Summary.weightedSum] += weightedSum;
  into[at + Summary.durationNs] += totalNs;
}

export function addSummary(into: Float64Array, at: number, from: Float64Array, fromAt: number, flags: boolean): void {
  if (from[fromAt + Summary.count] === 0) return;
  include(into, at, from[fromAt + Summary.min], from[fromAt + Summary.max], flags);
  into[at + Summary.count] += from[fromAt + Summary.count];
  into[at + Summary.sum] += from[fromAt + Summary.sum];
  into[at + Summary.weightedSum] += from[fromAt + Summary.weightedSum];
  into[at + Summary.durationNs] += from[fromAt + Summary.durationNs];
}
