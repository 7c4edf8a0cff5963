import { importLimits } from '../../../shared/base/limits.ts';
import type { Provenance } from '../../../shared/model/reading.ts';
import type { ThreadTable } from '../../../shared/threads/table.ts';
import { refuseAbove } from './limits.ts';
import type { Warnings } from './warnings.ts';

/** The optional columns of a thread table, by the names they have in files. */
export const threadColumns = {
  group: 'group',
  slice: 'slice',
  core: 'core',
  slot: 'slot',
  ticket: 'ticket',
  end_ticket: 'endTicket',
  lanes: 'lanes',
  true_start_ns: 'trueStartNs',
} as const;
export type ThreadColumn = keyof typeof threadColumns;
export const threadColumnNames = Object.keys(threadColumns) as ThreadColumn[];

/** Every row of a stitched table repeats these: its `launches` and `uncertaintyCycles`. */
export const STITCHED_COLUMNS = ['stitched_launches', 'stitched_uncertainty_cycles'];

const FIRST_CAPACITY = 1024;

function doubled(counters: BigUint64Array): BigUint64Array {
  const larger = new BigUint64Array(2 * counters.length);
  larger.set(counters);
  return larger;
}

/** Gathers a thread table, a record at a time. */
export class ThreadTableBuilder {
  length = 0;
  #start: BigUint64Array = new BigUint64Array(FIRST_CAPACITY);
  #end: BigUint64Array = new BigUint64Array(FIRST_CAPACITY);
  /** NaN stands for a missing value. */
  readonly #optional = new Map<ThreadColumn, Float64Array>();

  /** `valueOf` gives NaN for a column that the record lacks. */
  add(start: bigint, end: bigint, columns: ThreadColumn[], valueOf: (column: ThreadColumn) => number): void {
    refuseAbove(this.length + 1, importLimits.threads, 'threads');
    if (this.length === this.#start.length) this.#grow();
    this.#start[this.length] = start;
    this.#end[this.length] = end;
    for (const column of columns) {
      const value = valueOf(column);
      const fits = column === 'true_start_ns' ? !Number.isNaN(value) : value >>> 0 === value;
      if (fits) (this.#optional.get(column) ?? this.#open(column))[this.length] = value;
    }
    this.length++;
  }

  /** A record that lacks a place which others have cannot be drawn or aligned, so it becomes invalid. */
  finish(provenance: Provenance, warnings: Warnings): ThreadTable {
    const { length } = this;
    const table: ThreadTable = { provenance, start: this.#start.slice(0, length), end: this.#end.slice(0, length) };
    for (const [column, values] of this.#optional) {
      if (column === 'true_start_ns') {
        table.trueStartNs = values.slice(0, length);
        continue;
      }
      table[threadColumns[column]] = new Uint32Array(values.subarray(0, length));
      for (let row = 0; row < length; row++) {
        if (!Number.isNaN(values[row]) || table.end[row] <= table.start[row]) continue;
        table.end[row] = table.start[row];
        warnings.add(column, `Record ${row + 1} counts as invalid: its ${column} is missing, or no whole number.`);
      }
    }
    return table;
  }

  #open(column: ThreadColumn): Float64Array {
    const values = new Float64Array(this.#start.length).fill(NaN);
    this.#optional.set(column, values);
    return values;
  }

  #grow(): void {
    this.#start = doubled(this.#start);
    this.#end = doubled(this.#end);
    for (const [column, values] of this.#optional) this.#open(column).set(values);
  }
}
