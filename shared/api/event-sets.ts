// PAPI's life cycle over HTTP: create, add events, start, read, reset, stop, destroy.
import * as z from 'zod';
import { eventSetLimits } from '../base/limits.ts';
import { deviceSelector } from '../model/find-device.ts';
import type { Missing, Provenance } from '../model/reading.ts';
import type { Aggregation, DeviceLocation } from '../model/series.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';
import { eventList, eventNames, periodNs } from './metrics.ts';

export interface EventSetInfo {
  id: string;
  owner: string;
  state: 'stopped' | 'running';
  events: string[];
  requestedPeriodNs: number;
  idleSeconds: number;
}

/** One metric since the start or the last reset. */
export interface EventValue extends DeviceLocation {
  /** The event that asked for it. A group or a preset gives a value for each of its metrics. */
  event: string;
  name: string;
  group: string;
  unit: string;
  aggregation: Aggregation;
  provenance: Provenance;
  /**
   * A count's sum, a level's mean over time, or flags ORed. Whole counts are exact bigints: plain JSON has them as
   * numbers, or as strings past 2^53.
   */
  value: bigint | number | null;
  /** Why the value is null. */
  missing?: Missing;
  /** For counts: per second of sampled time. */
  perSecond: number | null;
  /** How much time the value covers. */
  sampledNs: number;
}

export interface EventSetReading extends EventSetInfo {
  /** In the order that the events were added. */
  values: EventValue[];
  /** Since the start or the last reset. */
  elapsedNs: number;
  grantedPeriodNs: number | null;
  /** Stretches that the values leave out, on any tile. */
  gaps: { count: number; ns: number; droppedReports: number };
  /** Why it stopped counting by itself, if it did. */
  endedBecause?: string;
}

const id = z.string().max(64);
const byId = z.object({ id });

export const createEventSet = endpoint<EventSetInfo>()({
  method: 'POST',
  path: '/event-sets',
  role: 'runner',
  summary:
    'Create an event set. One that gets no call for `idleSeconds` is stopped, and after as long again destroyed.',
  input: z.object({
    events: eventNames.default([]),
    device: deviceSelector.optional(),
    periodNs,
    idleSeconds: z.number().positive().max(eventSetLimits.maxIdleSeconds).default(eventSetLimits.defaultIdleSeconds),
  }),
});

export const listEventSets = endpoint<{ eventSets: EventSetInfo[] }>()({
  method: 'GET',
  path: '/event-sets',
  role: 'viewer',
  summary: 'List the event sets.',
  input: noInput,
});

export const addEvents = endpoint<EventSetInfo>()({
  method: 'POST',
  path: '/event-sets/:id/events',
  role: 'runner',
  summary: 'Add events to a stopped set. If they cannot share a pass with it, none is added, and the error says why.',
  input: z.object({ id, events: eventList }),
});

export const startEventSet = endpoint<EventSetInfo>()({
  method: 'POST',
  path: '/event-sets/:id/start',
  role: 'runner',
  summary: 'Start counting from zero.',
  input: byId,
});

export const readEventSet = endpoint<EventSetReading>()({
  method: 'GET',
  path: '/event-sets/:id',
  role: 'runner',
  summary: 'Give the totals since the start or the last reset.',
  input: byId,
});

export const resetEventSet = endpoint<EventSetReading>()({
  method: 'POST',
  path: '/event-sets/:id/reset',
  role: 'runner',
  summary: 'Give the totals and set them to zero, with nothing lost in between.',
  input: byId,
});

export const stopEventSet = endpoint<EventSetReading>()({
  method: 'POST',
  path: '/event-sets/:id/stop',
  role: 'runner',
  summary: 'Stop counting, free the counters and give the totals.',
  input: byId,
});

export const destroyEventSet = endpoint<object>()({
  method: 'DELETE',
  path: '/event-sets/:id',
  role: 'runner',
  summary: 'Destroy an event set, stopping it first if it runs.',
  input: byId,
});
