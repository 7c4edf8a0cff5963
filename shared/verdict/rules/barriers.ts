import { sumOf } from '../../base/numbers.ts';
import { formatCount } from '../../base/units.ts';
import { gainFrom, hasModel } from '../demand.ts';
import type { Executed } from '../executed.ts';
import type { Rule } from './rule.ts';
import { NEEDS_MIX, blaming, ranked } from './sites.ts';

/** One before a write, for those who still read the old value, and one after it. */
const BARRIERS_PER_WRITE = 2;

/** The most times that a work-group writes what it may read again. */
function sharedWrites({ accesses, groups }: Executed): number {
  const shared = accesses.filter(({ space }) => space !== 'private');
  const read = new Set(shared.filter(({ direction }) => direction !== 'write').map(({ buffer }) => buffer));
  const writes = shared.filter(({ direction, buffer }) => direction !== 'read' && read.has(buffer));
  return sumOf(writes, ({ issues }) => issues) / groups;
}

export const barriers: Rule = {
  what: 'barriers',
  needs: NEEDS_MIX,
  source: 'source',
  find(evidence) {
    if (!hasModel(evidence)) return undefined;
    const { lines, subGroups } = evidence.executed;
    const waiting = ranked(lines, (line) => line.barriers);
    const met = sumOf(waiting, (line) => line.barriers) / subGroups;
    const needed = BARRIERS_PER_WRITE * sharedWrites(evidence.executed);
    if (met <= 2 * needed || met === 0) return [];
    return [
      {
        kind: 'barriers',
        message: `Each work-group waits at ${formatCount(met)} barriers, mostly at line ${waiting[0].line}, and what it shares needs ${needed > 0 ? `at most ${formatCount(needed)}` : 'none'}.`,
        evidence: [],
        advice: 'Keep a barrier only between a write and another work-item’s access to the same memory.',
        ...blaming(waiting),
        speedup: gainFrom(evidence, (demand) => ({ barriers: (demand.barriers * needed) / met })),
      },
    ];
  },
};
