import type { KernelCounters, Summary } from '../../../shared/recordings/summary.ts';
import type { TimelineReader } from '../../storage/reader.ts';
import { areIntelCounters, sampledPasses } from './counter-passes.ts';

/** Whether the timeline may hold counters of its kernels that the summary has not yet shared out. */
export const lacksPasses = ({ series, spans, kernels }: Pick<Summary, 'series' | 'spans' | 'kernels'>): boolean =>
  spans.kernel !== undefined && !kernels.some(({ passes }) => passes) && areIntelCounters(series);

/** Gives the kernels their share of the timeline's counters. Copies get none, as they do not run on the XVEs. */
export function withSampledPasses(
  kernels: Summary['kernels'],
  timeline: TimelineReader,
  { columns, kernels: all }: KernelCounters,
): Summary['kernels'] {
  const passesOf = sampledPasses(columns, timeline.index().series);
  const byName = new Map(all.map((kernel) => [kernel.name, kernel]));
  return kernels.map((kernel) => {
    const own = byName.get(kernel.name);
    const passes = own?.code ? passesOf(own) : [];
    return own && passes.length > 0 ? { ...kernel, passes, code: own.code, caveats: own.caveats } : kernel;
  });
}
