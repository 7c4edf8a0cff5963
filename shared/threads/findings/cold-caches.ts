// On a CPU, the same work-groups meet a new page, or come first on their core, in every repeat.
import { groupColumn, type GroupTimes } from '../groups.ts';
import type { Timing } from '../timing.ts';
import type { Outliers } from './outliers.ts';

/** What cold caches can cost a work-group, in cycles or as a factor, and a launch, as a share of its work. */
export const COLD = { cycles: 10_000, ratio: 3, share: 0.05 };
/** A first work-group that takes this share of another outlier's time is slow for the same reason. */
const ALIKE = 0.8;

export function withoutColdCaches(outliers: Outliers, { ids, cycles }: GroupTimes, { table, cores }: Timing): Outliers {
  const { typical } = outliers;
  const groupOf = groupColumn(table);
  const firsts = new Set(cores.keys.map((_, core) => groupOf[cores.items[cores.bounds[core]]]));
  const isOutlier = new Set(outliers.groups);
  const all = ids.map((_, g) => g).filter((g) => isOutlier.has(ids[g]));
  const mayBeCold = (g: number): boolean =>
    firsts.has(ids[g]) && cycles[g] < Math.max(COLD.ratio * typical, typical + COLD.cycles);
  const quickestWarm = all.reduce((least, g) => (mayBeCold(g) ? least : Math.min(least, cycles[g])), Infinity);
  const kept = all.filter((g) => cycles[g] >= ALIKE * quickestWarm);

  const slow = Float64Array.from(kept, (g) => cycles[g]).sort();
  const excess = slow.reduce((sum, value) => sum + value - typical, 0);
  const arePageCrossings = slow[slow.length - 1] - typical < COLD.cycles && excess < COLD.share * ids.length * typical;
  return { groups: arePageCrossings ? [] : Array.from(kept, (g) => ids[g]), slow, typical };
}
