import type { Catalogue, Sampling } from '../../../shared/counters/catalogue.ts';
import type { Pass } from '../../../shared/counters/plan.ts';
import { Selection } from '../../../shared/counters/selection.ts';

export interface ResolvedCounters {
  selection: Selection;
  /** Counters that this device does not have, as a link from another may hold. The selection leaves them out. */
  unknown: { counter: string; reason: string }[];
}

export function resolveCounters(
  catalogue: Catalogue,
  counters: string[],
  sampling: Sampling,
  catalogues?: Catalogue[],
): ResolvedCounters {
  const nothing = new Selection(catalogue, [], sampling, catalogues);
  const unknown = counters.flatMap((counter) => {
    const cost = nothing.costOf(counter);
    return cost.cost === 'unavailable' ? { counter, reason: cost.reason } : [];
  });
  const known = counters.filter((counter) => !unknown.some((other) => other.counter === counter));
  return { selection: new Selection(catalogue, known, sampling, catalogues), unknown };
}

export function passTitle({ groups }: Pass): string {
  return [...new Set(groups.map(({ name }) => name))].join(' + ');
}
