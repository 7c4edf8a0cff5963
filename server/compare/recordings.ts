import { isDeepStrictEqual } from 'node:util';
import {
  CONFIDENCE,
  type Change,
  type Comparison,
  type Distribution,
  type FigureComparison,
  type Gate,
  type KernelComparison,
  type Pair,
} from '../../shared/compare/comparison.ts';
import { unpairedChange, verdictOf } from '../../shared/compare/statistics.ts';
import { isSpeedUp, reasonFor, sizeWarnings } from '../../shared/compare/text.ts';
import type { RunFigures } from '../../shared/kernels/result.ts';
import { sumOf } from '../../shared/base/numbers.ts';
import { formatCount, formatPercent, plural } from '../../shared/base/units.ts';
import { listed } from '../../shared/base/words.ts';
import { explainChange, type ExplainedChange } from '../../shared/verdict/change.ts';
import type { KernelFigures } from '../../shared/verdict/evidence.ts';
import { task } from '../app/task-runner.ts';
import { RecordingFile } from '../recordings/file/recording-file.ts';
import { measurementsOf, type Measurements } from './measurements.ts';
import { pairNames } from './pairing.ts';
import { compareTraces, judgeSteps } from './traces.ts';
import { ZescopeError } from '../../shared/base/errors.ts';

/** A kernel with less of the time than this does not decide by itself. */
const MIN_SHARE = 0.01;
/** All are judged. */
const MAX_LISTED = 200;
/** Sums of floats that were added in another order still agree this closely. */
const SUM_TOLERANCE = 1e-4;

const SLOWER_STEPS = 'Steps got slower, but only kernels are judged. To judge steps, use --gate steps.';

const timeOf = ({ median, count }: Distribution): number => median * count;
const weightOf = ({ base, candidate }: Pair<Distribution>): number => Math.max(timeOf(base), timeOf(candidate));

interface Matched {
  /** Those with the most time first. */
  kernels: KernelComparison[];
  /** The times of the kernels that only one side has. */
  unpaired: Pair<Distribution[]>;
}

function changeBetween(base: Distribution, candidate: Distribution): Change {
  // The very same times are one measurement twice, and there is no chance between them.
  return isDeepStrictEqual(base, candidate) ? { estimate: 0, interval: [0, 0] } : unpairedChange(base, candidate);
}

const explanationOf = (base?: KernelFigures, candidate?: KernelFigures): ExplainedChange | undefined =>
  // Only counters say where the time went. The figures of a run without them are modelled.
  base?.activity && candidate?.activity && explainChange(base, candidate);

function compareKernels(base: Measurements, candidate: Measurements, threshold: number): Matched {
  // Two runs are each of one kernel, which may have been renamed.
  const names =
    base.run && candidate.run
      ? [{ base: base.run.kernel, candidate: candidate.run.kernel }]
      : pairNames({ base: [...base.times.keys()], candidate: [...candidate.times.keys()] });
  const kernels = names
    .map((pair) => ({
      name: pair.candidate,
      base: base.times.get(pair.base)!,
      candidate: candidate.times.get(pair.candidate)!,
      explanation: explanationOf(base.figures.get(pair.base), candidate.figures.get(pair.candidate)),
    }))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .map((pair) => {
      const change = changeBetween(pair.base, pair.candidate);
      return { ...pair, change, verdict: verdictOf(change, threshold) };
    });
  const rest = ({ times }: Measurements, side: keyof Pair<unknown>): Distribution[] => {
    const paired = new Set(names.map((pair) => pair[side]));
    return [...times].flatMap(([name, distribution]) => (paired.has(name) ? [] : [distribution]));
  };
  return { kernels, unpaired: { base: rest(base, 'base'), candidate: rest(candidate, 'candidate') } };
}

function runWarnings(base: RunFigures, candidate: RunFigures): string[] {
  const differing = Object.entries(base.buffers).filter(([name, { sum }]) => {
    const other = candidate.buffers[name]?.sum ?? sum;
    return !Object.is(sum, other) && !(Math.abs(other - sum) <= SUM_TOLERANCE * Math.abs(sum));
  });
  return [
    ...sizeWarnings({ base: base.global, candidate: candidate.global }),
    ...(differing.length > 0
      ? [`Different outputs: the sums of ${listed(differing.map(([name]) => name))} disagree.`]
      : []),
  ];
}

function difference(base: Measurements, candidate: Measurements, key: 'device' | 'driver'): string | undefined {
  const [before, after] = [base.side[key], candidate.side[key]];
  return before && after && before !== after ? `Different ${key}s: ${before} and ${after}.` : undefined;
}

function traceWarnings({ kernels, unpaired }: Matched): (string | undefined)[] {
  const onlyIn = ({ length }: Distribution[], which: string): string | undefined =>
    length > 0 ? `Only the ${which} recording has ${plural(length, 'kernel')}, which cannot be compared.` : undefined;
  const [before, after] = (['base', 'candidate'] as const).map((side) =>
    sumOf(kernels, (kernel) => kernel[side].count),
  );
  return [
    onlyIn(unpaired.base, 'base'),
    onlyIn(unpaired.candidate, 'new'),
    before === after
      ? undefined
      : `Different numbers of launches: ${formatCount(before)} and ${formatCount(after)}. Only the time of a launch is judged.`,
  ];
}

