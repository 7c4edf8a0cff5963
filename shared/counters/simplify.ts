import type { Problem } from './allocation.ts';

type Need = Set<number>;

const within = <Item>(part: Set<Item>, whole: Set<Item>): boolean =>
  part.size <= whole.size && [...part].every((item) => whole.has(item));
const smallest = <Item>(sets: Set<Item>[]): Set<Item> =>
  sets.reduce((best, set) => (set.size < best.size ? set : best));

/** Needs, and the choices that meet them, linked both ways. */
class Graph {
  readonly needs: Set<Need>;
  readonly met: Set<Need>[];
  readonly #lanes: number[][];

  constructor({ choices, needs }: Problem) {
    this.#lanes = choices;
    this.needs = new Set(needs.map((options) => new Set(options)));
    this.met = choices.map(() => new Set());
    for (const need of this.needs) for (const choice of need) this.met[choice].add(need);
  }

  /** Drops each need that is met whenever some other is, as GpuTime is by any group. */
  dropImpliedNeeds(): boolean {
    const before = this.needs.size;
    for (const need of this.needs) {
      for (const other of smallest([...need].map((choice) => this.met[choice]))) {
        if (other === need || !within(need, other)) continue;
        this.needs.delete(other);
        for (const choice of other) this.met[choice].delete(other);
      }
    }
    return this.needs.size < before;
  }

  /** Drops each choice for which another meets as much in no more lanes. Of equals, the preferred one stays. */
  dropWeakChoices(): boolean {
    let dropped = false;
    for (let choice = this.met.length - 1; choice >= 0; choice--) {
      const met = this.met[choice];
      const replaces = (other: number): boolean =>
        other !== choice &&
        this.#lanes[other].every((lane) => this.#lanes[choice].includes(lane)) &&
        within(met, this.met[other]);
      if (met.size === 0 || ![...smallest([...met])].some(replaces)) continue;
      for (const need of met) need.delete(choice);
      met.clear();
      dropped = true;
    }
    return dropped;
  }
}

/** Splits a problem into parts that share no choice, leaving out what cannot change the number of passes. */
export function simplify(problem: Problem): Problem[] {
  const graph = new Graph(problem);
  graph.dropImpliedNeeds();
  while (graph.dropWeakChoices() && graph.dropImpliedNeeds());

  const parts: Problem[] = [];
  for (const first of graph.needs) {
    const part = new Set([first]);
    for (const need of part) {
      graph.needs.delete(need);
      for (const choice of need) for (const neighbour of graph.met[choice]) part.add(neighbour);
    }
    parts.push({ choices: problem.choices, needs: [...part].map((need) => [...need]) });
  }
  return parts;
}
