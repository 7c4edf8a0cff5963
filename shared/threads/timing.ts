import { quantile } from '../base/numbers.ts';
import { align, spanOf, type Aligned } from './align.ts';
import type { LaunchContext } from './context.ts';
import { partition, sortedBy, type Partition } from './order.ts';
import { durationsOf, type Durations } from './records.ts';
import type { ThreadTable } from './table.ts';

/** A thread table on one time axis. Arrays are indexed by record. */
export interface Schedule extends Durations, Aligned {
  table: ThreadTable;
  context: LaunchContext;
  end: Float64Array;
  /** From the first start to the last end. */
  span: number;
  /** The valid records, earliest start first. */
  byStart: Uint32Array;
  /** The valid records of each core, earliest start first. A table with no core column has one part. */
  cores: Partition;
}

/** What every view and finding starts from. A selection keeps these orders, so none needs sorting again. */
export interface Timing extends Schedule {
  /** The valid records, earliest end first. */
  byEnd: Uint32Array;
  /** The valid records, quickest first. */
  byCycles: Uint32Array;
}

export function scheduleOf(table: ThreadTable, context: LaunchContext = {}): Schedule {
  const durations = durationsOf(table);
  const aligned = align(table, durations, context);
  const end = endsOf(aligned.start, durations.cycles);
  const byStart = sortedBy(durations.valid, aligned.start);
  const span = spanOf(aligned.start, durations);
  return { table, context, ...durations, ...aligned, end, span, byStart, cores: partition(byStart, table.core) };
}

/** A stray counter can put the others past 2^53, where a short duration would round away. No record may end as it starts. */
function endsOf(start: Float64Array, cycles: Float64Array): Float64Array {
  const end = new Float64Array(start.length);
  for (let i = 0; i < end.length; i++) end[i] = start[i] + Math.max(cycles[i], start[i] * Number.EPSILON);
  return end;
}

export function timingOf(table: ThreadTable, context?: LaunchContext): Timing {
  const schedule = scheduleOf(table, context);
  const { valid, end, cycles } = schedule;
  let byEnd: Uint32Array | undefined;
  return {
    ...schedule,
    byCycles: sortedBy(valid, cycles),
    // The summary of a launch with no tail to explain does without it.
    get byEnd() {
      return (byEnd ??= sortedBy(valid, end));
    },
  };
}

/** A quantile of the valid durations. NaN when there are none. */
export function cyclesAt({ byCycles, cycles }: Timing, fraction: number): number {
  const at = (byCycles.length - 1) * fraction;
  return quantile([cycles[byCycles[Math.floor(at)]], cycles[byCycles[Math.ceil(at)]]], at % 1);
}
