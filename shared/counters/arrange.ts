import { group as groupBy } from 'd3-array';
import { allocate, smallestConflict, type Problem } from './allocation.ts';
import type { MetricGroup, Sampling } from './catalogue.ts';
import { intoPasses, lightestCover } from './fewest-passes.ts';
import { lookupOf } from './lookup.ts';
import type { Need } from './needs.ts';

/** Far above what requests on real catalogues take. */
const DEFAULT_SEARCH_STEPS = 200_000;

/** A group on a tile or a whole card, with the needs that it meets there. */
export interface Placement {
  group: MetricGroup;
  tile: number | null;
  needs: Need[];
}

export interface Arrangement {
  passes: Placement[][];
  proven: boolean;
}

/** A card's group takes its slot on every tile, and also meets what single tiles need of that group. */
function problemOf(needs: Need[], sampling: Sampling): Problem & { groups: MetricGroup[] } {
  const { catalogue } = needs[0];
  const lookup = lookupOf(catalogue, sampling);
  const allTiles = [...new Array<unknown>(catalogue.tiles).keys()];
  const locations = new Map<MetricGroup, Map<number | null, number>>();
  for (const { groups, tile } of needs) {
    for (const group of groups)
      locations.set(group, (locations.get(group) ?? new Map<number | null, number>()).set(tile, 0));
  }

  const choices: number[][] = [];
  const groups: MetricGroup[] = [];
  for (const group of lookup.groups.values()) {
    const choiceAt = locations.get(group);
    for (const tile of choiceAt?.keys() ?? []) {
      choiceAt?.set(tile, groups.push(group) - 1);
      choices.push(
        (tile === null ? allTiles : [tile]).map((each) => lookup.slots.get(group)! * catalogue.tiles + each),
      );
    }
  }
  const optionsOf = ({ groups, tile }: Need): number[] =>
    groups.flatMap((group) =>
      [...locations.get(group)!].flatMap(([at, choice]) => (at === null || at === tile ? choice : [])),
    );
  return { choices, groups, needs: needs.map(optionsOf) };
}

/** A card's group that only single tiles turn out to need runs on just those. */
function placementsOf(group: MetricGroup, needs: Need[]): Placement[] {
  const byTile = groupBy(needs, ({ tile }) => tile);
  if (byTile.has(null)) return [{ group, tile: null, needs }];
  return [...byTile].map(([tile, own]) => ({ group, tile, needs: own }));
}

function arrangeDevice(needs: Need[], sampling: Sampling, steps: number): Arrangement {
  const problem = problemOf(needs, sampling);
  const single = allocate(problem);
  const { chosen, proven } = single ? { chosen: single, proven: true } : lightestCover(problem, { steps });

  const available = new Set(chosen);
  const served = new Map<number, Need[]>();
  problem.needs.forEach((options, need) => {
    const choice = options.find((option) => available.has(option))!;
    if (!served.has(choice)) served.set(choice, []);
    served.get(choice)!.push(needs[need]);
  });
  const passes = intoPasses(problem.choices, [...served.keys()]).map((pass) =>
    pass.flatMap((choice) => placementsOf(problem.groups[choice], served.get(choice)!)),
  );
  // With no allocation, two passes are the fewest whatever the search left undone.
  return { passes, proven: proven || passes.length === 2 };
}

/** Devices never conflict, so each is planned alone. */
function byDevice(needs: Need[]): Need[][] {
  return [...groupBy(needs, ({ catalogue }) => catalogue).values()];
}

/** The fewest passes that meet the needs. */
export function arrange(needs: Need[], sampling: Sampling, steps = DEFAULT_SEARCH_STEPS): Arrangement {
  const whole: Arrangement = { passes: [], proven: true };
  for (const own of byDevice(needs)) {
    const { passes, proven } = arrangeDevice(own, sampling, steps);
    passes.forEach((pass, number) => (whole.passes[number] ??= []).push(...pass));
    whole.proven &&= proven;
  }
  return whole;
}

/** A smallest set of the needs that cannot share a pass. Empty if all can. */
export function findConflict(needs: Need[], sampling: Sampling, steps = DEFAULT_SEARCH_STEPS): Need[] {
  const conflicts = byDevice(needs).flatMap((own) => {
    const problem = problemOf(own, sampling);
    return allocate(problem) ? [] : [smallestConflict(problem, { steps }).map((need) => own[need])];
  });
  return conflicts.sort((a, b) => a.length - b.length).at(0) ?? [];
}
