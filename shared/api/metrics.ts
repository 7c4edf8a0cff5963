import * as z from 'zod';
import type { ErrorBody } from '../base/errors.ts';
import { metricLimits } from '../base/limits.ts';
import { samplings, type Catalogue } from '../counters/catalogue.ts';
import type { Plan } from '../counters/plan.ts';
import { deviceSelector } from '../model/find-device.ts';
import type { Missing } from '../model/reading.ts';
import type { DeviceLocation } from '../model/series.ts';
import type { Topic } from '../protocol/topic.ts';
import type { StallTable } from '../counters/stalls.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';

export const DEFAULT_PERIOD_NS = 1_000_000;

/** In place of a device: every device that has counters. */
export const ALL_DEVICES = 'all';

export const eventNames = z.array(z.string().max(metricLimits.eventCharacters)).max(metricLimits.events);
export const eventList = eventNames.min(1, 'must name at least one counter, metric group or preset');
export const periodNs = z
  .number()
  .min(metricLimits.minPeriodNs, 'the shortest period is 10 µs')
  .max(metricLimits.maxPeriodNs, 'the longest period is 4 s')
  .transform(Math.round)
  .default(DEFAULT_PERIOD_NS);
const tile = z.coerce.number().int().min(0).optional();

export const getCatalogue = endpoint<Catalogue>()({
  method: 'GET',
  path: '/devices/:device/metrics',
  role: 'viewer',
  summary: 'List the metric groups and counters of a device, or of one of its tiles.',
  input: z.object({ device: deviceSelector, tile }),
});

export const planMetrics = endpoint<Plan>()({
  method: 'POST',
  path: '/metrics/plan',
  role: 'viewer',
  summary: 'Arrange counters into the fewest passes. `device` is for counters that name none.',
  input: z.object({ events: eventList, device: deviceSelector.optional(), sampling: z.enum(samplings).optional() }),
});

/** Someone's request for a stream. */
export interface StreamHolder {
  owner: string;
  purpose: string;
  requestedPeriodNs: number;
  /** The metrics that they asked for. The stream carries all of its group's. */
  metrics: string[];
  /** A live selection, which `stopStreaming` ends. Recordings and event sets end their own. */
  live: boolean;
  /** Nobody asked for it, and it gives way to anyone who asks for something. */
  yields: boolean;
}

/** Someone whose stream is in the way of a request. */
export interface Obstacle {
  owner: string;
  purpose: string;
  group: string;
}

/** Who is in the way, if that is why a request failed. */
export function obstaclesOf(error?: ErrorBody): Obstacle[] | undefined {
  return error?.kind === 'conflict' ? (error.details as { holders?: Obstacle[] } | undefined)?.holders : undefined;
}

/** Why a device's counters were taken from someone. Nothing starts them for that person until they ask. */
export interface CounterStop {
  device: string;
  /** Null for everyone: the counters are left to an outside profiler. */
  owner: string | null;
  message: string;
}

export const counterStopsTopic: Topic<CounterStop[]> = { name: 'counter-stops', initial: [] };

/** One group on one tile, shared by all who asked for it. Its series are those of the table `tableId(stream)`. */
export interface StreamInfo extends DeviceLocation {
  group: string;
  state: 'running' | 'paused' | 'failed';
  /** Why it is not running. */
  problem?: Missing;
  holders: StreamHolder[];
  /** The shortest that any holder asked for. */
  requestedPeriodNs: number;
  /** What the driver made of it. Null until it has run. */
  grantedPeriodNs: number | null;
  droppedReports: number;
  gaps: number;
  /** `approximate` where the driver cannot pair the counters' own clock with the host's. */
  alignment: 'exact' | 'approximate';
}

export const streamsTopic: Topic<StreamInfo[]> = { name: 'streams', initial: [] };

export const listStreams = endpoint<{ streams: StreamInfo[]; stops: CounterStop[] }>()({
  method: 'GET',
  path: '/streams',
  role: 'viewer',
  summary: 'List the counter groups that are streaming, and for whom.',
  input: noInput,
});

export const startStreaming = endpoint<{ streams: StreamInfo[]; queued: boolean }>()({
  method: 'PUT',
  path: '/devices/:device/stream',
  role: 'runner',
  summary: 'Stream counters that fit in one pass, in place of the caller’s earlier selection on that device.',
  input: z.object({
    device: deviceSelector,
    events: eventList,
    periodNs,
    /** For a page that starts the overview unasked: it gives way to anyone, and ends when the last page closes. */
    yields: z.boolean().default(false),
    /** If others are in the way, give up the earlier selection and wait: this one starts when its turn comes. */
    queue: z.boolean().default(false),
  }),
});

export const stopStreaming = endpoint<{ streams: StreamInfo[] }>()({
  method: 'DELETE',
  path: '/devices/:device/stream',
  role: 'runner',
  summary:
    'End the caller’s selection, or leave the queue. With `everyone`, an admin frees the counters for an outside profiler.',
  input: z.object({ device: deviceSelector, everyone: z.union([z.boolean(), z.stringbool()]).default(false) }),
});

export const getStalls = endpoint<StallTable>()({
  method: 'GET',
  path: '/devices/:device/stalls',
  role: 'viewer',
  summary:
    'Give the EU stall samples of a device or tile by instruction address, since they were last cleared or `eventSet` was started.',
  input: z.object({
    device: deviceSelector,
    tile,
    limit: z.coerce.number().int().min(1).max(100_000).default(1000),
    eventSet: z.string().max(64).optional(),
  }),
});

export const clearStalls = endpoint<object>()({
  method: 'DELETE',
  path: '/devices/:device/stalls',
  role: 'runner',
  summary: 'Forget the EU stall samples of a device.',
  input: z.object({ device: deviceSelector }),
});
