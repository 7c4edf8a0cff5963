// What a program's author could change, ranked by the most that each change could gain.
import { greatest, group as groupBy, least, max, min } from 'd3-array';
import { sumOf } from '../base/numbers.ts';
import { formatDuration, formatPercent, plural } from '../base/units.ts';
import { PAGEABLE } from './columns.ts';
import {
  LEAST_SHARE,
  UNNAMED_HOST_CODE,
  type ProgramFinding,
  type ProgramFindingKind,
  type RankTime,
} from './explanation.ts';
import { shortKernelName } from './kernel-name.ts';
import { callTotals, countOf, longestFirst, ofType, timeOf, type GpuSum, type SpanSum, type Sums } from './sums.ts';

/** If smaller causes add up to this, the largest of them is reported. */
const LEAST_SHARE_TOGETHER = 0.2;
/** A GPU that does less than this share of the busiest one's work, such as a stray fill, is not judged. */
const LEAST_WORK = 0.01;
/** Every program compiles a little, and a short one does little else. */
const LEAST_COMPILE_NS = 100e6;

/** No ordinary launch takes this long. */
const SLOW_LAUNCH_NS = 1e6;

const LATE_HOST: ProgramFindingKind[] = ['host-bound', 'launch-bound', 'sync-bound', 'copy-bound'];

interface Loss {
  /** The sums that the rule claims, and those of them under the name that has most. */
  lost: GpuSum[];
  top: { name: string; sums: GpuSum[] };
  /** Such as `85.4 ms (78 % of the time)`. */
  amount: string;
  spans: SpanSum[];
}

interface Rule {
  kind: ProgramFindingKind;
  claims: (sum: GpuSum) => boolean;
  describe: (loss: Loss) => { message: string; advice: string };
}

const idleFor =
  (...tags: string[]) =>
  ({ type, tag }: GpuSum): boolean =>
    type === 'idle' && tags.includes(tag);
const where = ({ name }: { name: string }): string => (name ? `in ${name}` : 'in code that the trace does not name');

const hasHost = (spans: SpanSum[]): boolean => spans.some(({ track }) => track.kind === 'host');
const TO_SEE_HOST =
  'This trace has no host calls: one by PyTorch’s profiler or unitrace --chrome-call-logging would tell.';

