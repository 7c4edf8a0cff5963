import { formatCount, plural } from '../../base/units.ts';
import type { Finding } from '../finding.ts';
import type { Timing } from '../timing.ts';

/** Records that are all zeros are spare room in a buffer, unless there are no others. */
export function invalidRecords({ table: { start, end }, valid, cycles }: Timing): Finding | null {
  let written = valid.length;
  for (let i = 0; i < cycles.length; i++) if (Number.isNaN(cycles[i]) && (start[i] || end[i])) written++;
  if (cycles.length === 0 || (valid.length > 0 && valid.length >= written / 2)) return null;
  return {
    kind: 'invalid-records',
    message:
      valid.length === 0
        ? 'Nothing could be checked: no record ends after it starts.'
        : `Only ${formatCount(valid.length)} of ${plural(written, 'record')} end after they start, and the figures describe just those.`,
    groups: [],
    evidence: [{ label: 'Invalid records', value: formatCount(cycles.length - valid.length) }],
    advice: 'Check that start and end are not swapped, and that the cycle counter works on this device.',
  };
}
