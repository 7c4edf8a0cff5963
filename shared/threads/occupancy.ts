import { clamp, firstWhere } from '../base/numbers.ts';
import { plural } from '../base/units.ts';
import type { LaunchContext, Resources } from './context.ts';
import { masked, partition } from './order.ts';
import type { Timing } from './timing.ts';

/** Ascending times, and for each `k` the sum of the first `k`. */
interface Edges {
  times: Float64Array;
  sums: Float64Array;
}

/** The starts and the ends of some records, which is enough to count those running at any time. */
export interface Occupancy {
  starts: Edges;
  ends: Edges;
}

/** Of the valid records, or of those in a mask. */
export function occupancyOf({ start, end, byStart, byEnd }: Timing, mask?: Uint8Array): Occupancy {
  const chosen = (records: Uint32Array): Uint32Array => (mask ? masked(records, mask) : records);
  return { starts: edgesOf(chosen(byStart), start), ends: edgesOf(chosen(byEnd), end) };
}

function edgesOf(records: Uint32Array, timeOf: Float64Array): Edges {
  const times = new Float64Array(records.length);
  const sums = new Float64Array(records.length + 1);
  for (let k = 0, sum = 0; k < records.length; k++) sums[k + 1] = sum += times[k] = timeOf[records[k]];
  return { times, sums };
}

export function peakOf({ starts: { times: starts }, ends: { times: ends } }: Occupancy): number {
  let peak = 0;
  for (let started = 0, ended = 0; started < starts.length; started++) {
    while (ends[ended] <= starts[started]) ended++;
    peak = Math.max(peak, started + 1 - ended);
  }
  return peak;
}

/** The mean number running in each of some equal steps of time, in logarithmic time however many records they cover. */
export function meansOf({ starts, ends }: Occupancy, from: number, to: number, steps: number): Float64Array {
  const step = (to - from) / steps;
  const [started, ended] = [starts, ends].map(({ times }) => countsUpTo(times, from, step, steps + 1));
  const workUntil = (edge: number): number =>
    (started[edge] - ended[edge]) * (from + edge * step) - (starts.sums[started[edge]] - ends.sums[ended[edge]]);
  return new Float64Array(steps).map((_, at) => Math.max(0, (workUntil(at + 1) - workUntil(at)) / step));
}

export function meanOf(occupancy: Occupancy, from: number, to: number): number {
  return meansOf(occupancy, from, to, 1)[0];
}

/** How many times have passed at each of some evenly spaced moments. */
function countsUpTo(times: Float64Array, first: number, step: number, moments: number): Uint32Array {
  const counts = new Uint32Array(moments);
  for (let at = 0; at < moments; at++) {
    const moment = first + at * step;
    // Searching outwards from where the last two counts point misses the cache far less than halving the whole.
    let low = at < 2 ? 0 : clamp(2 * counts[at - 1] - counts[at - 2], 0, times.length);
    let high = low;
    for (let stride = 8; low > 0 && times[low - 1] > moment; stride *= 4) low = Math.max(0, low - stride);
    for (let stride = 8; high < times.length && times[high] <= moment; stride *= 4)
      high = Math.min(times.length, high + stride);
    counts[at] = firstWhere(low, high, (k) => times[k] > moment);
  }
  return counts;
}

export const threadsPerRecord = ({ record, resources }: LaunchContext): number =>
  record === 'work-group' && resources ? resources.threadsPerGroup : 1;

/** The most threads that could run at once. In a table of work-groups, it counts those. */
export interface OccupancyLimit {
  threads: number;
  /** What sets it, to follow "limited by". */
  reason: string;
}

/** Null when nothing says what the device holds. */
export function occupancyLimit({ table, context, valid, cores }: Timing): OccupancyLimit | null {
  // Work-items share a hardware thread, so their number has no bound in the hardware's terms.
  if (context.record === 'work-item') return null;
  if (context.resources) {
    const { threads, reason } = limitFromResources(context.resources, context.grid);
    return { threads: threads / threadsPerRecord(context), reason };
  }
  if (!table.slot || !table.core || valid.length === 0) return null;
  const slots = partition(valid, table.slot).keys.length;
  return {
    threads: cores.keys.length * slots,
    reason: `the ${slots} slots seen on each of ${cores.keys.length} cores`,
  };
}

export function limitFromResources(resources: Resources, grid?: number[]): OccupancyLimit {
  const { units, threadsPerUnit, threadsPerGroup, groupsPerUnit, localBytes, registers, largeRegisters } = resources;
  const bySlots = threadsPerUnit / threadsPerGroup;
  const limits: [groups: number, reason: string][] = [
    [
      bySlots,
      Number.isInteger(bySlots)
        ? `the hardware's thread slots`
        : `the work-group size: ${threadsPerGroup} threads do not divide ${threadsPerUnit} slots`,
    ],
  ];
  if (groupsPerUnit) limits.push([groupsPerUnit, `small work-groups: a compute unit holds ${groupsPerUnit} at most`]);
  if (localBytes?.perGroup) {
    const { perUnit, perGroup } = localBytes;
    limits.push([perUnit / perGroup, `local memory: ${perGroup} of ${perUnit} bytes for each work-group`]);
  }
  if (registers?.perThread) {
    const perGroup = registers.perThread * threadsPerGroup;
    limits.push([registers.perUnit / perGroup, `registers: ${perGroup} of ${registers.perUnit} for each work-group`]);
  }
  if (largeRegisters) {
    const { registers: each, threadsPerUnit: held } = largeRegisters;
    const reason = `large registers: with ${each} for each thread, an Xe-core holds ${held} threads and not ${threadsPerUnit}`;
    limits.push([held / threadsPerGroup, reason]);
  }
  const [groups, reason] = limits.reduce((least, next) => (Math.floor(next[0]) < Math.floor(least[0]) ? next : least));
  const fit = Math.max(1, Math.floor(groups)) * units;
  const launched = grid?.reduce((product, size) => product * size, 1) ?? Infinity;
  return launched < fit
    ? {
        threads: launched * threadsPerGroup,
        reason: `the launch's size: ${plural(launched, 'work-group')} where ${fit} fit`,
      }
    : { threads: fit * threadsPerGroup, reason };
}