const rules: Rule[] = [
  {
    kind: 'host-bound',
    claims: idleFor('host'),
    describe: ({ amount, top, spans }) => {
      const move = 'Do that work while the GPU runs, in another thread or process, or make it shorter.';
      if (!hasHost(spans)) {
        return {
          message: `The GPU has no work for ${amount}, in stretches too long for launching alone.`,
          advice: `The host may be preparing data, compiling or waiting. ${move} ${TO_SEE_HOST}`,
        };
      }
      const isInput =
        /load|batch|data|input|fetch/i.test(top.name) && spans.some(({ name }) => name.includes('aten::'));
      const hint = !top.name
        ? ' To see what it is, mark ranges with record_function or ITT.'
        : isInput
          ? ' A PyTorch DataLoader does so with num_workers above 0.'
          : '';
      return {
        message: `The GPU waits ${amount} for the host, which spends ${formatDuration(timeOf(top.sums))} of that ${where(top)}.`,
        advice: move + hint,
      };
    },
  },
  {
    kind: 'launch-bound',
    claims: idleFor('launch', 'turnaround'),
    describe: ({ amount, lost, spans }) => {
      const { name, maxNs } = greatest(lost, (sum) => sum.maxNs)!;
      if (maxNs >= SLOW_LAUNCH_NS && maxNs > timeOf(lost) / 2) {
        return {
          message: `The GPU waits ${amount} between launches, and ${formatDuration(maxNs)} of that at one time, ${where({ name })}.`,
          advice: 'A kernel’s first launch often loads or compiles it. Trace again after a few steps of warm-up.',
        };
      }
      const kernels = spans.filter(({ track }) => track.kind === 'kernel');
      const each = `${plural(countOf(kernels), 'kernel')} of ${formatDuration(timeOf(kernels) / countOf(kernels))} on average`;
      return {
        message: `The GPU waits ${amount} between launches${kernels.length > 0 ? `: it runs ${each}` : ''}.`,
        advice:
          'Launch fewer and larger kernels: replay them as a CUDA or SYCL graph, fuse them (torch.compile does), or use a larger batch.' +
          (hasHost(spans) ? '' : ` A wait after each launch looks the same. ${TO_SEE_HOST}`),
      };
    },
  },
  {
    kind: 'sync-bound',
    claims: idleFor('sync'),
    describe: ({ amount, top, spans }) => {
      // Where a tracer records no waits, the copies to the host stand for them.
      const waits = spans.filter(
        ({ tag, track, name }) =>
          tag === 'wait' || (track.kind === 'copy' && /\bD(to|2)[HM]\b|Read|^Copy device to host/.test(name)),
      );
      const wait = callTotals(waits).at(0);
      const calls = wait ? `: ${plural(wait.calls, 'call')} of ${wait.name}` : '';
      const isRange = spans.some(({ tag, name }) => tag === 'range' && name === top.name);
      return {
        message: `The GPU runs dry for ${amount}${isRange ? `, mostly in ${top.name},` : ''} because the host keeps waiting for it${calls}.`,
        advice:
          'Wait less often. Keep results on the GPU and read them once for many iterations: .item(), .cpu(), printing a tensor and queue.wait() all wait.',
      };
    },
  },
  {
    kind: 'copy-bound',
    claims: (sum) => sum.type === 'copy' || idleFor('copy')(sum),
    describe: ({ amount, top }) => ({
      message: `The GPU only copies for ${amount}, of which ${formatDuration(timeOf(top.sums))} is ${top.name || 'staging'}.`,
      advice: top.sums.some(({ tag }) => tag === PAGEABLE)
        ? 'Copy from pinned memory (pin_memory() and non_blocking=True, or sycl::malloc_host), on a stream or queue of its own so that it overlaps compute.'
        : 'Copy less, by keeping data on the GPU, or copy on a stream or queue of its own so that it overlaps compute. Copies with the host overlap only from pinned memory.',
    }),
  },
  {
    kind: 'compile-time',
    claims: ({ tag }) => tag === 'compile',
    describe: ({ amount, top }) => ({
      message: `The GPU waits ${amount} while the host compiles, mostly ${where(top)}.`,
      advice:
        'Compile ahead of time for this GPU, or keep the binaries between runs (SYCL_CACHE_PERSISTENT=1, or clCreateProgramWithBinary). Build each program once.',
    }),
  },
  {
    kind: 'communication-bound',
    claims: ({ type, tag }) => type === 'communication' || tag === 'communication',
    describe: ({ amount, top }) => ({
      message: `Communication that no compute hides takes ${amount}, mostly in ${shortKernelName(top.name)}.`,
      advice: 'Overlap it with compute, exchange less, or exchange less often.',
    }),
  },
  {
    kind: 'stalled-queue',
    claims: idleFor('queued'),
    describe: ({ amount }) => ({
      message: `The GPU is idle for ${amount} although its next work has been launched.`,
      advice:
        'Look for what that work waits for: an event of another GPU or of the host, a list that was not yet submitted, or another program on this GPU.',
    }),
  },
  {
    kind: 'throttled',
    claims: ({ type }) => type === 'throttled',
    describe: ({ amount, top }) => ({
      message: `Kernels run with the clock held down for ${amount}, mostly by: ${top.name}.`,
      advice: 'Check the card’s cooling and power limit. Until then, compare only runs that were throttled alike.',
    }),
  },
];

const topOf = (lost: GpuSum[]): Loss['top'] => {
  const [[name, sums]] = longestFirst(lost, (sum) => sum.name);
  return { name, sums };
};

function finding(
  kind: ProgramFindingKind,
  words: ReturnType<Rule['describe']>,
  lost: GpuSum[],
  lostNs: number,
  runNs: number,
): ProgramFinding {
  const { gpu, name, longestStartNs: startNs, maxNs } = greatest(topOf(lost).sums, (sum) => sum.maxNs)!;
  return {
    kind,
    ...words,
    // How much faster a throttled GPU would be depends on its clock and on what limits each kernel.
    speedup: kind === 'throttled' || lostNs >= runNs ? null : runNs / (runNs - lostNs),
    speedupBasis: 'bound',
    lostNs,
    worst: { ...gpu, name: name || UNNAMED_HOST_CODE, startNs, endNs: startNs + maxNs },
    groups: [],
    evidence: [
      { label: 'Lost', value: formatDuration(lostNs) },
      { label: 'Out of', value: formatDuration(runNs) },
      { label: 'Longest case', value: formatDuration(maxNs) },
    ],
  };
}

