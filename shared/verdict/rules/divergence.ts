import { sumOf } from '../../base/numbers.ts';
import { formatCount, formatPercent } from '../../base/units.ts';
import { gainFrom, hasModel } from '../demand.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX, blaming, ranked } from './sites.ts';

/** Of all vector lanes. The last steps of a sound reduction, or a check of the bounds, idle fewer. */
const NOTABLE = { together: 0.2, line: 0.05 };

export const DIVERGENCE_ADVICE = 'Give neighbouring work-items the same path and the same number of iterations.';

export const divergence: Rule = {
  what: 'divergence',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { lines, arithmetic, machine } = evidence.executed;
    const allLanes = arithmetic * machine.width;
    const diverging = ranked(lines, ({ idleLanes }) => (idleLanes >= NOTABLE.line * allLanes ? idleLanes : 0));
    const idle = sumOf(diverging, ({ idleLanes }) => idleLanes) / allLanes;
    if (!(idle >= NOTABLE.together)) return [];
    const [{ line, branches, divergentBranches }] = diverging;
    return [
      {
        kind: 'divergence',
        message: `Lanes diverge at line ${line}, and ${formatPercent(idle, 2)} of all vector lanes are idle.`,
        evidence: [
          { label: 'Branches that diverged', value: `${formatCount(divergentBranches)} of ${formatCount(branches)}` },
        ],
        advice: DIVERGENCE_ADVICE,
        ...blaming(diverging),
        speedup: gainFrom(evidence, ({ instructions, passes }) => ({
          instructions: instructions * (1 - idle),
          passes: passes * (1 - idle),
        })),
      },
    ];
  },
};
