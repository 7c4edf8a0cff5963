import { quantile } from '../../shared/numbers.ts';
import type { LaunchContext } from '../../shared/threads/context.ts';
import { groupColumn, groupTimes, type GroupTimes } from '../../shared/threads/groups.ts';
import { lanesOf, type Lanes } from '../../shared/threads/lanes.ts';
import { Occupancy, edgesOf, occupancyLimit, peakOf, type OccupancyLimit } from '../../shared/threads/occupancy.ts';
import type { ThreadTable } from '../../shared/threads/table.ts';
import { timingOf, type Timing } from '../../shared/threads/timing.ts';
import { shadeOf } from './shades.ts';

/** The records in the order of `Lanes.items`, so that drawing reads memory straight through. */
export interface Bars {
  start: Float64Array;
  end: Float64Array;
  shade: Uint8Array;
}

/** All that the views need of one table, worked out once. */
export interface ThreadModel extends Timing {
  /** What to call a record. */
  noun: string;
  median: number;
  lanes: Lanes;
  bars: Bars;
  groupOf: Uint32Array;
  groups: GroupTimes;
  occupancy: Occupancy;
  peak: number;
  limit: OccupancyLimit | null;
}

const models = new WeakMap<ThreadTable, ThreadModel>();

/** Kept for as long as the table is, so that coming back to a view of a million threads costs nothing. */
export function modelOf(table: ThreadTable, context?: LaunchContext): ThreadModel {
  if (!models.has(table)) models.set(table, buildModel(timingOf(table, context)));
  return models.get(table)!;
}

function buildModel(timing: Timing): ThreadModel {
  const median = quantile(timing.sortedCycles, 0.5);
  const lanes = lanesOf(timing);
  const edges = edgesOf(timing, timing.byStart);
  return {
    ...timing,
    noun: timing.context.record ?? 'thread',
    median,
    lanes,
    bars: barsOf(timing, lanes.items, median),
    groupOf: groupColumn(timing.table),
    groups: groupTimes(timing.table, timing),
    occupancy: new Occupancy(edges),
    peak: peakOf(edges),
    limit: occupancyLimit(timing),
  };
}

function barsOf({ start, end, cycles }: Timing, records: Uint32Array, median: number): Bars {
  const { length } = records;
  const bars = { start: new Float64Array(length), end: new Float64Array(length), shade: new Uint8Array(length) };
  for (let k = 0; k < length; k++) {
    const i = records[k];
    bars.start[k] = start[i];
    bars.end[k] = end[i];
    bars.shade[k] = shadeOf(cycles[i] / median);
  }
  return bars;
}