/** The slowest rank is the one that waits least for the others or, if no waiting was traced, the one that works most. */
function imbalance(sums: GpuSum[], ranks: RankTime[]): ProgramFinding | undefined {
  if (ranks.length < 2) return undefined;
  const hasWaits = ranks.some(({ waitNs }) => waitNs > 0);
  const slack = ({ waitNs, busyNs }: RankTime): number => (hasWaits ? waitNs : -busyNs);
  const [slowest, fastest] = [least(ranks, slack)!, greatest(ranks, slack)!];
  const lostNs = slack(fastest) - slack(slowest);
  const running = sums.filter(({ type, tag }) => type !== 'throttled' && !(type === 'outside' && tag === 'compile'));
  const runNs = max(groupBy(running, ({ gpu }) => gpu).values(), timeOf)!;
  const cases = running.filter(({ gpu, type, tag }) =>
    hasWaits
      ? gpu.rank === fastest.rank && [type, tag].includes('communication')
      : gpu.rank === slowest.rank && ['compute', 'copy'].includes(type),
  );
  if (lostNs < LEAST_SHARE * runNs || cases.length === 0) return undefined;
  const work = `Rank ${slowest.rank} is the slowest: its GPU works for ${formatDuration(slowest.busyNs)}, and that of rank ${fastest.rank} for ${formatDuration(fastest.busyNs)}.`;
  const waiting = hasWaits
    ? ` Rank ${fastest.rank} waits ${formatDuration(fastest.waitNs)}, mostly in ${shortKernelName(topOf(cases).name)}.`
    : '';
  const advice = `Give the ranks equal work. If they have it, look at what holds rank ${slowest.rank} up: its input, its CPU cores or its GPU’s clock.`;
  return finding('rank-imbalance', { message: work + waiting, advice }, cases, lostNs, runNs);
}

export function programFindings({ spans, gpuTime }: Sums, ranks: RankTime[]): ProgramFinding[] {
  const gpus = [...groupBy(gpuTime, ({ gpu }) => gpu).values()];
  const workOf = (sums: GpuSum[]): number => timeOf(ofType(sums, 'compute', 'communication', 'copy'));
  const mostWorkNs = max(gpus, workOf) ?? 0;
  const judged = gpus.filter((sums) => workOf(sums) >= LEAST_WORK * mostWorkNs);
  const sums = judged.flat();
  const spanNs = timeOf(ofType(sums, 'compute', 'communication', 'copy', 'idle'));

  const candidates = rules.flatMap(({ kind, claims, describe }) => {
    const lost = sums.filter(claims);
    const runNs = spanNs + timeOf(ofType(lost, 'outside'));
    // What some ranks wait more than others is their imbalance.
    const isShared = kind === 'communication-bound' && ranks.length > 1;
    const lostNs = isShared ? min(ranks, ({ waitNs }) => waitNs)! * judged.length : timeOf(lost);
    if (lost.length === 0 || lostNs === 0 || (kind === 'compile-time' && lostNs < LEAST_COMPILE_NS * judged.length))
      return [];
    const share = lostNs / runNs;
    const amount = `${formatDuration(lostNs)} (${formatPercent(share, 2)} of the time${judged.length > 1 ? ` of ${judged.length} GPUs` : ''})`;
    return { share, found: finding(kind, describe({ lost, top: topOf(lost), amount, spans }), lost, lostNs, runNs) };
  });
  const findings = candidates.filter(({ share }) => share >= LEAST_SHARE).map(({ found }) => found);
  const uneven = imbalance(sums, ranks);
  if (uneven) findings.push(uneven);
  if (findings.length === 0 && timeOf(ofType(sums, 'idle', 'copy')) >= LEAST_SHARE_TOGETHER * spanNs) {
    const largest = greatest(candidates, ({ share }) => share);
    if (largest && largest.share >= LEAST_SHARE / 2) findings.push(largest.found);
  }
  const rankOf = ({ kind, speedup }: ProgramFinding): number =>
    speedup ?? (kind === 'throttled' ? 0 : Number.MAX_VALUE);
  const [first] = findings.sort((a, b) => rankOf(b) - rankOf(a));
  if (first && LATE_HOST.includes(first.kind)) {
    // Once its main cause is gone the host can run ahead, which hides the causes that are too small to report.
    const minor = candidates
      .map(({ found }) => found)
      .filter((found) => LATE_HOST.includes(found.kind) && !findings.includes(found));
    const leftNs = spanNs - first.lostNs - sumOf(minor, ({ kind, lostNs }) => (kind === 'copy-bound' ? 0 : lostNs));
    if (leftNs > 0) first.speedup = spanNs / leftNs;
  }
  return findings;
}
