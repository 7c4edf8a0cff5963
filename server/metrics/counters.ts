import type { StreamInfo } from '../../shared/api/metrics.ts';
import { ZescopeError } from '../../shared/errors.ts';
import type { Service } from '../app.ts';

export interface SubscribeRequest {
  events: string[];
  /** For events that name no device: an index, a UUID or `all`. By default the first that has counters. */
  device?: string;
  periodNs: number;
  owner: string;
  /** Completes "held by OWNER for …". */
  purpose: string;
}

export interface Subscription {
  /** The feed's tables that carry the events, cards' totals included, each with the metrics that were asked for. */
  tables: Map<string, string[]>;
  streams(): StreamInfo[];
  /** Resolves when all that was sampled so far is in the feed. */
  flush(): Promise<void>;
  /** Flushes first. Safe to repeat. */
  release(): Promise<void>;
}

export interface Counters {
  /** Streams events that fit in one pass into the feed. */
  subscribe(request: SubscribeRequest): Promise<Subscription>;
  /** Closes a device's streamers while `work` runs its queries, leaving a labelled gap. */
  whilePaused<Result>(
    device: string,
    holder: { owner: string; purpose: string },
    work: () => Promise<Result>,
  ): Promise<Result>;
}

export const counters: Service<Counters> = () => ({
  subscribe: () => Promise.reject(new ZescopeError('environment', 'No device has counters.')),
  whilePaused: (_device, _holder, work) => work(),
});
