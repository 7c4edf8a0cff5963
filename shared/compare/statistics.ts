// Kernel times are skewed and have outliers, so nothing here assumes a distribution.
import { quantile } from '../base/numbers.ts';
import { CONFIDENCE, type Change, type Distribution, type Verdict } from './comparison.ts';

const MAX_VALUES = 1000;
/** The normal distribution's two-sided bound for `CONFIDENCE`. */
const Z = 2.5758;

const ascending = (values: ArrayLike<number>): Float64Array => Float64Array.from(values).sort();
/** A timer may give 0 for a launch shorter than its tick. */
const logTime = (ns: number): number => Math.log(Math.max(ns, 1));

export function distributionOf(values: ArrayLike<number>): Distribution {
  const sorted = ascending(values);
  const kept =
    sorted.length <= MAX_VALUES
      ? [...sorted]
      : Array.from({ length: MAX_VALUES }, (_, at) => quantile(sorted, (at + 0.5) / MAX_VALUES));
  return { count: sorted.length, median: quantile(sorted, 0.5), values: kept };
}

/** The largest k for which fewer than k heads in n tosses is rarer than the interval may miss on one side. */
export function signTestRank(n: number): number {
  let logChance = -n * Math.LN2;
  let tail = 0;
  for (let heads = 0; ; heads++) {
    tail += Math.exp(logChance);
    if (tail > (1 - CONFIDENCE) / 2) return heads;
    logChance += Math.log((n - heads) / (heads + 1));
  }
}

/** The median of log ratios, and the `rank`th from each end as its bounds. */
function changeOf(logRatios: Float64Array, rank: number, margin = 0): Change {
  const [low, high] = [logRatios[rank - 1] - margin, logRatios[logRatios.length - rank] + margin];
  return {
    estimate: Math.expm1(quantile(logRatios, 0.5)),
    interval: rank > 0 ? [Math.expm1(low), Math.expm1(high)] : null,
  };
}

/** For times taken side by side: the median ratio, with the sign test's exact interval. */
export function pairedChange(base: number[], candidate: number[]): Change {
  return changeOf(
    ascending(base.map((ns, round) => logTime(candidate[round]) - logTime(ns))),
    signTestRank(base.length),
  );
}

/**
 * For separate runs: the Hodges–Lehmann estimate, with the rank-sum test's interval. The launches of one run share its
 * luck with clocks, caches and neighbours, which more launches do not average out. So the interval is widened by the
 * larger scatter, as a measure of how far a whole run may be off. That is an interquartile range, taken from the quicker
 * half, which preempted launches do not reach.
 */
export function unpairedChange(base: Distribution, candidate: Distribution): Change {
  const [before, after] = [base, candidate].map(({ values }) => values.map(logTime));
  const ratios = new Float64Array(before.length * after.length);
  before.forEach((from, row) => after.forEach((to, column) => (ratios[row * after.length + column] = to - from)));
  const deviation = Math.sqrt((ratios.length * (before.length + after.length + 1)) / 12);
  const rank = Math.floor(ratios.length / 2 - Z * deviation + 0.5);
  const margin = Math.max(...[before, after].map((logs) => 2 * (quantile(logs, 0.5) - quantile(logs, 0.25))));
  return changeOf(ratios.sort(), rank, margin);
}

/** Each verdict needs the whole interval on its side of the threshold. */
export function verdictOf({ interval }: Change, threshold: number): Verdict {
  if (interval && interval[1] <= threshold) return 'pass';
  return interval && interval[0] > threshold ? 'regression' : 'inconclusive';
}
