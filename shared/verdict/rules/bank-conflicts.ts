import { formatCount, formatNumber } from '../../base/units.ts';
import { listed } from '../../base/words.ts';
import { WORD_BYTES, gainFromMending, hasModel, type Modelled } from '../demand.ts';
import type { KernelEvidence } from '../evidence.ts';
import type { Access } from '../executed.ts';
import { gainFromSaving, tightest, type Found, type Rule } from './rule.ts';
import { blaming, likewise, named, perIssue, ranked } from './sites.ts';

/** Conflicts for each access. Random addresses meet about 2.5, which no layout mends. */
const NOTABLE = { regular: 0.25, irregular: 3 };
/** Lanes at least this many words apart walk down a column. */
const LEAST_ROW_WORDS = 8;

/** `words` are the strides between lanes, and empty if the addresses follow none. */
export function bankAdvice(words: number[]): string {
  if (words.length === 0)
    return 'The lanes’ addresses follow no stride. Lay the data out so that neighbouring lanes use different banks.';
  if (words.length > 1)
    return 'The stride changes from step to step. Use sequential addressing: let work-item t work on elements t and t + d, and halve d at each step.';
  return words[0] >= LEAST_ROW_WORDS
    ? 'Pad each row by one element, so that a column is spread over the banks.'
    : 'Let neighbouring work-items use neighbouring elements, as with an array for each field in place of an array of structs.';
}

const conflictsOf = ({ bankConflicts: conflicts, issues, strides }: Access): number =>
  conflicts >= issues * (strides.length > 0 ? NOTABLE.regular : NOTABLE.irregular) ? conflicts : 0;

function byMix(evidence: Modelled): Found[] {
  const conflicting = ranked(evidence.executed.accesses, conflictsOf);
  const [worst] = conflicting;
  if (!worst) return [];
  const words = worst.strides.map((bytes) => Math.abs(bytes) / WORD_BYTES);
  return [
    {
      kind: 'bank-conflicts',
      message: `Lanes meet in the banks of local memory, which adds ${perIssue(worst.bankConflicts, worst)} passes to each ${named(worst)}.${likewise(conflicting)}`,
      evidence: [
        { label: 'Stride between lanes', value: words.length > 0 ? `${listed(words.map(String))} words` : 'irregular' },
        { label: 'Banks', value: formatCount(evidence.executed.machine.banks) },
        { label: 'Extra passes', value: formatCount(worst.bankConflicts) },
      ],
      advice: bankAdvice(words),
      ...blaming(conflicting),
      speedup: gainFromMending(evidence, conflicting, (access) => ({ ...access, bankConflicts: 0 })),
    },
  ];
}

function byCounters({ events = {}, activity, units = [] }: KernelEvidence): Found[] | undefined {
  const { bankConflicts: conflicts, slmAccesses } = events;
  if (conflicts === 0) return [];
  if (conflicts === undefined || !slmAccesses) return undefined;
  if (conflicts < slmAccesses * NOTABLE.regular) return [];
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
}

export const bankConflicts: Rule = {
  what: 'bank conflicts',
  needs: 'the counters of SLM accesses and conflicts',
  find: (evidence) => (hasModel(evidence) ? byMix(evidence) : byCounters(evidence)),
};
