import { formatCount, formatNumber, formatPercent, plural } from '../../base/units.ts';
import { headroom, type Bottleneck } from '../bottleneck.ts';
import { atomicTurnsOf, gainFromMending, hasModel, passesOf, type Modelled } from '../demand.ts';
import type { KernelEvidence } from '../evidence.ts';
import type { Access, Executed } from '../executed.ts';
import { gainFromSaving, tightest, type Found, type Rule } from './rule.ts';
import { atLine, blaming, likewise, ranked } from './sites.ts';

/** Of the accesses of L3. */
const NOTABLE_SHARE = 0.25;
/** Random bins of a local histogram make about two lanes meet. */
const NOTABLE_LOCAL_LANES = 4;

export const atomicAdvice = (space: Access['space'], addresses: number): string =>
  space === 'global' && addresses > 1
    ? 'Accumulate in __local memory, and add each work-group’s totals to global memory once.'
    : 'Combine the lanes’ values first, as with sub_group_reduce_add, and let one lane do the atomic.';

/** The same atomic, once a sub-group has combined what it can in local memory, or a work-group in global memory. */
function combined(access: Access, { groups }: Executed): Access {
  const { space, lanes, blocks, cacheLines, issues } = access;
  const { addresses, lanesPerAddress } = access.contention!;
  const contention = { ...access.contention!, lanesPerAddress: 1 };
  if (space === 'local') return { ...access, contention };
  const left = Math.min(1, (groups * addresses) / lanes);
  const counts = { issues: issues * left, blocks: blocks * left, cacheLines: cacheLines * left };
  return { ...access, ...counts, lanes: lanes * Math.min(left, 1 / lanesPerAddress), contention };
}

function queueing(access: Access, executed: Executed): number {
  const { space, contention, lanes } = access;
  if (!contention) return 0;
  const { machine } = executed;
  if (space === 'local')
    return contention.lanesPerAddress < NOTABLE_LOCAL_LANES ? 0 : passesOf(access, machine) / machine.clusters;
  return combined(access, executed).lanes <= lanes / 2 ? atomicTurnsOf(access) : 0;
}

function byMix(evidence: Modelled): Found[] {
  const { executed } = evidence;
  const contended = ranked(executed.accesses, (access) => queueing(access, executed));
  const [worst] = contended;
  if (!worst) return [];
  const { addresses, lanesPerAddress, hottestShare } = worst.contention!;
  return [
    {
      kind: 'atomics',
      message: `The atomic${atLine(worst)} is contended: ${formatCount(worst.lanes)} operations queue for ${plural(addresses, 'address', 'addresses')} of ${worst.buffer}, in ${worst.space} memory.${likewise(contended)}`,
      evidence: [
        { label: 'Lanes on one address at a time', value: formatNumber(lanesPerAddress, 3) },
        { label: 'Share of the busiest address', value: formatPercent(hottestShare) },
      ],
      advice: atomicAdvice(worst.space, lanesPerAddress > executed.machine.width / 2 ? 1 : addresses),
      ...blaming(contended),
      speedup: gainFromMending(evidence, contended, (access) => combined(access, executed)),
    },
  ];
}

function byCounters(evidence: KernelEvidence, { limiter }: Bottleneck): Found[] | undefined {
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
}

export const atomics: Rule = {
  what: 'atomics',
  needs: 'the counters of atomic and other L3 accesses',
  find: (evidence, bottleneck) => (hasModel(evidence) ? byMix(evidence) : byCounters(evidence, bottleneck)),
};
