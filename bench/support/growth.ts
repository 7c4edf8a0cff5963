import { formatBytes } from '../../shared/base/units.ts';
import { report, rounded, times } from './report.ts';

export interface Cost {
  ms: number;
  peakBytes: number;
}

/** Sorting ten times as much takes about 12 times as long, and caches hold less of it. */
const CLOSE_TO_LINEAR = 15;

const describe = ({ ms, peakBytes }: Cost): string => `${rounded(ms)} ms, ${formatBytes(peakBytes)}`;

/** Compares some work at its usual size, which `work` names, with the same at ten times that. */
export function reportGrowth(work: string, usual: Cost, tenfold: Cost): void {
  const [time, memory] = [tenfold.ms / usual.ms, tenfold.peakBytes / usual.peakBytes];
  report({
    work: `${work}, and ten times that`,
    result: `${describe(tenfold)}: ${times(time)} the time, ${times(memory)} the memory`,
    baseline: describe(usual),
    target: { text: `close to linear: under ${CLOSE_TO_LINEAR}×`, met: Math.max(time, memory) < CLOSE_TO_LINEAR },
  });
}
