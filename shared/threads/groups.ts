import { indices, partition } from './order.ts';
import type { Durations } from './records.ts';
import type { ThreadTable } from './table.ts';

/** The work-groups that have a valid record. */
export interface GroupTimes {
  /** Linear ids, ascending. */
  ids: Uint32Array;
  /** A work-group takes as long as its slowest thread. */
  cycles: Float64Array;
}

/** Each record's work-group. In a table that names none, each record is its own. */
export function groupColumn(table: ThreadTable): Uint32Array {
  return table.group ?? indices(table.start.length);
}

export function groupTimes(table: ThreadTable, durations: Durations): GroupTimes {
  const { keys: ids, bounds, items } = partition(durations.valid, groupColumn(table));
  const cycles = new Float64Array(ids.length);
  for (let g = 0; g < ids.length; g++) {
    for (let k = bounds[g]; k < bounds[g + 1]; k++) cycles[g] = Math.max(cycles[g], durations.cycles[items[k]]);
  }
  return { ids, cycles };
}

/** The distinct work-groups of some records, ascending. */
export function groupsOf(table: ThreadTable, records: Uint32Array): number[] {
  return Array.from(partition(records, groupColumn(table)).keys);
}

/** For every record of the table, 1 if its value in a column is one of `ids`. */
export function maskOf(column: Uint32Array, ids: number[]): Uint8Array {
  const wanted = new Set(ids);
  const mask = new Uint8Array(column.length);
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

/** A linear id as a position in the grid, x first. */
export function coordinates(id: number, grid: number[]): number[] {
  let rest = id;
  return grid.map((size) => {
    const position = rest % size;
    rest = Math.floor(rest / size);
    return position;
  });
}
