// One pass as a bipartite allocation. A choice is a group at a location, and a lane is one slot of one tile.
import { sumOf } from '../base/numbers.ts';

export interface Problem {
  /** For each choice, the lanes that it takes: one, or the same slot of every tile. The preferred come first. */
  choices: number[][];
  /** For each need, the choices that meet it, in ascending order. */
  needs: number[][];
}

/** Counts down steps of search, so that a plan is the same on every machine. */
export interface Budget {
  steps: number;
}

/** Choices that meet every need with no lane taken twice, if there are any. */
export function allocate({ choices, needs }: Problem, made: number[] = []): number[] | undefined {
  const taken = new Set(made.flatMap((choice) => choices[choice]));
  const isFree = (choice: number): boolean => !choices[choice].some((lane) => taken.has(lane));
  const open = needs
    .filter((options) => !options.some((choice) => made.includes(choice)))
    .map((options) => options.filter(isFree));
  if (open.length === 0) return made;

  // Forced choices go first, and a need with no choice left ends this branch.
  const tightest = open.reduce((best, options) => (options.length < best.length ? options : best));
  for (const choice of tightest) {
    const whole = allocate({ choices, needs: open }, [...made, choice]);
    if (whole) return whole;
  }
  return undefined;
}

type Fits = (members: number[]) => boolean;

/** A conflict from which no member can be dropped. Each round bisects for the next member that it must have. */
function minimalConflict(all: number[], fits: Fits): number[] {
  const members: number[] = [];
  let rest = all;
  while (fits(members)) {
    let [fitting, failing] = [0, rest.length];
    while (failing - fitting > 1) {
      const middle = (fitting + failing) >> 1;
      if (fits([...members, ...rest.slice(0, middle)])) fitting = middle;
      else failing = middle;
    }
    members.unshift(rest[fitting]);
    rest = rest.slice(0, fitting);
  }
  return members;
}

function* subsets(items: number[], size: number, from = 0): Generator<number[]> {
  if (size === 0) {
    yield [];
    return;
  }
  for (let first = from; first <= items.length - size; first++) {
    for (const rest of subsets(items, size - 1, first + 1)) yield [items[first], ...rest];
  }
}

/**
 * The fewest needs that cannot share a pass, in a problem that has no allocation. Past the budget it gives a set from
 * which none can be dropped, though a smaller one may exist elsewhere.
 */
export function smallestConflict({ choices, needs }: Problem, budget: Budget): number[] {
  const fits: Fits = (members) => allocate({ choices, needs: members.map((need) => needs[need]) }) !== undefined;
  const firstOfKind = new Map<string, number>();
  needs.forEach((options, need) => firstOfKind.has(options.join()) || firstOfKind.set(options.join(), need));
  const distinct = [...firstOfKind.values()];

  const minimal = minimalConflict(distinct, fits);
  for (let size = 2; size < minimal.length; size++) {
    for (const members of subsets(distinct, size)) {
      budget.steps -= sumOf(members, (need) => needs[need].length);
      if (budget.steps < 0) return minimal;
      if (!fits(members)) return members;
    }
  }
  return minimal;
}
