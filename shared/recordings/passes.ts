// Several files about the same kernels, each with another metric group or with their properties, as one summary.
import { listed } from '../base/words.ts';
import { judgeKernels, kernelFinder } from './kernel-verdicts.ts';
import type { SeriesSummary, Summary } from './summary.ts';

const hasPasses = ({ kernels }: Summary): boolean => kernels.some(({ passes }) => passes);

const countersOf = ({ kernels }: Summary): string =>
  [...new Set(kernels.flatMap(({ passes = [] }) => passes.flatMap(({ counters }) => Object.keys(counters))))]
    .sort()
    .join();

/** Traces with the same counters are the ranks of a job. Reports have no host calls on their timeline, and so no ranks. */
export function arePasses(summaries: Summary[]): boolean {
  const isTrace = ({ spans, command }: Summary): boolean => spans.host !== undefined || command !== undefined;
  return summaries.some(hasPasses) && (!summaries.every(isTrace) || new Set(summaries.map(countersOf)).size > 1);
}

/** Times are those of the first file that has a kernel's counters. */
export function joinPasses(summaries: Summary[]): Summary {
  const ordered = summaries.toSorted((a, b) => Number(hasPasses(b)) - Number(hasPasses(a)));
  const [first, ...others] = ordered;
  const kernels = first.kernels.map((kernel) => ({ ...kernel }));
  const warnings = summaries.flatMap(({ name, warnings: own }) => own.map((warning) => `${name}: ${warning}`));
  for (const other of others) {
    const find = kernelFinder(kernels);
    if (![...other.kernels, ...other.kernelProperties].some(({ name }) => find(name)))
      warnings.push(`${other.name} has no kernel in common with ${first.name}, so it is no pass of the same kernels.`);
    for (const kernel of other.kernels) {
      const known = find(kernel.name);
      if (!known) kernels.push({ ...kernel });
      else if (kernel.passes) known.passes = [...(known.passes ?? []), ...kernel.passes];
    }
  }
  const byFile = (part: 'series' | 'derived'): SeriesSummary[] =>
    ordered.flatMap((summary) => summary[part].map((each) => ({ ...each, group: `${each.group} of ${summary.name}` })));
  const joined: Summary = {
    ...first,
    name: listed(summaries.map(({ name }) => name)),
    format: { id: 'passes', title: `${summaries.length} files about the same kernels` },
    durationNs: null,
    kernels: kernels.sort((a, b) => b.totalNs - a.totalNs),
    series: byFile('series'),
    derived: byFile('derived'),
    deviceTiming:
      ordered.map((each) => (hasPasses(each) ? each.deviceTiming : each.kernels)).find(({ length }) => length > 0) ??
      [],
    kernelProperties: [
      ...new Map(ordered.flatMap((each) => each.kernelProperties.map((one) => [one.name, one]))).values(),
    ],
    warnings,
  };
  return { ...joined, kernels: judgeKernels(joined) };
}
