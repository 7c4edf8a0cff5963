// Tells a work-group that is slow for its work from one that is slow for its turn. A GPU's scheduler holds back the
// last work-groups of the first wave, and does so in every repeat.
import { selectQuantile } from '../base/numbers.ts';
import { outliersOf } from './findings/outliers.ts';
import { groupTimes, quickestOf, type GroupTimes, type TimedGroups } from './groups.ts';
import { durationsOf } from './records.ts';

/** A straggler must take this many times as long as others did in its turn, and longer by more than a few misses. */
const STILL_SLOW = { ratio: 1.3, cycles: 2000 };
/** The chance of reporting a straggler in a launch that has none. */
const FALSE_ALARMS = 0.002;
/** How many work-groups show what chance does. */
const CONTROLS = 4096;

/** Launches in which the first work-group to be dealt out had these coordinates. The usual order has zeros. */
export interface Order {
  shifts: number[];
  /** By id, each work-group's quickest time. Infinite for one with no record. */
  cycles: Float64Array;
}

/**
 * Three other orders. Shifting the ids keeps neighbours together, and so their use of the caches. No stride divides
 * all of an axis' shifts, and the axes differ, so that neither a stride nor a diagonal always lands on itself.
 */
export function otherShifts(grid: number[]): number[][] {
  const byAxis = grid.map((size) => {
    const [far, near] = [Math.round(0.5 * size), Math.round(0.19 * size)];
    return [far, near, far + near + 1].map((shift) => shift % size);
  });
  return [0, 1, 2].map((order) => byAxis.map((shifts, axis) => shifts[(order + axis) % 3]));
}

const timesIn = (table: TimedGroups): GroupTimes => groupTimes(table, durationsOf(table));

function byId(runs: GroupTimes[], count: number): Float64Array {
  const quickest = new Float64Array(count).fill(Infinity);
  for (const { ids, cycles } of runs)
    for (let g = 0; g < ids.length; g++) if (cycles[g] < quickest[ids[g]]) quickest[ids[g]] = cycles[g];
  return quickest;
}

/** An order's `cycles`, from its launches' tables. */
export const quickestIn = (tables: TimedGroups[], count: number): Float64Array => byId(tables.map(timesIn), count);

/** The work-groups that were slow in all of a GPU's launches, with that order's `cycles`. No clocks need be aligned. */
export function suspectsIn(tables: TimedGroups[], count: number): { suspects: number[]; cycles: Float64Array } | null {
  const runs = tables.map(timesIn);
  const { groups } = outliersOf(quickestOf(runs), {});
  return groups.length > 0 ? { suspects: groups, cycles: byId(runs, count) } : null;
}

function typicalOf(cycles: Float64Array): number {
  const finite = new Float64Array(cycles.length);
  let count = 0;
  for (let id = 0; id < cycles.length; id++) if (cycles[id] < Infinity) finite[count++] = cycles[id];
  return selectQuantile(finite.subarray(0, count), 0.5);
}

function shifted(id: number, grid: number[], shifts: number[], sign: 1 | -1): number {
  let moved = 0;
  for (let axis = 0, stride = 1; axis < grid.length; stride *= grid[axis++])
    moved += stride * ((Math.floor(id / stride) + sign * shifts[axis] + grid[axis]) % grid[axis]);
  return moved;
}

/**
 * The suspects that were slow in every order, each time against the quickest work-group that had the same turn. Where
 * times scatter, any work-group may be slower than that, and among hundreds of suspects a few are so every time. So
 * they must also be slower than chance makes the work-groups that nobody suspected. There is no `grid` if the
 * records name no work-group, and so have no known turn.
 */
export function slowInEveryOrder(suspects: number[], grid: number[] | undefined, orders: Order[]): number[] {
  const count = orders[0].cycles.length;
  const runs = orders.map((order) => ({ ...order, typical: typicalOf(order.cycles) }));
  const isSuspect = new Set(suspects);
  function usualFor(turn: number, grid: number[]): number {
    const ids = runs.map(({ shifts }) => shifted(turn, grid, shifts, 1));
    // A turn that only suspects had says nothing.
    return ids.every((id) => isSuspect.has(id))
      ? 1
      : Math.min(...runs.map(({ cycles, typical }, at) => cycles[ids[at]] / typical));
  }
  /** In each order, its time over the most that is not slow. */
  const slownessOf = (id: number): number[] =>
    runs.map(({ shifts, cycles, typical }) => {
      const usual = grid ? usualFor(shifted(id, grid, shifts, -1), grid) : 1;
      return cycles[id] / typical / Math.max(STILL_SLOW.ratio * usual, usual + STILL_SLOW.cycles / typical);
    });

  const step = Math.ceil(count / CONTROLS);
  const controls = Array.from({ length: Math.floor(count / step) }, (_, at) => at * step)
    .filter((id) => !isSuspect.has(id))
    .map(slownessOf)
    // One that is slow in all the other orders may be a straggler that a quick turn hid.
    .filter((slowness) => slowness.every(Number.isFinite) && slowness.slice(1).some((value) => value <= 1));
  // The usual order picked the suspects, so only the others are evidence.
  const byChance = (FALSE_ALARMS / suspects.length) ** (1 / (runs.length - 1));
  const bars = runs.map((_, at) => {
    const seen = Float64Array.from(controls, (slowness) => slowness[at]);
    return at === 0 || seen.length === 0 ? 1 : Math.max(1, selectQuantile(seen, 1 - byChance));
  });
  return suspects.filter((id) => slownessOf(id).every((value, at) => !(value <= bars[at])));
}
