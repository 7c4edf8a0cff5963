import type { TimeRange } from '../../../shared/model/timeline.ts';
import type { Plot } from './plot.ts';

/** The stretches over which one flag was set. A point stands for the time since the one before. */
export function flagRuns({ points: { time, high, joined }, bucketNs }: Plot): (TimeRange & { bit: number })[] {
  const runs: (TimeRange & { bit: number })[] = [];
  time.forEach((endNs, at) => {
    if (!(high[at] > 0)) return;
    const [bit, last] = [Math.log2(high[at]), runs.at(-1)];
    const startNs = joined[at] && at > 0 ? time[at - 1] : endNs - bucketNs;
    if (last?.bit === bit && last.endNs >= startNs) last.endNs = endNs;
    else runs.push({ startNs, endNs, bit });
  });
  return runs;
}
