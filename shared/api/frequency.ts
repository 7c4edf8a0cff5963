import * as z from 'zod';
import { deviceSelector } from '../model/find-device.ts';
import type { Missing, Reading } from '../model/reading.ts';
import type { Topic } from '../protocol/topic.ts';
import { endpoint } from '../protocol/endpoint.ts';
import type { FrequencyHold, FrequencyRange } from '../telemetry/frequency.ts';

export const DEFAULT_HOLD_SECONDS = 3600;
const MAX_HOLD_SECONDS = 7 * 24 * 3600;

export interface FrequencyDomain {
  tile: number | null;
  /** `GPU`, `Memory` or `Media`. Only the GPU's range is ever set. */
  name: string;
  /** Whether the product allows it. The user may still lack the permission. */
  canControl: boolean;
  hardware: Reading<FrequencyRange>;
  availableMHz: Reading<number[]>;
  /** As read back from the driver, which clamps and steps what it is given. */
  range: Reading<FrequencyRange>;
}

export interface FrequencyState {
  device: string;
  name: string;
  simulated: boolean;
  /** Why its range cannot be set, if it cannot. */
  unavailable?: Missing;
  domains: FrequencyDomain[];
  hold?: FrequencyHold;
}

const device = deviceSelector;
const megahertz = z.number().positive().max(100_000);

export const getFrequency = endpoint<FrequencyState>()({
  method: 'GET',
  path: '/devices/:device/frequency',
  role: 'viewer',
  summary: "Read a device's frequency domains, their ranges, and who has changed them.",
  input: z.object({ device }),
});

export const setFrequency = endpoint<FrequencyState>()({
  method: 'PUT',
  path: '/devices/:device/frequency',
  role: 'admin',
  summary: 'Set the GPU frequency range of one tile or of all, for `durationSeconds`, and read it back.',
  input: z
    .object({
      device,
      tile: z.int().min(0).optional(),
      minMHz: megahertz,
      maxMHz: megahertz,
      durationSeconds: z.number().positive().max(MAX_HOLD_SECONDS).default(DEFAULT_HOLD_SECONDS),
    })
    .refine(({ minMHz, maxMHz }) => minMHz <= maxMHz, 'The minimum frequency is above the maximum.'),
});

export const restoreFrequency = endpoint<FrequencyState>()({
  method: 'DELETE',
  path: '/devices/:device/frequency',
  role: 'admin',
  summary: 'Put back the ranges that a device, or one tile, had before they were set.',
  input: z.object({ device, tile: z.coerce.number().int().min(0).optional() }),
});

export const frequencyHoldsTopic: Topic<FrequencyHold[]> = { name: 'frequency-holds', initial: [] };
