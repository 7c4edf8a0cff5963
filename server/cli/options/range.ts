import type { Option } from 'commander';
import { ZescopeError } from '../../../shared/base/errors.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import { duration, option } from './values.ts';

export interface RangeOptions {
  from?: number;
  to?: number;
}

/** Unlike a duration, it may be zero or negative. */
function time(text: string): number {
  if (/^0(\.0*)?([a-zµ]{1,3})?$/.test(text)) return 0;
  return text.startsWith('-') ? -duration(text.slice(1)) : duration(text);
}

export const rangeOptions = (): Option[] => [
  option('--from <time>', 'from this time on the recording’s axis, such as 1.5s', time),
  option('--to <time>', 'up to this time', time),
];

export function rangeFrom({ from, to }: RangeOptions): Partial<TimeRange> {
  if ((to ?? Infinity) <= (from ?? -Infinity)) throw new ZescopeError('input', '--to must be after --from.');
  return { startNs: from, endNs: to };
}
