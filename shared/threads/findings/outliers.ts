import { selectQuantile } from '../../base/numbers.ts';
import type { LaunchContext } from '../context.ts';
import type { GroupTimes } from '../groups.ts';

/** Less than this times the median is not worth acting on, however tight the rest are. */
const MIN_RATIO = 1.5;
/** The share of those reported that may be the ordinary tail of the rest. */
const FALSE_DISCOVERIES = 0.01;
/** The share of them that is still a few. */
const FEW = 0.1;
/** The median absolute deviation of a normal distribution, in standard deviations. */
const MAD_PER_SIGMA = 0.6745;
const MIN_GROUPS = 4;
/** A CPU's work-group may last a few hundred cycles, and then crossing a page multiplies its time. */
const CPU_MISSES_CYCLES = 2000;

export interface Outliers {
  groups: number[];
  /** Their durations, ascending. */
  slow: Float64Array;
  /** The median duration of all. */
  typical: number;
}

/**
 * The work-groups that are too slow to be the tail of the rest. Durations scatter by factors, so the rest are taken to
 * be log-normal, with a spread from the median deviation, which outliers do not move. Where the quick side is the
 * wider, the upper quartile gives it instead.
 */
export function outliersOf({ ids, cycles }: GroupTimes, { sharedClock, record }: LaunchContext): Outliers {
  const { typical, sigma } = spreadOf(cycles);
  const least = Math.max(MIN_RATIO * typical, sharedClock && record === 'work-group' ? typical + CPU_MISSES_CYCLES : 0);
  const candidates = ids.length < MIN_GROUPS ? [] : positionsAbove(cycles, least);
  const tail = Float64Array.from(candidates, (g) => cycles[g]).sort();
  const slow = aboveGap(tail.subarray(tail.length - countTooSlow(tail, ids.length, typical, sigma)));
  return { groups: candidates.filter((g) => cycles[g] >= slow[0]).map((g) => ids[g]), slow, typical };
}

function spreadOf(cycles: Float64Array): { typical: number; sigma: number } {
  const values = cycles.slice();
  const [typical, upperQuartile] = [0.5, 0.75].map((fraction) => selectQuantile(values, fraction));
  for (let g = 0; g < values.length; g++) values[g] = Math.max(cycles[g] / typical, typical / cycles[g]);
  return { typical, sigma: Math.log(Math.min(selectQuantile(values, 0.5), upperQuartile / typical)) / MAD_PER_SIGMA };
}

function positionsAbove(values: Float64Array, least: number): number[] {
  const positions: number[] = [];
  for (let at = 0; at < values.length; at++) if (values[at] > least) positions.push(at);
  return positions;
}

/** Benjamini and Hochberg's procedure: the most that can be taken while chance explains few of them. */
function countTooSlow(tail: Float64Array, total: number, typical: number, sigma: number): number {
  let count = 0;
  for (let k = 1; k <= tail.length; k++) {
    const byChance = total * normalTail(Math.log(tail[tail.length - k] / typical) / sigma);
    if (byChance <= FALSE_DISCOVERIES * k) count = k;
  }
  return count;
}

/** A close upper bound on the chance of lying `z` deviations or more above the mean. */
const normalTail = (z: number): number => Math.exp((-z * z) / 2) / (z * Math.sqrt(2 * Math.PI));

/** If a wide gap parts the first few from all the others, those few are the ones that chance explains. */
function aboveGap(slow: Float64Array): Float64Array {
  for (let k = Math.floor(FEW * slow.length); k > 0; k--) {
    if (slow[k] >= MIN_RATIO * slow[k - 1]) return slow.subarray(k);
  }
  return slow;
}
