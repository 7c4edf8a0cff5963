import { ZescopeError } from '../../shared/base/errors.ts';
import type { Sampling } from '../../shared/counters/catalogue.ts';
import { formatEvent } from '../../shared/counters/event.ts';
import type { Plan, PlannedGroup } from '../../shared/counters/plan.ts';
import { planEvents } from '../../shared/counters/planner.ts';
import { listed } from '../../shared/base/words.ts';
import type { CatalogueScope } from './catalogues.ts';
import type { Claim } from './claim.ts';

const eventOf = ({ name, deviceIndex, tile }: PlannedGroup): string =>
  formatEvent({ name, device: deviceIndex, tile: tile ?? undefined });

/** The plan of counters that must be collected at the same time. */
export function onePass(events: string[], { catalogues, defaults }: CatalogueScope, sampling: Sampling = 'time'): Plan {
  const plan = planEvents(catalogues, events, { defaults, sampling });
  if (plan.compatible) return plan;
  const message = `${listed(plan.conflicts)} cannot be counted at the same time: these counters take ${plan.passes.length} passes.`;
  throw new ZescopeError('input', `${message} ${plan.explanation}`, {
    fix: 'Collect one pass at a time. `zescope plan EVENT…` lists them.',
    details: plan,
  });
}

/** The groups that give the counters alongside what others hold. Throws, naming the holders, if there are none. */
export function admit(events: string[], scope: CatalogueScope, others: Claim[]): PlannedGroup[] {
  onePass(events, scope);
  const { catalogues, defaults } = scope;
  const held = others.flatMap(({ groups }) => groups.map(eventOf));
  const plan = planEvents(catalogues, events, { defaults, sampling: 'time', held });
  if (plan.compatible) return plan.passes[0].groups;

  const inTheWay = (group: PlannedGroup): boolean => plan.conflicts.includes(eventOf(group));
  const holders = others.flatMap(({ request: { owner, purpose }, groups }) => {
    const group = groups.find(inTheWay);
    return group ? { owner, purpose, group: group.name } : [];
  });
  const who = listed(holders.map(({ owner, purpose, group }) => `${owner} for ${purpose} (${group})`));
  throw new ZescopeError('conflict', `The counters are held by ${who}. ${plan.explanation}`, {
    fix: 'Choose counters of the group that is running, or wait until it is released.',
    details: { holders, conflicts: plan.conflicts },
  });
}
