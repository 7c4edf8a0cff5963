import type { Provenance } from '../../shared/model/reading.ts';
import type { ThreadTable } from '../../shared/threads/table.ts';
import { importLimits, refuseAbove } from './limits.ts';
import type { Warnings } from './warnings.ts';

/** The optional columns of a thread table, by the names they have in files. */
export const threadColumns = {
  group: 'group',
  slice: 'slice',
  core: 'core',
  slot: 'slot',
  ticket: 'ticket',
  lanes: 'lanes',
  true_start_ns: 'trueStartNs',
} as const;
export type ThreadColumn = keyof typeof threadColumns;
export const threadColumnNames = Object.keys(threadColumns) as ThreadColumn[];

const LARGEST_U32 = 2 ** 32 - 1;

/** Gathers a thread table, a record at a time. */
export class ThreadTableBuilder {
  length = 0;
  #times = new BigUint64Array(1024);
  readonly #optional = new Map<ThreadColumn, number[]>();

  /** `valueOf` gives NaN for a column that the record lacks. */
  add(start: bigint, end: bigint, columns: ThreadColumn[], valueOf: (column: ThreadColumn) => number): void {
    refuseAbove(this.length + 1, importLimits.threads, 'threads');
    if (2 * this.length === this.#times.length) {
      const larger = new BigUint64Array(2 * this.#times.length);
      larger.set(this.#times);
      this.#times = larger;
    }
    this.#times[2 * this.length] = start;
    this.#times[2 * this.length + 1] = end;
    for (const column of columns) {
      const value = valueOf(column);
      const fits =
        column === 'true_start_ns'
          ? !Number.isNaN(value)
          : Number.isInteger(value) && value >= 0 && value <= LARGEST_U32;
      if (!fits) continue;
      if (!this.#optional.has(column)) this.#optional.set(column, []);
      this.#optional.get(column)![this.length] = value;
    }
    this.length++;
  }

  /** A record that lacks a place which others have cannot be drawn or aligned, so it becomes invalid. */
  finish(provenance: Provenance, warnings: Warnings): ThreadTable {
    const { length } = this;
    const times = (offset: number): BigUint64Array =>
      new BigUint64Array(length).map((_, row) => this.#times[2 * row + offset]);
    const table: ThreadTable = { provenance, start: times(0), end: times(1) };
    for (const [column, values] of this.#optional) {
      if (column === 'true_start_ns') {
        table.trueStartNs = Float64Array.from({ length }, (_, row) => values[row] ?? NaN);
        continue;
      }
      table[threadColumns[column]] = Uint32Array.from({ length }, (_, row) => values[row] ?? 0);
      for (let row = 0; row < length; row++) {
        if (values[row] !== undefined || table.end[row] <= table.start[row]) continue;
        table.end[row] = table.start[row];
        warnings.add(column, `Record ${row + 1} counts as invalid: its ${column} is missing, or no whole number.`);
      }
    }
    return table;
  }
}
