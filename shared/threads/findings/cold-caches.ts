// On a CPU, the same work-groups meet a new page, or come first on their core, in every repeat.
import { sumOf } from '../../base/numbers.ts';
import { groupColumn, maskOf, type GroupTimes } from '../groups.ts';
import { indices, masked, valuesOf } from '../order.ts';
import type { Timing } from '../timing.ts';
import type { Outliers } from './outliers.ts';

/** What cold caches can cost a work-group, in cycles or as a factor, and a launch, as a share of its work. */
const COLD = { cycles: 10_000, ratio: 3, share: 0.05 };
/** A first work-group that takes this share of another outlier's time is slow for the same reason. */
const ALIKE = 0.8;

export function withoutColdCaches(outliers: Outliers, { ids, cycles }: GroupTimes, { table, cores }: Timing): Outliers {
  if (outliers.groups.length === 0) return outliers;
  const { typical } = outliers;
  const groupOf = groupColumn(table);
  const firsts = new Set(cores.keys.map((_, core) => groupOf[cores.items[cores.bounds[core]]]));
  const all = masked(indices(ids.length), maskOf(ids, outliers.groups));
  const mayBeCold = (g: number): boolean =>
    firsts.has(ids[g]) && cycles[g] < Math.max(COLD.ratio * typical, typical + COLD.cycles);
  const quickestWarm = all.reduce((least, g) => (mayBeCold(g) ? least : Math.min(least, cycles[g])), Infinity);
  const kept = all.filter((g) => cycles[g] >= ALIKE * quickestWarm);

  const slow = valuesOf(kept, cycles).sort();
  const excess = sumOf(slow, (value) => value - typical);
  const arePageCrossings = slow[slow.length - 1] - typical < COLD.cycles && excess < COLD.share * ids.length * typical;
  return { groups: arePageCrossings ? [] : Array.from(kept, (g) => ids[g]), slow, typical };
}
