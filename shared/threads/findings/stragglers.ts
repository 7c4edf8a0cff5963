import { formatCount, plural } from '../../base/units.ts';
import type { Finding } from '../finding.ts';
import { groupColumn, groupTimes, maskOf, quickestOf, type GroupTimes } from '../groups.ts';
import { indices, masked, valuesOf } from '../order.ts';
import { durationsOf } from '../records.ts';
import { regionCosts, type RegionCost } from '../regions.ts';
import type { ThreadTable } from '../table.ts';
import type { Timing } from '../timing.ts';
import { withoutColdCaches } from './cold-caches.ts';
import { outliersOf, type Outliers } from './outliers.ts';
import { patternOf, type Pattern } from './pattern.ts';
import { percent, someOf } from './wording.ts';

const ADVICE: Partial<Record<Pattern['kind'], string>> = {
  edge: 'Look at the boundary path. Padding the problem, or a local size that divides it, often removes it.',
  stride: 'Look for work or memory addresses that depend on the work-group id.',
};

export function stragglers(timing: Timing, repeats: ThreadTable[]): Finding | null {
  const { table, context } = timing;
  const { reordering } = context;
  if (reordering && 'stillSlow' in reordering && reordering.stillSlow.length === 0) return null;
  const times = quickestOf([groupTimes(table, timing), ...repeats.map((run) => groupTimes(run, durationsOf(run)))]);
  const { ids } = times;
  const outliers = outliersOf(times, context);
  const warm = context.sharedClock ? withoutColdCaches(outliers, times, timing) : outliers;
  const { groups, slow, typical } =
    reordering && 'stillSlow' in reordering ? among(reordering.stillSlow, warm, times) : warm;
  if (groups.length === 0) return null;

  const total = context.grid?.reduce((product, size) => product * size, 1) ?? ids[ids.length - 1] + 1;
  const pattern = table.group ? patternOf(groups, total, context.grid) : patternOf(groups, table.start.length);
  const ratios = new Set([slow[0], slow[slow.length - 1]].map((value) => `${(value / typical).toFixed(1)}×`));
  const noun = table.group ? 'work-group' : 'record';
  const runs = repeats.length + 1;
  const doubt = reordering && 'untried' in reordering ? reordering.untried : runs === 1 && !reordering && 'one run';
  const orders =
    reordering && 'orders' in reordering ? `, and stayed slow in ${plural(reordering.orders, 'other order')}` : '';
  const { tail, region } = consequences(timing, groups);
  return {
    kind: 'stragglers',
    message:
      `${formatCount(groups.length)} of ${plural(ids.length, noun)} took ${[...ratios].join(' to ')} the median` +
      (runs > 1 ? ` in each of ${runs} runs` : '') +
      (doubt ? ` (unconfirmed: ${doubt}).` : `${orders}.`) +
      (pattern ? ` ${groups.length > 1 ? 'They are' : 'It is'} ${pattern.description}.` : ''),
    groups,
    confirmed: !doubt,
    evidence: [
      { label: table.group ? 'Work-groups' : 'Records', value: someOf(groups) },
      { label: 'Pattern', value: pattern?.kind ?? 'none found' },
      { label: 'Median', value: `${formatCount(typical)} cycles` },
      { label: 'Quickest of them', value: `${formatCount(slow[0])} cycles` },
      ...(tail >= 0.01 ? [{ label: 'Running alone for', value: `the last ${percent(tail)} of the launch` }] : []),
      ...(region
        ? [{ label: 'Most time lost in', value: `${region.name}, lines ${region.firstLine}–${region.lastLine}` }]
        : []),
    ],
    lines: region && [region.firstLine, region.lastLine],
    advice: (pattern && ADVICE[pattern.kind]) ?? 'Mark regions to see which lines these spend their time in.',
  };
}

function among(wanted: number[], { groups, typical }: Outliers, { ids, cycles }: GroupTimes): Outliers {
  const kept = masked(masked(indices(ids.length), maskOf(ids, groups)), maskOf(ids, wanted));
  return { groups: Array.from(kept, (g) => ids[g]), slow: valuesOf(kept, cycles).sort(), typical };
}

/** The tail that they leave, and the region in which they lose most. */
function consequences(timing: Timing, groups: number[]): { tail: number; region?: RegionCost } {
  const { table, valid, byEnd, end, span } = timing;
  const isSlow = maskOf(groupColumn(table), groups);
  const [slow, rest] = [masked(valid, isSlow), masked(valid, isSlow, 0)];
  const lastOfRest = byEnd.findLast((i) => !isSlow[i]);
  const tail = lastOfRest === undefined ? 1 : 1 - end[lastOfRest] / span;

  const usual = regionCosts(timing, rest);
  const [worst] = regionCosts(timing, slow)
    .map((cost, r) => ({ ...cost, excess: cost.selfCycles / slow.length - usual[r].selfCycles / rest.length }))
    .sort((a, b) => b.excess - a.excess);
  return { tail, region: worst?.excess > 0 ? worst : undefined };
}
