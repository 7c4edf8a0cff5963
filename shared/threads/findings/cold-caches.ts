// On a CPU, the same work-groups meet a new page, or come first on their core, in every repeat.
import { sumOf } from '../../base/numbers.ts';
import { groupColumn, maskOf, type GroupTimes } from '../groups.ts';
import { indices, masked, part, valuesOf } from '../order.ts';
import type { Timing } from '../timing.ts';
import type { Outliers } from './outliers.ts';

/** What cold caches can cost a work-group, in cycles or as a factor, and a launch, as a share of its work. */
const COLD = { cycles: 10_000, ratio: 3, share: 0.05 };
/** After a rest, a core runs wide vector instructions at a quarter of their speed for some tens of microseconds. */
const WARMING = { cycles: 150_000, ratio: 4.5 };
/** A first work-group that takes this share of another outlier's time is slow for the same reason. */
const ALIKE = 0.8;

/** The slow work-groups with which each core began, one after another, in its first moments. */
function warmingGroups({ table, cores, cycles }: Timing, slow: Set<number>): Set<number> {
  const [groupOf, warming] = [groupColumn(table), new Set<number>()];
  for (let core = 0; core < cores.keys.length; core++) {
    let before = 0;
    for (const record of part(cores, core)) {
      if (!slow.has(groupOf[record]) || before > WARMING.cycles) break;
      warming.add(groupOf[record]);
      before += cycles[record];
    }
  }
  return warming;
}

export function withoutColdCaches(outliers: Outliers, { ids, cycles }: GroupTimes, timing: Timing): Outliers {
  if (outliers.groups.length === 0) return outliers;
  const { typical } = outliers;
  const groupOf = groupColumn(timing.table);
  const { cores } = timing;
  const firsts = new Set(cores.keys.map((_, core) => groupOf[cores.items[cores.bounds[core]]]));
  const warming = warmingGroups(timing, new Set(outliers.groups));
  const all = masked(indices(ids.length), maskOf(ids, outliers.groups));
  const mayBeCold = (g: number): boolean =>
    (firsts.has(ids[g]) && cycles[g] < Math.max(COLD.ratio * typical, typical + COLD.cycles)) ||
    (warming.has(ids[g]) && cycles[g] < Math.min(WARMING.ratio * typical, typical + WARMING.cycles));
  const quickestWarm = all.reduce((least, g) => (mayBeCold(g) ? least : Math.min(least, cycles[g])), Infinity);
  const kept = all.filter((g) => cycles[g] >= ALIKE * quickestWarm);

  const slow = valuesOf(kept, cycles).sort();
  const excess = sumOf(slow, (value) => value - typical);
  const arePageCrossings = slow[slow.length - 1] - typical < COLD.cycles && excess < COLD.share * ids.length * typical;
  return { groups: arePageCrossings ? [] : Array.from(kept, (g) => ids[g]), slow, typical };
}
