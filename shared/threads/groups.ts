import { indices, partition, sortedBy } from './order.ts';
import type { Durations } from './records.ts';
import type { ThreadTable } from './table.ts';

/** The columns that tell how long work-groups took. */
export type TimedGroups = Pick<ThreadTable, 'start' | 'end' | 'group'>;

/** The work-groups that have a valid record. */
export interface GroupTimes {
  /** Linear ids, ascending. */
  ids: Uint32Array;
  /** A work-group takes as long as its slowest thread. */
  cycles: Float64Array;
}

/** Each record's work-group. In a table that names none, each record is its own. */
export function groupColumn(table: TimedGroups): Uint32Array {
  return table.group ?? indices(table.start.length);
}

export function groupTimes(table: TimedGroups, { valid, cycles: lasted }: Durations): GroupTimes {
  const group = groupColumn(table);
  const records = sortedBy(valid, group);
  const [ids, cycles] = [new Uint32Array(records.length), new Float64Array(records.length)];
  let last = -1;
  for (let k = 0; k < records.length; k++) {
    const i = records[k];
    if (last < 0 || ids[last] !== group[i]) ids[++last] = group[i];
    if (lasted[i] > cycles[last]) cycles[last] = lasted[i];
  }
  return { ids: ids.subarray(0, last + 1), cycles: cycles.subarray(0, last + 1) };
}

/** The distinct work-groups of some records, ascending. */
export function groupsOf(table: ThreadTable, records: Uint32Array): number[] {
  return Array.from(partition(records, groupColumn(table)).keys);
}

/** For every record of the table, 1 if its value in a column is one of `ids`. */
export function maskOf(column: Uint32Array, ids: number[]): Uint8Array {
  const wanted = new Set(ids);
  const mask = new Uint8Array(column.length);
  if (ids.length === 0) return mask;
  for (let i = 0; i < column.length; i++) if (wanted.has(column[i])) mask[i] = 1;
  return mask;
}

/** Lowers each of the values that `ids` name to another run's value for the same id. Ids are ascending. */
export function keepLeast(ids: Uint32Array, values: Float64Array, otherIds: Uint32Array, others: Float64Array): void {
  for (let at = 0, k = 0; at < ids.length && k < otherIds.length;) {
    if (ids[at] === otherIds[k]) values[at] = Math.min(values[at], others[k]);
    if (ids[at] <= otherIds[k]) at++;
    else k++;
  }
}

/** Preemption only ever adds time, so a work-group is judged by its quickest run. It changes the first run's times. */
export function quickestOf([{ ids, cycles }, ...others]: GroupTimes[]): GroupTimes {
  for (const other of others) keepLeast(ids, cycles, other.ids, other.cycles);
  return { ids, cycles };
}

/** A linear id as a position in the grid, x first. */
export function coordinates(id: number, grid: number[]): number[] {
  let rest = id;
  return grid.map((size) => {
    const position = rest % size;
    rest = Math.floor(rest / size);
    return position;
  });
}
