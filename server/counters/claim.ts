import type { StreamHolder } from '../../shared/api/metrics.ts';
import type { PlannedGroup } from '../../shared/counters/plan.ts';
import { SERVER_NAME } from '../app/caller.ts';

/**
 * `live` is a user's selection, which their next one replaces. `held` lasts until its holder releases it. `idle` is
 * what is shown unasked, and gives way to the others.
 */
export type ClaimKind = 'live' | 'held' | 'idle';

export const OVERVIEW = { kind: 'idle', owner: SERVER_NAME, purpose: 'the overview' } as const;

/** What someone wants streamed on one device. */
export interface Claim {
  /** Its lease's. */
  id: string;
  kind: ClaimKind;
  /** It ends when no page is open and nothing records. */
  whileWatched?: boolean;
  owner: string;
  purpose: string;
  periodNs: number;
  /** Tile by tile. The tile is null only on an undivided device. */
  groups: PlannedGroup[];
}

/** Whether a new claim takes the place of an earlier one on its device. */
export function replaces(claim: Pick<Claim, 'kind' | 'owner'>, earlier: Claim): boolean {
  if (earlier.kind === 'idle') return claim.kind !== 'held';
  return claim.kind === 'live' && earlier.kind === 'live' && claim.owner === earlier.owner;
}

export const isSelectionOf =
  (owner: string) =>
  (claim: Claim): boolean =>
    claim.kind === 'live' && claim.owner === owner;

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
  const firm = claims.filter(({ kind }) => kind !== 'idle').flatMap(({ groups }) => groups);
  const displaced = (group: PlannedGroup): boolean =>
    firm.some(({ tile, source }) => tile === group.tile && source === group.source);

  const demands = new Map<string, Demand>();
  for (const { kind, owner, purpose, periodNs, groups } of claims) {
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
