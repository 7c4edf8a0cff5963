import { formatDuration, formatNumber, formatValue } from '../base/units.ts';
import type { Fix, KernelFinding } from './evidence.ts';

export const formatSpeedup = (speedup: number): string => `${formatNumber(speedup, 3)}×`;

/** `37.7 TFLOP/s` or `618 GB/s`. */
export const formatRate = (perSecond: number, unit: 'FLOP/s' | 'B/s'): string => formatValue(perSecond, unit, 3);

/** `3.1× measured` or `up to 2.25×`. Empty if unknown. */
export function formatGain({
  speedup,
  speedupBasis,
  onModel,
}: Pick<KernelFinding, 'speedup' | 'speedupBasis' | 'onModel'>): string {
  if (speedup === null) return '';
  if (speedupBasis === 'measured') return `${formatSpeedup(speedup)} measured`;
  return `up to ${formatSpeedup(speedup)}${onModel ? ' on a modelled GPU' : ''}`;
}

/** A sentence with a space before it, or nothing if the fix was not timed. */
export const formatFixTimes = ({ beforeNs, afterNs }: Fix): string =>
  beforeNs && afterNs ? ` It took ${formatDuration(afterNs)} in place of ${formatDuration(beforeNs)}.` : '';

export const formatSameness = ({ isRounded }: Fix): string => `the same outputs${isRounded ? ' within rounding' : ''}`;
