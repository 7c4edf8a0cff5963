import { formatBytes, formatCount, formatPercent } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';

const LOW = 0.6;

/** More threads only hide latency, so low occupancy is no finding in a kernel that keeps some unit busy. */
export const occupancy: Rule = {
  what: 'occupancy',
  needs: 'a counter of thread occupancy',
  find(evidence, { limiter }) {
    const { activity, code } = evidence;
    if (activity?.occupancy === undefined) return undefined;
    if (limiter !== 'latency' || activity.occupancy >= LOW || activity.occupancy <= 0) return [];
    const waiting = activity.active === undefined ? undefined : 1 - activity.active;
    return [
      {
        kind: 'occupancy',
        message: `Only ${formatPercent(activity.occupancy, 2)} of the thread slots are in use, which is too few to hide the waits.`,
        evidence: [
          ...(code?.registers ? [{ label: 'Registers', value: formatCount(code.registers) }] : []),
          ...(code?.localBytes
            ? [{ label: 'Local memory for each work-group', value: formatBytes(code.localBytes) }]
            : []),
        ],
        advice: `Try another work-group size${code?.localBytes === 0 ? '' : ', less local memory for each work-group'} or more work-groups.`,
        speedup: tightest(headroom(evidence), 1 / activity.occupancy, gainFromSaving(waiting)),
      },
    ];
  },
};
