import type { PlannedGroup } from '../../shared/counters/plan.ts';
import { listed } from '../../shared/base/words.ts';
import type { ListedLease } from '../devices/arbiter.ts';
import type { Claim } from './claim.ts';
import type { QueuePlace } from './queue.ts';

export type Share = Omit<ListedLease, 'end'>;

const describe = (purpose: string, groups: PlannedGroup[]): string =>
  `${purpose} (${listed([...new Set(groups.map(({ name }) => name))])})`;

/** A device's claims and queue, as leases. What runs unasked is left out once anyone has asked for something. */
export function sharesOf(device: string, claims: Claim[], places: QueuePlace[]): Share[] {
  const asked = claims.filter(({ kind }) => kind !== 'idle');
  const holders = (asked.length > 0 ? asked : claims).map(({ id, kind, owner, purpose, groups }) => ({
    ...{ id, owner, position: 0 },
    purpose: describe(purpose, groups),
    attended: kind === 'live',
  }));
  const waiters = places.map(({ id, request: { owner, purpose }, groups }, ahead) => ({
    ...{ id, owner, position: ahead + 1 },
    purpose: describe(purpose, groups),
    attended: true,
  }));
  return [...holders, ...waiters].map((share) => ({ ...share, device, resource: 'counters' }));
}
