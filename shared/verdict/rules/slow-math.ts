import { sumOf } from '../../base/numbers.ts';
import { formatCount, formatPercent } from '../../base/units.ts';
import { demandOf, fastCost, gainFrom, hasModel, isFunction, slowCost } from '../demand.ts';
import type { SlowOperation } from '../executed.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX, atLine, blaming, ranked } from './sites.ts';

/** Of the arithmetic's time. */
const NOTABLE_SHARE = 0.5;
/** For each sub-group. Splitting an id into a row and a column takes fewer. */
const NOTABLE_ISSUES = 4;
const HAS_NATIVE = /^(sin|cos|tan|log|log2|log10|exp10|powr)$/;

function adviceFor({ operation }: SlowOperation): string {
  if (operation === 'integer division')
    return 'Make the divisor a constant that the compiler can see, best a power of two, or step the index in place of dividing it.';
  if (operation === 'division') return 'Divide once outside the loop, and multiply by the reciprocal.';
  if (operation.startsWith('pow'))
    return 'Multiply out a small whole power, or use native_powr if its accuracy will do.';
  const faster = HAS_NATIVE.test(operation) ? `native_${operation}` : '-cl-fast-relaxed-math';
  return `Compute it once outside the loop, or use ${faster} if its accuracy will do.`;
}

export const slowMath: Rule = {
  what: 'slow arithmetic',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const slow = ranked(evidence.executed.slowMath, slowCost);
    const share = sumOf(slow, slowCost) / demandOf(evidence).instructions;
    const issues = sumOf(slow, (each) => each.issues);
    if (!(share >= NOTABLE_SHARE) || issues < NOTABLE_ISSUES * evidence.executed.subGroups) return [];
    const [worst] = slow;
    return [
      {
        kind: 'slow-math',
        message: `The ${isFunction(worst) ? 'call of ' : ''}${worst.operation}${atLine(worst)} takes many instructions. Such operations are about ${formatPercent(share, 2)} of the arithmetic.`,
        evidence: [{ label: 'Issued', value: formatCount(issues) }],
        advice: adviceFor(worst),
        ...blaming(slow),
        speedup: gainFrom(evidence, ({ instructions }) => ({
          instructions: instructions - sumOf(slow, slowCost) + sumOf(slow, fastCost),
        })),
      },
    ];
  },
};
