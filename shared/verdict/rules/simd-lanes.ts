import { formatCount, formatPercent, plural } from '../../base/units.ts';
import { gainFrom, hasModel } from '../demand.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX } from './sites.ts';

const FULL_ENOUGH = 0.9;
/** A work-group size that suits every GPU. */
export const USUAL_GROUP_ITEMS = 256;

export const simdLanes: Rule = {
  what: 'sub-group fill',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { groupItems, machine } = evidence.executed;
    const { width } = machine;
    const fill = groupItems / (Math.ceil(groupItems / width) * width);
    if (fill >= FULL_ENOUGH) return [];
    return [
      {
        kind: 'simd-lanes',
        message: `Only ${formatPercent(fill, 2)} of SIMD lanes are filled: a work-group has ${plural(groupItems, 'work-item')}, and a sub-group has room for ${width}.`,
        evidence: [{ label: 'SIMD width', value: formatCount(width) }],
        advice: `Make the work-group size a multiple of ${width}, such as ${USUAL_GROUP_ITEMS}.`,
        speedup: gainFrom(evidence, (demand) => ({
          instructions: demand.instructions * fill,
          passes: demand.passes * fill,
          writtenBytes: demand.writtenBytes * fill,
          barriers: demand.barriers * fill,
          groups: demand.groups * Math.min(1, groupItems / USUAL_GROUP_ITEMS),
          resident: demand.resident / fill,
        })),
      },
    ];
  },
};
