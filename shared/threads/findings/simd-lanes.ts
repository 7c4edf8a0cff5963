import { formatCount, plural } from '../../base/units.ts';
import type { Finding } from '../finding.ts';
import { groupsOf } from '../groups.ts';
import type { Timing } from '../timing.ts';
import { percent } from './wording.ts';

const FULL_ENOUGH = 0.9;

export function simdLanes({ table, context, valid }: Timing): Finding | null {
  const { lanes } = table;
  if (!lanes || valid.length === 0 || (context.record ?? 'thread') !== 'thread') return null;
  let [widest, total] = [0, 0];
  for (let k = 0; k < valid.length; k++) {
    widest = Math.max(widest, lanes[valid[k]]);
    total += lanes[valid[k]];
  }
  if (widest === 0) return null;
  const width = context.simdWidth ?? 2 ** Math.ceil(Math.log2(widest));
  const mean = total / valid.length;
  if (mean / width >= FULL_ENOUGH) return null;

  const partial = valid.filter((i) => lanes[i] < width);
  return {
    kind: 'simd-lanes',
    message: `Only ${percent(mean / width)} of SIMD lanes are filled: ${formatCount(partial.length)} of ${plural(valid.length, 'thread')} start with fewer than ${width} work-items.`,
    groups: groupsOf(table, partial),
    evidence: [
      { label: 'SIMD width', value: String(width) },
      { label: 'Mean active lanes', value: mean.toFixed(1) },
    ],
    advice: `Make the work-group size a multiple of ${width}.`,
  };
}
