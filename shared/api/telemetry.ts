import * as z from 'zod';
import { deviceSelector } from '../model/find-device.ts';
import type { Span } from '../model/sink.ts';
import type { Topic } from '../protocol/topic.ts';
import type { CardTelemetry } from '../telemetry/state.ts';
import { endpoint, noInput } from '../protocol/endpoint.ts';

export const getTelemetry = endpoint<{ devices: CardTelemetry[] }>()({
  method: 'GET',
  path: '/telemetry',
  role: 'viewer',
  summary: 'Give the identity and latest readings of every GPU, or of one. Each reading is a value or a reason.',
  input: z.object({ device: deviceSelector.optional() }),
});

export const MAX_EPISODES = 200;

/** Times are on the live timeline's axis, whose zero is at `wallOriginMs`. */
export const listEpisodes = endpoint<{ episodes: Span<number>[]; wallOriginMs: number | null }>()({
  method: 'GET',
  path: '/telemetry/episodes',
  role: 'viewer',
  summary: 'List the latest throttle episodes of the last 24 hours, newest first.',
  input: noInput,
});

/** Published every second or two, and whenever a device's status changes. Null until the devices are known. */
export const telemetryTopic: Topic<CardTelemetry[] | null> = { name: 'telemetry', initial: null };
