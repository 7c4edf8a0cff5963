import { formatCount, formatNumber } from '../../base/units.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';

/** Conflicts for each access. */
const NOTABLE = 0.25;

export const bankConflicts: Rule = {
  what: 'bank conflicts',
  needs: 'the counters of SLM accesses and conflicts',
  find({ events: { bankConflicts: conflicts, slmAccesses } = {}, activity, units = [] }) {
    if (conflicts === 0) return [];
    if (conflicts === undefined || !slmAccesses) return undefined;
    if (conflicts < slmAccesses * NOTABLE) return [];
    const others = units.filter(({ limiter }) => limiter !== 'local-memory');
    const caps = others.map(({ utilization }) => (utilization ? 1 / utilization : null));
    return [
      {
        kind: 'bank-conflicts',
        message: `Each access of local memory meets ${formatNumber(conflicts / slmAccesses, 2)} bank conflicts.`,
        evidence: [
          { label: 'Conflicts', value: formatCount(conflicts) },
          { label: 'Accesses', value: formatCount(slmAccesses) },
        ],
        advice:
          'Let neighbouring lanes use neighbouring words of local memory. If they walk down a column, pad each row by one element.',
        speedup: tightest(...caps, gainFromSaving(activity?.stalled)),
      },
    ];
  },
};
