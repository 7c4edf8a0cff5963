import { formatCount, formatPercent } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';

/** Of the accesses of L3. */
const NOTABLE_SHARE = 0.25;

export const atomics: Rule = {
  what: 'atomics',
  needs: 'the counters of atomic and other L3 accesses',
  find(evidence, { limiter }) {
    const { events: { atomics: count, l3Accesses } = {}, activity } = evidence;
    if (count === 0) return [];
    if (count === undefined || !l3Accesses) return undefined;
    if (count < l3Accesses * NOTABLE_SHARE || !['latency', 'unknown'].includes(limiter)) return [];
    return [
      {
        kind: 'atomics',
        message: `Atomics are ${formatPercent(Math.min(count / l3Accesses, 1), 2)} of its L3 accesses, and those on one address wait for each other.`,
        evidence: [{ label: 'Atomic accesses', value: formatCount(count) }],
        advice: 'Combine the values within each sub-group or work-group first, and let one work-item do the atomic.',
        speedup: tightest(headroom(evidence), gainFromSaving(activity?.stalled)),
      },
    ];
  },
};
