import { formatCount, plural } from '../../base/units.ts';
import { gainFrom, hasModel } from '../demand.ts';
import type { Rule } from './rule.ts';
import { USUAL_GROUP_ITEMS } from './simd-lanes.ts';
import { NEEDS_MIX } from './sites.ts';

/** In sub-groups. */
const SMALL = 2;

/** A device starts work-groups one at a time, and holds only so many. Part-filled sub-groups are another finding. */
export const smallGroups: Rule = {
  what: 'work-group size',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { executed, threadSlots } = evidence;
    if (!threadSlots) return undefined;
    const { groups, groupItems, subGroups, machine } = executed;
    if (groupItems % machine.width > 0 || groupItems > SMALL * machine.width || subGroups <= threadSlots) return [];
    return [
      {
        kind: 'occupancy',
        message: `Work-groups of ${plural(groupItems, 'work-item')} are too small to keep the device full: it starts them one at a time, and holds only so many.`,
        evidence: [{ label: 'Work-groups', value: formatCount(groups) }],
        advice: `Use larger work-groups, such as of ${USUAL_GROUP_ITEMS} work-items.`,
        speedup: gainFrom(evidence, () => ({
          groups: (groups * groupItems) / USUAL_GROUP_ITEMS,
          resident: threadSlots,
        })),
      },
    ];
  },
};
