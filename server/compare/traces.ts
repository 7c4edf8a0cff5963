// Where the difference between two traces went.
import { group as groupBy, rollup, sum } from 'd3-array';
import { formatDuration, formatPercent, plural } from '../../shared/base/units.ts';
import type {
  Change,
  Comparison,
  Distribution,
  Pair,
  TimeDifference,
  TraceComparison,
} from '../../shared/compare/comparison.ts';
import { distributionOf, unpairedChange, verdictOf } from '../../shared/compare/statistics.ts';
import { formatChange, formatInterval } from '../../shared/compare/text.ts';
import type { Summary } from '../../shared/recordings/summary.ts';
import { TIME_PARTS, gpuLabel } from '../../shared/trace/text.ts';

const MAX_LISTED = 20;
const LEAST_STEPS = 3;

/** A job's step is as long as on its slowest GPU. */
function stepTimes({ steps }: Summary): number[] {
  const times: number[] = [];
  for (const own of groupBy(steps, (step) => `${step.device} ${gpuLabel(step)}`).values())
    own.forEach(({ spanNs }, at) => (times[at] = Math.max(times[at] ?? 0, spanNs)));
  return times;
}

/** A profiler often keeps too few steps for a rank test. Their extremes then bound the change, widened by their spread. */
function stepChange(base: Distribution, candidate: Distribution): Change {
  const change = unpairedChange(base, candidate);
  if (change.interval || Math.min(base.count, candidate.count) < LEAST_STEPS) return change;
  const [[baseLeast, baseMost], [least, most]] = [base, candidate].map(({ values }) => [values[0], values.at(-1)!]);
  const spread = Math.max(base.median / baseLeast, candidate.median / least);
  return { ...change, interval: [least / baseMost / spread - 1, (most / baseLeast) * spread - 1] };
}

export function compareTraces(summaries: Pair<Summary>, threshold: number): TraceComparison | undefined {
  const sides = [summaries.base, summaries.candidate];
  if (sides.some(({ gpuTime, run }) => gpuTime.length === 0 || run)) return undefined;
  const times = sides.map(stepTimes);
  const perStep = times.every(({ length }) => length > 0);
  const differences = (rowsOf: (summary: Summary) => { name: string; ns: number }[]): TimeDifference[] => {
    const [before, after] = sides.map((summary, side) => {
      const shares = summary.gpuTime.length * (perStep ? times[side].length : 1);
      return rollup(
        rowsOf(summary),
        (rows) => sum(rows, ({ ns }) => ns) / shares,
        ({ name }) => name,
      );
    });
    return [...new Set([...before.keys(), ...after.keys()])]
      .map((name) => ({ name, base: before.get(name) ?? 0, candidate: after.get(name) ?? 0 }))
      .filter(({ base, candidate }) => base > 0 || candidate > 0)
      .sort((a, b) => Math.abs(b.candidate - b.base) - Math.abs(a.candidate - a.base))
      .slice(0, MAX_LISTED);
  };
  const [base, candidate] = perStep ? times.map(distributionOf) : [];
  const isSame = times[0].join() === times[1].join();
  const change = base && (isSame ? ({ estimate: 0, interval: [0, 0] } satisfies Change) : stepChange(base, candidate));
  return {
    steps: change && { base, candidate, change, verdict: verdictOf(change, threshold) },
    parts: differences(({ steps, gpuTime }) =>
      (perStep ? steps : gpuTime).flatMap((split) =>
        Object.entries(TIME_PARTS).map(([name, key]) => ({ name, ns: split[key] })),
      ),
    ),
    idleIn: differences(({ gpuTime }) => gpuTime.flatMap(({ idleIn }) => idleIn)),
    operators: differences(({ operators }) => operators.map(({ name, deviceNs }) => ({ name, ns: deviceNs }))),
    kernels: differences(({ kernels }) => kernels.map(({ name, totalNs }) => ({ name, ns: totalNs }))),
  };
}

export function judgeSteps(
  { base, candidate, change, verdict }: NonNullable<TraceComparison['steps']>,
  threshold: number,
): Pick<Comparison, 'verdict' | 'reason'> {
  if (!change.interval) {
    const fewest = plural(Math.min(base.count, candidate.count), 'step');
    return { verdict, reason: `A trace has only ${fewest}, and it takes ${LEAST_STEPS} to tell a change from chance.` };
  }
  const found = `A step went from ${formatDuration(base.median)} to ${formatDuration(candidate.median)}: ${formatChange(change.estimate)} (${formatInterval(change)})`;
  const relation = { pass: 'is within', regression: 'is past', inconclusive: 'lies on both sides of' }[verdict];
  return { verdict, reason: `${found}, which ${relation} the threshold of ${formatPercent(threshold)}.` };
}
