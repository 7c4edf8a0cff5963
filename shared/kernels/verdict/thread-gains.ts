// What each finding about a run's threads could gain.
import { product } from '../../base/numbers.ts';
import { formatCount } from '../../base/units.ts';
import { runsKernelsOnCpu } from '../../model/device.ts';
import type { Finding } from '../../threads/finding.ts';
import { limitFromResources, threadsPerRecord } from '../../threads/occupancy.ts';
import { workOf } from '../../threads/records.ts';
import { AT_THE_LIMIT, headroom } from '../../verdict/bottleneck.ts';
import type { KernelEvidence, KernelFinding } from '../../verdict/evidence.ts';
import { formatSpeedup } from '../../verdict/format.ts';
import { gainFromSaving, tightest } from '../../verdict/rules/rule.ts';
import { MIN_SPEEDUP } from '../../verdict/verdict.ts';
import type { RunResult } from '../result.ts';

/** The launch's length in cycles, its long threads' time over the median, and the gain from balance. */
const LONG_TAIL = { span: 100_000, spread: 1.8, gain: 1.5 };

/** If the threads that fit had all been running from start to end. A launch has no more than its own to run. */
function gainFromBalance({ tables: [table], threads, context }: RunResult): number | null {
  if (!table || !threads?.spanCycles || !context.resources) return null;
  const { count, cycles } = workOf(table);
  const running = cycles / threads.spanCycles;
  const fitting = limitFromResources(context.resources).threads / threadsPerRecord(context);
  return Math.min(fitting, count) / running;
}

/** Work that grows from one work-group to the next has no outliers, and still leaves a few threads running alone. */
function longTail(run: RunResult): Finding[] {
  const { spanCycles, cycles } = run.threads ?? {};
  const { median, p99 } = cycles ?? {};
  if (!spanCycles || !median || !p99 || spanCycles < LONG_TAIL.span) return [];
  if (!(p99 >= LONG_TAIL.spread * median && p99 >= spanCycles / 2)) return [];
  if ((gainFromBalance(run) ?? 0) < LONG_TAIL.gain) return [];
  return [
    {
      kind: 'stragglers',
      message: `The work is uneven: the slowest threads take ${formatSpeedup(p99 / median)} the median, and the launch waits for them.`,
      groups: [],
      evidence: [
        { label: 'Median', value: `${formatCount(median)} cycles` },
        { label: '99th percentile', value: `${formatCount(p99)} cycles` },
      ],
      advice:
        'Give each work-group the same amount of work, as by pairing long rows with short ones or by splitting the long ones.',
    },
  ];
}

/** Undefined for a finding that is not about how the threads were dealt out. */
function ownBound({ kind, cores }: Finding, { threads, context }: RunResult): number | null | undefined {
  const { spanCycles, cycles } = threads ?? {};
  const ofSpan = (saved: number): number | null => (spanCycles ? gainFromSaving(saved / spanCycles) : null);
  const [median, most] = [cycles?.median ?? 0, cycles?.max ?? 0];
  if (kind === 'stragglers') return ofSpan(most - median);
  if (kind === 'last-wave') return ofSpan(median);
  if (kind === 'idle-cores') return context.cores && cores?.length ? context.cores / cores.length : null;
  return kind === 'uneven-cores' ? null : undefined;
}

/** Whether it may say more of the CPU's scheduler than of the kernel. */
function isOfScheduler({ kind }: Finding, { device, context }: RunResult): boolean {
  if (device.simulated) return kind !== 'stragglers';
  return device.kind === 'cpu' && kind === 'idle-cores' && product(context.grid ?? []) >= (context.cores ?? 0);
}

export function withGains(found: Finding[], run: RunResult, evidence: KernelEvidence): KernelFinding[] {
  const isOnCpu = runsKernelsOnCpu(run.device);
  const isExplained = isOnCpu || found.some(({ kind }) => kind === 'stragglers');
  const findings = isExplained ? found : [...longTail(run), ...found];
  const room = isOnCpu ? null : headroom(evidence);
  // It takes a pass over every record.
  const balance = findings.some((finding) => ownBound(finding, run) !== undefined) ? gainFromBalance(run) : null;
  const gainOf = (finding: Finding): number | null => {
    const own = ownBound(finding, run);
    if (own === undefined || isOfScheduler(finding, run)) return null;
    if (room !== null && room < 1 / AT_THE_LIMIT) return 1;
    // A simulated GPU runs a few of its threads at a time, so how many would fit says nothing.
    const gain = tightest(own, run.device.simulated || finding.kind === 'idle-cores' ? null : balance, room);
    // What a CPU's few cores absorb may still hold a GPU back, by an amount that is unknown.
    return isOnCpu && gain !== null && gain < MIN_SPEEDUP ? null : gain;
  };
  return findings.map((finding) => ({ ...finding, speedup: gainOf(finding), speedupBasis: 'bound' }));
}
