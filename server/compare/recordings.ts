import { isDeepStrictEqual } from 'node:util';
import { CONFIDENCE } from '../../shared/compare/comparison.ts';
import type {
  Change,
  Comparison,
  Distribution,
  FigureComparison,
  KernelComparison,
} from '../../shared/compare/comparison.ts';
import { unpairedChange, verdictOf } from '../../shared/compare/statistics.ts';
import { reasonFor } from '../../shared/compare/text.ts';
import type { RunResult } from '../../shared/kernels/result.ts';
import { plural } from '../../shared/units.ts';
import { RecordingFile } from '../recordings/file/recording-file.ts';
import { measurementsOf, type Measurements } from './measurements.ts';

/** A kernel with less of the time than this is listed, but does not decide. */
const LEAST_SHARE = 0.01;
const MOST_KERNELS = 200;
/** Sums of floats that were added in another order still agree this closely. */
const SUM_TOLERANCE = 1e-4;

const weightOf = ({ base, candidate }: Pick<KernelComparison, 'base' | 'candidate'>): number =>
  Math.max(base.median * base.count, candidate.median * candidate.count);

function changeBetween(base: Distribution, candidate: Distribution): Change {
  // The very same times are one measurement twice, and there is no chance between them.
  return isDeepStrictEqual(base, candidate) ? { estimate: 0, interval: [0, 0] } : unpairedChange(base, candidate);
}

function compareKernels(base: Measurements, candidate: Measurements, threshold: number): KernelComparison[] {
  // Two runs are each of one kernel, which may have been renamed.
  const pairs = [...candidate.times].flatMap(([name, times]) => {
    const earlier = base.times.get(base.run && candidate.run ? base.run.kernel : name);
    return earlier ? [{ name, base: earlier, candidate: times }] : [];
  });
  return pairs
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, MOST_KERNELS)
    .map((pair) => {
      const change = changeBetween(pair.base, pair.candidate);
      return { ...pair, change, verdict: verdictOf(change, threshold) };
    });
}

function runFlags(base: RunResult, candidate: RunResult): string[] {
  const [before, after] = [base, candidate].map(({ global }) => global.join('×'));
  const differing = Object.entries(base.buffers).filter(([name, { sum }]) => {
    const other = candidate.buffers[name]?.sum ?? sum;
    return !Object.is(sum, other) && !(Math.abs(other - sum) <= SUM_TOLERANCE * Math.abs(sum));
  });
  return [
    ...(before === after ? [] : [`Different global sizes: ${before} and ${after}.`]),
    ...(differing.length > 0
      ? [`Different outputs: the sums of ${differing.map(([name]) => name).join(', ')} disagree.`]
      : []),
  ];
}

function difference(base: Measurements, candidate: Measurements, key: 'device' | 'driver'): string | undefined {
  const [before, after] = [base.side[key], candidate.side[key]];
  return before && after && before !== after ? `Different ${key}s: ${before} and ${after}.` : undefined;
}

function flagsOf(base: Measurements, candidate: Measurements): string[] {
  const onlyIn = (one: Measurements, other: Measurements, which: string): string | undefined => {
    const count = [...one.times.keys()].filter((name) => !other.times.has(name)).length;
    return count > 0
      ? `Only the ${which} recording has ${plural(count, 'kernel')}, which cannot be compared.`
      : undefined;
  };
  return [
    difference(base, candidate, 'device'),
    difference(base, candidate, 'driver'),
    ...(base.run && candidate.run
      ? runFlags(base.run, candidate.run)
      : [onlyIn(base, candidate, 'base'), onlyIn(candidate, base, 'new')]),
  ].filter((flag) => flag !== undefined);
}

function judge(
  base: Measurements,
  candidate: Measurements,
  kernels: KernelComparison[],
  threshold: number,
): Pick<Comparison, 'verdict' | 'reason'> {
  const obstacle =
    difference(base, candidate, 'device') ??
    (kernels.length === 0 ? 'The recordings have no timed kernel in common.' : undefined) ??
    (base.disturbance && `While the base was measured, ${base.disturbance}.`) ??
    (candidate.disturbance && `While the new recording was measured, ${candidate.disturbance}.`);
  if (obstacle) return { verdict: 'inconclusive', reason: obstacle };
  const total = kernels.reduce((sum, kernel) => sum + weightOf(kernel), 0);
  const deciding = kernels.filter((kernel) => weightOf(kernel) >= LEAST_SHARE * total);
  const worst =
    deciding.find(({ verdict }) => verdict === 'regression') ??
    deciding.find(({ verdict }) => verdict === 'inconclusive') ??
    kernels[0];
  return { verdict: worst.verdict, reason: reasonFor(worst, threshold) };
}

type Figure = { name: string; unit: string; value: number | null };

function compareFigures(base: Figure[], candidate: Figure[]): FigureComparison[] {
  const [before, after] = [base, candidate].map((figures) => new Map(figures.map((figure) => [figure.name, figure])));
  return [...new Map([...before, ...after]).values()].map(({ name, unit }) => {
    return { name, unit, base: before.get(name)?.value ?? null, candidate: after.get(name)?.value ?? null };
  });
}

/** Devices are matched by their order, as the two recordings may come from two machines. */
function countersOf({ summary: { series } }: Measurements): Figure[] {
  const devices = [...new Set(series.map(({ device }) => device))];
  return series
    .filter(({ aggregation }) => aggregation === 'sum' || aggregation === 'mean')
    .map(({ name, unit, group, device, tile, aggregate }) => {
      const place = [group, devices.length > 1 && `device ${devices.indexOf(device)}`, tile !== null && `tile ${tile}`];
      return {
        name: `${name} (${place.filter(Boolean).join(', ')})`,
        unit,
        value: aggregate === null ? null : Number(aggregate),
      };
    });
}

function regionsOf({ summary: { threads } }: Measurements): Figure[] {
  return (threads?.regions ?? []).map(({ name, cycles }) => ({ name, unit: 'cycles', value: cycles }));
}

export function compareRecordingFiles(baseFile: string, candidateFile: string, threshold: number): Comparison {
  const [base, candidate] = [baseFile, candidateFile].map((file) => RecordingFile.use(file, measurementsOf));
  const kernels = compareKernels(base, candidate, threshold);
  return {
    ...judge(base, candidate, kernels, threshold),
    threshold,
    confidence: CONFIDENCE,
    method: 'recordings',
    base: base.side,
    candidate: candidate.side,
    kernels,
    flags: flagsOf(base, candidate),
    counters: compareFigures(countersOf(base), countersOf(candidate)),
    regions: compareFigures(regionsOf(base), regionsOf(candidate)),
    threadCycles: base.threadCycles &&
      candidate.threadCycles && { base: base.threadCycles, candidate: candidate.threadCycles },
  };
}
