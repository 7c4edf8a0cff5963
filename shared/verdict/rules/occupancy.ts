import { formatBytes, formatCount, formatPercent } from '../../base/units.ts';
import { headroom, type Bottleneck } from '../bottleneck.ts';
import { gainFromFilling, hasModel } from '../demand.ts';
import type { KernelEvidence } from '../evidence.ts';
import { gainFromSaving, tightest, type Found, type Rule } from './rule.ts';

const LOW = 0.6;
const ADVICE: [RegExp, string][] = [
  [/^local memory/, 'Use less local memory for each work-group, or share it among more work-items.'],
  [/registers/, 'Keep fewer values alive at once, with a smaller tile or less unrolling, so that more threads fit.'],
  [/work-group/, 'Use another work-group size, such as 256 work-items.'],
];

function facts({ code }: KernelEvidence): Found['evidence'] {
  return [
    ...(code?.registers ? [{ label: 'Registers', value: formatCount(code.registers) }] : []),
    ...(code?.localBytes ? [{ label: 'Local memory for each work-group', value: formatBytes(code.localBytes) }] : []),
  ];
}

function byCounter(evidence: KernelEvidence, share: number, { limiter }: Bottleneck): Found[] {
  const { activity, code } = evidence;
  if (limiter !== 'latency' || share >= LOW || share <= 0) return [];
  const waiting = activity?.active === undefined ? undefined : 1 - activity.active;
  return [
    {
      kind: 'occupancy',
      message: `Only ${formatPercent(share, 2)} of the thread slots are in use, which is too few to hide the waits.`,
      evidence: facts(evidence),
      advice: `Try another work-group size${code?.localBytes === 0 ? '' : ', less local memory for each work-group'} or more work-groups.`,
      speedup: tightest(headroom(evidence), 1 / share, gainFromSaving(waiting)),
    },
  ];
}

function byResources(evidence: KernelEvidence): Found[] | undefined {
  const { resident, threadSlots, events } = evidence;
  if (!resident || !threadSlots) return undefined;
  const share = resident.threads / threadSlots;
  if (share >= LOW || (events?.threads ?? 0) <= resident.threads) return [];
  if (!hasModel(evidence)) return undefined;
  const { machine, groupItems } = evidence.executed;
  if (groupItems <= machine.width && /^small/.test(resident.reason)) return [];
  // Threads hide waits with diminishing returns: half of them lose far less than half of the speed.
  const measured = tightest(headroom(evidence), Math.max(gainFromFilling(evidence), LOW ** 2 / share));
  return [
    {
      kind: 'occupancy',
      message: `Only ${formatPercent(share, 2)} of the thread slots can be used, which is too few to hide the waits. They are limited by ${resident.reason}.`,
      evidence: facts(evidence),
      advice: ADVICE.find(([cause]) => cause.test(resident.reason))?.[1],
      speedup: machine.isMeasured ? measured : gainFromFilling(evidence),
    },
  ];
}

/** More threads only hide latency, so low occupancy is no finding in a kernel that keeps some unit busy. */
export const occupancy: Rule = {
  what: 'occupancy',
  needs: 'a counter of thread occupancy',
  find(evidence, bottleneck) {
    const counted = evidence.activity?.occupancy;
    return counted === undefined ? byResources(evidence) : byCounter(evidence, counted, bottleneck);
  },
};
