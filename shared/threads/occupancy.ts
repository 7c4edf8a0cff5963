import { firstWhere } from '../numbers.ts';
import { plural } from '../units.ts';
import type { Resources } from './context.ts';
import { partition, sortedValues } from './order.ts';
import type { Timing } from './timing.ts';

/** The starts and the ends of some records, each ascending, which is enough to count those running at any time. */
export interface Edges {
  starts: Float64Array;
  ends: Float64Array;
}

export function edgesOf({ start, end }: Timing, records: Uint32Array): Edges {
  return { starts: sortedValues(records, start), ends: sortedValues(records, end) };
}

export function peakOf({ starts, ends }: Edges): number {
  let peak = 0;
  for (let started = 0, ended = 0; started < starts.length; started++) {
    while (ends[ended] <= starts[started]) ended++;
    peak = Math.max(peak, started + 1 - ended);
  }
  return peak;
}

/** The number of records running, as a function of time. */
export class Occupancy {
  readonly #edges: Edges;
  readonly #startSums: Float64Array;
  readonly #endSums: Float64Array;

  constructor(edges: Edges) {
    this.#edges = edges;
    this.#startSums = runningSums(edges.starts);
    this.#endSums = runningSums(edges.ends);
  }

  /** The mean over a stretch of time, in logarithmic time however many records it covers. */
  mean(from: number, to: number): number {
    return Math.max(0, (this.#workUntil(to) - this.#workUntil(from)) / (to - from));
  }

  #workUntil(time: number): number {
    const { starts, ends } = this.#edges;
    const started = firstWhere(0, starts.length, (k) => starts[k] > time);
    const ended = firstWhere(0, ends.length, (k) => ends[k] > time);
    return (started - ended) * time - (this.#startSums[started] - this.#endSums[ended]);
  }
}

function runningSums(values: Float64Array): Float64Array {
  const sums = new Float64Array(values.length + 1);
  for (let k = 0; k < values.length; k++) sums[k + 1] = sums[k] + values[k];
  return sums;
}

/** The most threads that could run at once. */
export interface OccupancyLimit {
  threads: number;
  /** What sets it, to follow "limited by". */
  reason: string;
}

/** Null when nothing says what the device holds. */
export function occupancyLimit({ table, context, valid, cores }: Timing): OccupancyLimit | null {
  // Work-items share a hardware thread, so their number has no bound in the hardware's terms.
  if (context.record === 'work-item') return null;
  if (context.resources) return limitFromResources(context.resources, context.grid);
  if (!table.slot || !table.core || valid.length === 0) return null;
  const slots = partition(valid, table.slot).keys.length;
  return {
    threads: cores.keys.length * slots,
    reason: `the ${slots} slots seen on each of ${cores.keys.length} cores`,
  };
}

export function limitFromResources(resources: Resources, grid?: number[]): OccupancyLimit {
  const { units, threadsPerUnit, threadsPerGroup, groupsPerUnit, localBytes, registers } = resources;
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
