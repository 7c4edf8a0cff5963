import * as z from 'zod';
import { deviceSelector } from '../model/find-device.ts';
import type { Topic } from '../protocol/topic.ts';
import type { CardTelemetry } from '../telemetry/state.ts';
import { endpoint } from '../protocol/endpoint.ts';

export const getTelemetry = endpoint<{ devices: CardTelemetry[] }>()({
  method: 'GET',
  path: '/telemetry',
  role: 'viewer',
  summary: 'Give the identity and latest readings of every GPU, or of one. Each reading is a value or a reason.',
  input: z.object({ device: deviceSelector.optional() }),
});

/** Published every second or two, and whenever a device's status changes. Null until the devices are known. */
export const telemetryTopic: Topic<CardTelemetry[] | null> = { name: 'telemetry', initial: null };
