import { align, spanOf, type Aligned } from './align.ts';
import type { LaunchContext } from './context.ts';
import { partition, sortedBy, sortedValues, type Partition } from './order.ts';
import { durationsOf, type Durations } from './records.ts';
import type { ThreadTable } from './table.ts';

/** A thread table on one time axis: what every view and finding starts from. Arrays are indexed by record. */
export interface Timing extends Durations, Aligned {
  table: ThreadTable;
  context: LaunchContext;
  end: Float64Array;
  /** From the first start to the last end. */
  span: number;
  /** The valid records, earliest start first. */
  byStart: Uint32Array;
  /** The valid records of each core, earliest start first. A table with no core column has one part. */
  cores: Partition;
  /** The valid durations, ascending. */
  sortedCycles: Float64Array;
}

export function timingOf(table: ThreadTable, context: LaunchContext = {}): Timing {
  const durations = durationsOf(table);
  const aligned = align(table, durations, context);
  const end = aligned.start.slice();
  for (let i = 0; i < end.length; i++) end[i] += durations.cycles[i];
  const byStart = sortedBy(durations.valid, aligned.start);
  return {
    table,
    context,
    ...durations,
    ...aligned,
    end,
    span: spanOf(aligned.start, durations),
    byStart,
    cores: partition(byStart, table.core),
    sortedCycles: sortedValues(durations.valid, durations.cycles),
  };
}
