import { selectQuantile } from '../base/numbers.ts';
import { part, partNumbers, valuesOf } from './order.ts';
import type { Schedule, Timing } from './timing.ts';

/** What one core did. Times are in cycles. */
export interface CoreRow {
  core: number;
  slice: number | null;
  threads: number;
  /** The most that ran at once. Null if the records are of several launches. */
  peak: number | null;
  /** Time with at least one thread running. */
  busy: number;
  firstStart: number;
  lastEnd: number;
  median: number;
  max: number;
}

export function coreRows(timing: Timing): CoreRow[] {
  const [peaks, busy] = [peaksByCore(timing), busyByCore(timing)];
  return Array.from(timing.cores.keys, (core, index) => {
    const records = part(timing.cores, index);
    const cycles = valuesOf(records, timing.cycles);
    return {
      core,
      slice: timing.table.slice?.[records[0]] ?? null,
      threads: records.length,
      peak: timing.table.stitched ? null : peaks[index],
      busy: busy[index],
      firstStart: timing.start[records[0]],
      lastEnd: selectQuantile(valuesOf(records, timing.end), 1),
      median: selectQuantile(cycles, 0.5),
      max: selectQuantile(cycles, 1),
    };
  });
}

/** For each part of `cores`, the most records that ran at once. */
export function peaksByCore({ start, end, byStart, byEnd, cores }: Timing): Uint32Array {
  const coreOf = partNumbers(cores, start.length);
  const running = new Uint32Array(cores.keys.length);
  const peaks = new Uint32Array(cores.keys.length);
  for (let started = 0, ended = 0; started < byStart.length; started++) {
    const i = byStart[started];
    while (end[byEnd[ended]] <= start[i]) running[coreOf[byEnd[ended++]]]--;
    if (++running[coreOf[i]] > peaks[coreOf[i]]) peaks[coreOf[i]]++;
  }
  return peaks;
}

/** For each part of `cores`, the length of the union of its records. */
export function busyByCore({ start, end, cores: { keys, bounds, items } }: Schedule): Float64Array {
  const busy = new Float64Array(keys.length);
  for (let core = 0; core < keys.length; core++) {
    for (let k = bounds[core], covered = 0; k < bounds[core + 1]; k++) {
      const i = items[k];
      if (end[i] <= covered) continue;
      busy[core] += end[i] - Math.max(covered, start[i]);
      covered = end[i];
    }
  }
  return busy;
}
