import { formatNumber, formatValue } from '../base/units.ts';
import type { KernelFinding } from './evidence.ts';

export const formatSpeedup = (speedup: number): string => `${formatNumber(speedup, 3)}×`;

/** `37.7 TFLOP/s` or `618 GB/s`. */
export const formatRate = (perSecond: number, unit: 'FLOP/s' | 'B/s'): string => formatValue(perSecond, unit, 3);

/** `3.1× measured` or `up to 2.25×`. Empty if unknown. */
export function formatGain({ speedup, speedupBasis }: Pick<KernelFinding, 'speedup' | 'speedupBasis'>): string {
  if (speedup === null) return '';
  return speedupBasis === 'measured' ? `${formatSpeedup(speedup)} measured` : `up to ${formatSpeedup(speedup)}`;
}
