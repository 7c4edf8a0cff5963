import { group as groupBy, max, min } from 'd3-array';
import { median } from '../base/numbers.ts';
import type { SpanRole } from '../model/sink.ts';
import type { TimeRange } from '../model/timeline.ts';
import { UNNAMED_HOST_CODE } from './explanation.ts';
import type { Explanation, GpuTime, IdleCause, OperatorTime, RangeExplanation, RankTime } from './explanation.ts';
import type { TraceFacts } from './facts.ts';
import { programFindings } from './findings.ts';
import { isCall, isFrameworkRange } from './roles.ts';
import { callTotals, countOf, longestFirst, ofType, sumsOf, timeOf, workIn } from './sums.ts';
import type { GpuSum, SpanSum, Sums } from './sums.ts';

const ROWS_PER_RANK = 5;

export const causeOf = (tag: string): IdleCause => (tag === 'turnaround' ? 'queued' : (tag as IdleCause));

const isHostCall = ({ track, tag }: SpanSum): boolean => track.kind === 'host' && isCall(tag as SpanRole);

function gpuTimes(sums: GpuSum[]): GpuTime[] {
  const parts = ofType(sums, 'compute', 'communication', 'copy', 'idle');
  return [...groupBy(parts, ({ gpu }) => gpu)]
    .map(([gpu, own]) => {
      const idle = ofType(own, 'idle');
      return {
        ...gpu,
        startNs: min(own, ({ startNs }) => startNs)!,
        endNs: max(own, ({ endNs }) => endNs)!,
        spanNs: timeOf(own),
        computeNs: timeOf(ofType(own, 'compute')),
        communicationNs: timeOf(ofType(own, 'communication')),
        copyOnlyNs: timeOf(ofType(own, 'copy')),
        idleNs: timeOf(idle),
        idleIn: longestFirst(idle, ({ name }) => name || UNNAMED_HOST_CODE).map(([name, all]) => ({
          name,
          ns: timeOf(all),
        })),
        idleCauses: longestFirst(idle, ({ tag }) => causeOf(tag)).map(([cause, all]) => ({ cause, ns: timeOf(all) })),
      };
    })
    .sort(
      (a, b) => (a.rank ?? 0) - (b.rank ?? 0) || a.device.localeCompare(b.device) || (a.tile ?? -1) - (b.tile ?? -1),
    );
}

function operatorTimes(spans: SpanSum[]): OperatorTime[] {
  const calls = groupBy(
    spans.filter(({ tag }) => tag === 'operator'),
    ({ name }) => name,
  );
  const work = workIn(spans).filter(({ operator }) => operator !== '');
  return longestFirst(work, ({ operator }) => operator).map(([name, own]) => {
    const callsByShapes = groupBy(calls.get(name) ?? [], ({ shapes }) => shapes);
    return {
      name,
      calls: countOf(calls.get(name) ?? []),
      deviceNs: timeOf(own),
      shapes: longestFirst(own, ({ shapes }) => shapes)
        .filter(([shapes]) => shapes !== '')
        .map(([shapes, all]) => ({ shapes, calls: countOf(callsByShapes.get(shapes) ?? []), deviceNs: timeOf(all) })),
    };
  });
}

function rangeTimes(spans: SpanSum[]): Explanation['ranges'] {
  const work = groupBy(
    workIn(spans).filter(({ range }) => range !== ''),
    ({ range }) => range,
  );
  const onHost = groupBy(
    spans.filter(({ tag }) => tag === 'range'),
    ({ name }) => name,
  );
  return [...new Set([...work.keys(), ...onHost.keys()])]
    .filter((name) => work.has(name) || !isFrameworkRange(name))
    .map((name) => {
      const own = onHost.get(name) ?? [];
      return { name, calls: countOf(own), deviceNs: timeOf(work.get(name) ?? []), hostNs: timeOf(own) };
    })
    .sort((a, b) => b.deviceNs - a.deviceNs || b.hostNs - a.hostNs);
}

function rankTimes({ spans, gpuTime }: Sums): RankTime[] {
  const spansByRank = groupBy(spans, ({ track }) => track.rank);
  const ranks = [...groupBy(gpuTime, ({ gpu }) => gpu.rank)].flatMap(([rank, own]) => {
    if (rank === null) return [];
    // The GPUs of one rank work, and wait, side by side.
    const gpus = [...groupBy(own, ({ gpu }) => gpu).values()];
    const isWaiting = ({ type, tag }: GpuSum): boolean => type === 'communication' || tag === 'communication';
    const ownSpans = spansByRank.get(rank) ?? [];
    return {
      rank,
      busyNs: max(gpus, (sums) => timeOf(ofType(sums, 'compute', 'copy')))!,
      waitNs: max(gpus, (sums) => timeOf(sums.filter(isWaiting)))!,
      kernels: callTotals(workIn(ownSpans)).slice(0, ROWS_PER_RANK),
      hostCalls: callTotals(ownSpans.filter(isHostCall)).slice(0, ROWS_PER_RANK),
    };
  });
  return ranks.length > 1 ? ranks.sort((a, b) => a.rank - b.rank) : [];
}

/** A range's steps are those that lie wholly in it. */
export function explainRange(facts: TraceFacts, range: TimeRange): RangeExplanation {
  const { catalogue, totals } = facts.totals(range);
  const sums = sumsOf(catalogue, totals);
  const steps = catalogue.steps.filter(({ startNs, endNs }) => startNs >= range.startNs && endNs <= range.endNs);
  const [gpuTime, ranks] = [gpuTimes(sums.gpuTime), rankTimes(sums)];
  return {
    gpuTime,
    steps,
    stepNs: steps.length > 0 ? median(steps.map(({ spanNs }) => spanNs)) : null,
    operators: operatorTimes(sums.spans),
    ranges: rangeTimes(sums.spans),
    hostCalls: callTotals(sums.spans.filter(isHostCall)),
    ranks,
    kernels: callTotals(workIn(sums.spans)),
    findings: programFindings(sums, ranks),
  };
}
