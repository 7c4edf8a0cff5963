import type { StreamHolder } from '../../shared/api/metrics.ts';
import type { PlannedGroup } from '../../shared/counters/plan.ts';
import { SERVER_NAME } from '../app/users.ts';
import type { SharedLease } from '../devices/arbiter.ts';

/**
 * `live` is a user's selection, which their next one replaces. `held` lasts until its holder releases it. `idle` is
 * what is shown unasked, and gives way to the others.
 */
export type ClaimKind = 'live' | 'held' | 'idle';

export const OVERVIEW = { kind: 'idle', owner: SERVER_NAME, purpose: 'the overview' } as const;

export interface SubscribeRequest {
  events: string[];
  /** For counters that name no device: an index, a UUID or `all`. By default the first that has counters. */
  device?: string;
  periodNs: number;
  owner: string;
  /** Completes "held by OWNER for …". */
  purpose: string;
  /** `held` by default. */
  kind?: ClaimKind;
  /** It ends when no page is open and nothing records. */
  whileWatched?: boolean;
}

/** A shared lease on one device's counters. A request has one for each of its devices. */
export interface Claim extends SharedLease {
  request: SubscribeRequest;
  /** Once it is held, tile by tile. The tile is then null only on an undivided device. */
  groups: PlannedGroup[];
}

export const isSelectionOf = (owner: string, claim: Claim): boolean =>
  claim.request.kind === 'live' && claim.owner === owner;

/** Whether a new request takes the place of an earlier claim on its device. */
export function replaces({ kind = 'held', owner }: Pick<SubscribeRequest, 'kind' | 'owner'>, earlier: Claim): boolean {
  return earlier.state === 'yielding' ? kind !== 'held' : kind === 'live' && isSelectionOf(owner, earlier);
}

export const devicesOf = (groups: PlannedGroup[]): string[] => [...new Set(groups.map(({ device }) => device))];

/** A streamer that some claims call for. */
export interface Demand {
  tile: number | null;
  group: string;
  periodNs: number;
  holders: StreamHolder[];
}

const streamKey = (tile: number | null, group: string): string => `${tile}/${group}`;

/** Claims on one group share a streamer, at the shortest of their periods. */
export function demandsOf(claims: Claim[]): Map<string, Demand> {
  const firm = claims.filter(({ state }) => state === 'holding').flatMap(({ groups }) => groups);
  const displaced = (group: PlannedGroup): boolean =>
    firm.some(({ tile, source }) => tile === group.tile && source === group.source);

  const demands = new Map<string, Demand>();
  for (const { request, groups } of claims) {
    const { kind = 'held', owner, purpose, periodNs } = request;
    for (const group of groups) {
      const { tile, name, metrics } = group;
      const joins = firm.some((other) => other.tile === tile && other.name === name);
      if (kind === 'idle' && displaced(group) && !joins) continue;
      const demand = demands.get(streamKey(tile, name)) ?? { tile, group: name, periodNs: Infinity, holders: [] };
      if (kind !== 'idle' || !joins) demand.periodNs = Math.min(demand.periodNs, periodNs);
      const manner = { live: kind !== 'held', yields: kind === 'idle' };
      demand.holders.push({ owner, purpose, requestedPeriodNs: periodNs, metrics, ...manner });
      demands.set(streamKey(tile, name), demand);
    }
  }
  return demands;
}
