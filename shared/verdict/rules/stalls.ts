import { formatPercent } from '../../base/units.ts';
import { headroom } from '../bottleneck.ts';
import { rankedStalls, stallReasons } from '../stall-reasons.ts';
import { gainFromSaving, tightest, type Rule } from './rule.ts';

const NOTABLE = 0.3;

/** Only where no unit is full: on Xe2, the time of the matrix pipe can count as a stall. */
export const stalls: Rule = {
  what: 'stall reasons',
  needs: 'the counters of stall reasons',
  source: 'counters',
  isSymptom: true,
  find(evidence, { limiter }) {
    const ranked = rankedStalls(evidence.activity);
    if (ranked.length === 0) return undefined;
    const [{ reason, share }] = ranked;
    if (!['latency', 'unknown'].includes(limiter) || share < NOTABLE) return [];
    return [
      {
        kind: 'stalls',
        message: `It waits for ${stallReasons[reason].name} ${formatPercent(share, 2)} of the time.`,
        evidence: ranked.slice(0, 3).map((each) => ({
          label: `Waiting for ${stallReasons[each.reason].name}`,
          value: formatPercent(each.share),
        })),
        advice: stallReasons[reason].advice,
        speedup: tightest(headroom(evidence), gainFromSaving(share)),
      },
    ];
  },
};
