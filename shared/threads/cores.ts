import { quantile } from '../numbers.ts';
import { edgesOf, peakOf } from './occupancy.ts';
import { part, sortedValues } from './order.ts';
import type { Timing } from './timing.ts';

/** What one core did. Times are in cycles. */
export interface CoreRow {
  core: number;
  slice: number | null;
  threads: number;
  /** The most that ran at once. */
  peak: number;
  /** Time with at least one thread running. */
  busy: number;
  firstStart: number;
  lastEnd: number;
  median: number;
  max: number;
}

export function coreRows(timing: Timing): CoreRow[] {
  return Array.from(timing.cores.keys, (core, index) => {
    const records = part(timing.cores, index);
    const edges = edgesOf(timing, records);
    const sorted = sortedValues(records, timing.cycles);
    return {
      core,
      slice: timing.table.slice?.[records[0]] ?? null,
      threads: records.length,
      peak: peakOf(edges),
      busy: busyCycles(timing, records),
      firstStart: edges.starts[0],
      lastEnd: edges.ends[records.length - 1],
      median: quantile(sorted, 0.5),
      max: quantile(sorted, 1),
    };
  });
}

/** The length of the union of records that are in order of start. */
export function busyCycles({ start, end }: Timing, records: Uint32Array): number {
  let busy = 0;
  let covered = 0;
  for (const i of records) {
    if (end[i] <= covered) continue;
    busy += end[i] - Math.max(covered, start[i]);
    covered = end[i];
  }
  return busy;
}
