// The fewest passes, as a set cover. A lane runs one choice in each pass, so the busiest lane sets their number.
import type { Budget, Problem } from './allocation.ts';
import { simplify } from './simplify.ts';

/** More ways than this to spread the load over lanes are not followed up. */
const MAX_TRADE_OFFS = 64;

interface Cover {
  chosen: number[];
  /** How many of them take each lane. */
  load: number[];
}

const noHeavier = (a: number[], b: number[]): boolean => a.every((count, lane) => count <= b[lane]);
const byPasses = (a: Cover, b: Cover): number =>
  Math.max(...a.load) - Math.max(...b.load) || a.chosen.length - b.chosen.length;

/** Keeps only covers that no other beats in every lane. */
function withCover(best: Cover[], cover: Cover): Cover[] {
  if (best.some(({ load }) => noHeavier(load, cover.load))) return best;
  return [...best.filter(({ load }) => !noHeavier(cover.load, load)), cover];
}

/** Needs that share no choice each add to the lanes that all of their choices take. */
function leastLoad(choices: number[][], needs: number[][], load: number[]): number[] {
  const least = [...load];
  const counted = new Set<number>();
  for (const options of needs) {
    if (options.some((choice) => counted.has(choice))) continue;
    for (const choice of options) counted.add(choice);
    for (const lane of choices[options[0]]) {
      if (options.every((choice) => choices[choice].includes(lane))) least[lane]++;
    }
  }
  return least;
}

/** Branch and bound. The first descent is greedy and always finishes, so there is a cover whatever the budget. */
function bestCovers({ choices, needs }: Problem, nothing: Cover, budget: Budget): Cover[] {
  let best: Cover[] = [];

  function search(open: number[][], cover: Cover): void {
    if (open.length === 0) {
      best = withCover(best, cover);
      return;
    }
    const sorted = open.toSorted((a, b) => a.length - b.length);
    if (sorted[0].length === 0) return;
    const least = leastLoad(choices, sorted, cover.load);
    if (best.some(({ load }) => noHeavier(load, least))) return;

    const gain = new Map(sorted[0].map((choice) => [choice, sorted.filter((need) => need.includes(choice)).length]));
    let remaining = sorted;
    for (const choice of sorted[0].toSorted((a, b) => gain.get(b)! - gain.get(a)!)) {
      if (best.length > 0 && (budget.steps -= remaining.length) < 0) return;
      const load = cover.load.map((count, lane) => count + Number(choices[choice].includes(lane)));
      const unmet = remaining.filter((need) => !need.includes(choice));
      search(unmet, { chosen: [...cover.chosen, choice], load });
      // Every cover with this choice has now been seen.
      remaining = remaining.map((need) => need.filter((other) => other !== choice));
    }
  }

  search(needs, nothing);
  return best;
}

/** Choices that meet every need with the least load on the busiest lane. */
export function lightestCover(problem: Problem, budget: Budget): { chosen: number[]; proven: boolean } {
  const lanes = problem.choices.reduce((most, taken) => Math.max(most, ...taken), 0) + 1;
  const nothing: Cover = { chosen: [], load: new Array<number>(lanes).fill(0) };
  let wholes = [nothing];
  let complete = true;
  for (const part of simplify(problem)) {
    const joined = bestCovers(part, nothing, budget).flatMap((cover) =>
      wholes.map(({ chosen, load }) => ({
        chosen: [...chosen, ...cover.chosen],
        load: load.map((count, lane) => count + cover.load[lane]),
      })),
    );
    wholes = joined.reduce(withCover, []).sort(byPasses);
    if (wholes.splice(MAX_TRADE_OFFS).length > 0) complete = false;
  }
  return { chosen: wholes[0].chosen, proven: complete && budget.steps >= 0 };
}

/** Puts each choice in the first pass that has room. Whole cards go first, which leaves no lane idle needlessly. */
export function intoPasses(choices: number[][], chosen: number[]): number[][] {
  const next = new Map<number, number>();
  const passes: number[][] = [];
  for (const choice of chosen.toSorted((a, b) => choices[b].length - choices[a].length)) {
    const pass = Math.max(...choices[choice].map((lane) => next.get(lane) ?? 0));
    for (const lane of choices[choice]) next.set(lane, pass + 1);
    (passes[pass] ??= []).push(choice);
  }
  return passes;
}
