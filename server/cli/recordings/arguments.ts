import { ZescopeError } from '../../../shared/errors.ts';
import type { TimeRange } from '../../../shared/model/timeline.ts';
import { parseDuration } from '../../../shared/units.ts';
import type { Command } from 'commander';

export interface RangeOptions {
  from?: string;
  to?: string;
}

export function addRangeOptions(command: Command): Command {
  return command
    .option('--from <time>', 'only from this time on the recording’s axis, such as 1.5s')
    .option('--to <time>', 'only up to this time');
}

function parseTime(text?: string): number | undefined {
  if (text === undefined) return undefined;
  if (/^0(\.0*)?([a-zµ]{1,3})?$/.test(text)) return 0;
  return text.startsWith('-') ? -parseDuration(text.slice(1)) : parseDuration(text);
}

export function parseRange({ from, to }: RangeOptions): Partial<TimeRange> {
  const [startNs, endNs] = [parseTime(from), parseTime(to)];
  if ((endNs ?? Infinity) <= (startNs ?? -Infinity)) throw new ZescopeError('input', '--to must be after --from.');
  return { startNs, endNs };
}
