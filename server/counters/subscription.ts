import type { StreamInfo } from '../../shared/api/metrics.ts';
import type { PlannedGroup } from '../../shared/counters/plan.ts';
import { tableId } from '../../shared/model/series.ts';
import type { Claim, ClaimKind } from './claim.ts';
import type { DeviceStreams } from './device-streams.ts';

export interface SubscribeRequest {
  events: string[];
  /** For events that name no device: an index, a UUID or `all`. By default the first that has counters. */
  device?: string;
  periodNs: number;
  owner: string;
  /** Completes "held by OWNER for …". */
  purpose: string;
  /** `held` by default. */
  kind?: ClaimKind;
  whileWatched?: boolean;
}

export interface Subscription {
  /** Where each event is read from. */
  groups: PlannedGroup[];
  /** The feed's tables that carry the events, cards' totals included, each with the metrics that were asked for. */
  tables: Map<string, string[]>;
  streams(): StreamInfo[];
  /** Resolves when all that was sampled so far is in the feed. */
  flush(): Promise<void>;
  /** Flushes too. Safe to repeat. */
  release(): Promise<void>;
}

export type Claims = Map<DeviceStreams, Claim>;

function tablesOf(groups: PlannedGroup[]): Map<string, string[]> {
  return new Map(groups.map(({ device, tile, name, metrics }) => [tableId({ device, tile, group: name }), metrics]));
}

export function subscriptionTo(
  groups: PlannedGroup[],
  claims: Claims,
  withdraw: (ends: (claim: Claim) => boolean) => Promise<void>,
): Subscription {
  const own = [...claims.values()];
  const streams = () =>
    [...claims].flatMap(([device, claim]) => (device.claims.includes(claim) ? device.streamsOf(claim) : []));
  const flush = async (): Promise<void> => void (await Promise.all(streams().map((stream) => stream.flush())));
  return {
    groups,
    tables: tablesOf([...groups, ...own.flatMap((claim) => claim.groups)]),
    streams: () => streams().map((stream) => stream.info()),
    flush,
    release: async () => {
      await Promise.all([flush(), withdraw((claim) => own.includes(claim))]);
    },
  };
}
