import { messageOf } from '../base/errors.ts';
import { arrange, findConflict, type Arrangement } from './arrange.ts';
import type { Catalogue, Sampling } from './catalogue.ts';
import { formatEvent } from './event.ts';
import { explainConflict } from './explain.ts';
import { needKey, resolveEvents, type Need, type Scope } from './needs.ts';
import type { Cost, Plan } from './plan.ts';
import { planOf } from './planner.ts';

/** The counters chosen on one device, with what each further one would cost. Make a new one when the counters change. */
export class Selection {
  readonly plan: Plan;
  readonly #scope: Scope;
  readonly #needs: Need[];
  readonly #keys: Set<string>;
  readonly #arrangement: Arrangement;
  readonly #costs = new Map<string, Cost>();

  /** `catalogues` are those of all the devices that an event may name. */
  constructor(catalogue: Catalogue, events: string[], sampling: Sampling = 'time', catalogues = [catalogue]) {
    this.#scope = { catalogues, defaults: [catalogue], sampling };
    this.#needs = resolveEvents(events, this.#scope);
    this.#keys = new Set(this.#needs.map(needKey));
    this.#arrangement = arrange(this.#needs, sampling);
    this.plan = planOf(this.#arrangement, findConflict(this.#needs, sampling), sampling);
  }

  costOf(event: string): Cost {
    const cost = this.#costs.get(event) ?? this.#price(event);
    this.#costs.set(event, cost);
    return cost;
  }

  #price(event: string): Cost {
    let added: Need[];
    try {
      added = resolveEvents([event], this.#scope).filter((need) => !this.#keys.has(needKey(need)));
    } catch (error) {
      return { cost: 'unavailable', reason: messageOf(error) };
    }
    if (added.length === 0) return { cost: 'selected' };
    if (added.every((need) => this.#isRunning(need))) return { cost: 'free' };

    const { passes } = this.#arrangement;
    const extraPasses = arrange([...added, ...this.#needs], this.#scope.sampling).passes.length - (passes.length || 1);
    if (extraPasses <= 0) return { cost: 'free' };

    // It would not cost a pass if it could join one, so the first gives a reason as good as any.
    const firstPass = passes[0].flatMap(({ needs }) => needs);
    const conflict = findConflict([...added, ...firstPass], this.#scope.sampling);
    const preamble = passes.length > 1 ? `It fits in none of the ${passes.length} passes. ` : '';
    return {
      cost: 'pass',
      extraPasses,
      conflicts: conflict.filter((need) => !added.includes(need)).map((need) => formatEvent(need.event)),
      reason: preamble + explainConflict(conflict),
    };
  }

  #isRunning(need: Need): boolean {
    return this.#arrangement.passes.some((pass) =>
      pass.some(({ group, tile }) => (tile === null || tile === need.tile) && need.groups.includes(group)),
    );
  }
}
