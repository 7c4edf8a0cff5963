import type { Catalogue, Sampling } from '../../../shared/counters/catalogue.ts';
import type { Pass } from '../../../shared/counters/plan.ts';
import { Selection } from '../../../shared/counters/selection.ts';

export interface Picks {
  selection: Selection;
  /** Events that this device does not have, as a link from another may hold. The selection leaves them out. */
  unknown: { event: string; reason: string }[];
}

export function resolvePicks(catalogue: Catalogue, events: string[], sampling: Sampling): Picks {
  const nothing = new Selection(catalogue, [], sampling);
  const unknown = events.flatMap((event) => {
    const cost = nothing.costOf(event);
    return cost.cost === 'unavailable' ? { event, reason: cost.reason } : [];
  });
  const known = events.filter((event) => !unknown.some((other) => other.event === event));
  return { selection: new Selection(catalogue, known, sampling), unknown };
}

export function passTitle({ groups }: Pass): string {
  return [...new Set(groups.map(({ name }) => name))].join(' + ');
}