function warningsOf(base: Measurements, candidate: Measurements, matched: Matched): string[] {
  return [
    difference(base, candidate, 'device'),
    difference(base, candidate, 'driver'),
    ...(base.run && candidate.run ? runWarnings(base.run, candidate.run) : traceWarnings(matched)),
  ].filter((warning) => warning !== undefined);
}

type Judgement = Pick<Comparison, 'verdict' | 'reason'>;

function judgeTimes({ kernels, unpaired }: Matched, threshold: number): Judgement {
  const total = sumOf(kernels, weightOf);
  const by = (kernel: KernelComparison): Judgement => ({
    verdict: kernel.verdict,
    reason: reasonFor(kernel, threshold),
  });
  const deciding = kernels.filter((kernel) => weightOf(kernel) >= MIN_SHARE * total);
  const decisive = deciding.find(({ verdict }) => verdict === 'regression');
  if (decisive) return by(decisive);

  const slower = kernels.filter(({ verdict }) => verdict === 'regression');
  const added = sumOf(slower, ({ base, change }) => timeOf(base) * change.interval![0]) / total;
  if (added > Math.max(threshold, MIN_SHARE)) {
    const reason = `${plural(slower.length, 'small kernel')} got slower, and add at least ${formatPercent(added)} to the time.`;
    return { verdict: 'regression', reason };
  }
  const newTime = sumOf(unpaired.candidate, timeOf);
  const newShare = newTime / (newTime + sumOf(kernels, ({ candidate }) => timeOf(candidate)));
  if (newShare > Math.max(threshold, MIN_SHARE)) {
    const reason = `Kernels that the base lacks take ${formatPercent(newShare)} of the new recording’s time.`;
    return { verdict: 'inconclusive', reason };
  }
  const unclear = deciding.find(({ verdict }) => verdict === 'inconclusive');
  return by(unclear ?? deciding.find(({ change }) => isSpeedUp(change, threshold)) ?? kernels[0]);
}

/** Why no time can be judged, if that is so. */
function obstacleTo(base: Measurements, candidate: Measurements, haveTimeInCommon: boolean): string | undefined {
  return (
    difference(base, candidate, 'device') ??
    (haveTimeInCommon ? undefined : 'The recordings have no timed kernel in common.') ??
    (base.disturbance && `While the base was measured, ${base.disturbance}.`) ??
    (candidate.disturbance && `While the new recording was measured, ${candidate.disturbance}.`)
  );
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
      const location = [
        group,
        devices.length > 1 && `device ${devices.indexOf(device)}`,
        tile !== null && `tile ${tile}`,
      ];
      return {
        name: `${name} (${location.filter(Boolean).join(', ')})`,
        unit,
        value: aggregate === null ? null : Number(aggregate),
      };
    });
}

function regionsOf({ summary: { threads } }: Measurements): Figure[] {
  return (threads?.regions ?? []).map(({ name, cycles }) => ({ name, unit: 'cycles', value: cycles }));
}

export function compareRecordingFiles(
  baseFile: string,
  candidateFile: string,
  threshold: number,
  gate: Gate = 'kernels',
): Comparison {
  const [base, candidate] = [baseFile, candidateFile].map((file) => RecordingFile.use(file, measurementsOf));
  const matched = compareKernels(base, candidate, threshold);
  const trace = compareTraces({ base: base.summary, candidate: candidate.summary }, threshold);
  const steps = gate === 'steps' ? trace?.steps : undefined;
  if (gate === 'steps' && !steps) {
    throw new ZescopeError('input', 'Step time can be compared only where both recordings are traces with steps.', {
      fix: 'Call step() on PyTorch’s profiler, or mark each iteration with a range named "step".',
    });
  }
  const obstacle = obstacleTo(base, candidate, steps !== undefined || matched.kernels.length > 0);
  if (obstacle) for (const kernel of matched.kernels) kernel.verdict = 'inconclusive';
  const judge = (): Judgement => (steps ? judgeSteps(steps, threshold) : judgeTimes(matched, threshold));
  return {
    ...(obstacle ? { verdict: 'inconclusive', reason: obstacle } : judge()),
    trace,
    threshold,
    confidence: CONFIDENCE,
    method: 'recordings',
    base: base.side,
    candidate: candidate.side,
    kernels: matched.kernels.slice(0, MAX_LISTED),
    warnings: [
      ...warningsOf(base, candidate, matched),
      ...(!steps && trace?.steps?.verdict === 'regression' ? [SLOWER_STEPS] : []),
    ],
    counters: compareFigures(countersOf(base), countersOf(candidate)),
    regions: compareFigures(regionsOf(base), regionsOf(candidate)),
    threadCycles: base.threadCycles &&
      candidate.threadCycles && { base: base.threadCycles, candidate: candidate.threadCycles },
  };
}

export const compareTask = task(
  'compare',
  (input: { file: string; candidate: string; threshold: number; gate?: Gate }) =>
    compareRecordingFiles(input.file, input.candidate, input.threshold, input.gate),
);
