import * as z from 'zod';
import { alertLimits } from '../base/limits.ts';
import { deviceSelector } from '../model/find-device.ts';

/** A series' name, in any case, with `*` for any text. */
const seriesPattern = z.string().trim().min(1).max(256);
export const MAX_FOR_MS = 86_400_000;
const forMs = z.number().min(0).max(MAX_FOR_MS).default(0);

export const condition = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('threshold'),
    series: seriesPattern,
    operator: z.enum(['>', '>=', '<', '<=']),
    /** In the series' own unit. */
    value: z.number(),
    forMs,
    /** How far back past the value it must come before the alert ends. */
    hysteresis: z.number().min(0).default(0),
  }),
  /** Measured from the value at the last alert, or the first one seen. */
  z.object({ type: z.literal('change'), series: seriesPattern, by: z.number().positive() }),
  z.object({ type: z.literal('throttling'), forMs }),
  z.object({ type: z.literal('device-lost') }),
]);
export type Condition = z.output<typeof condition>;

export type Operator = Extract<Condition, { type: 'threshold' }>['operator'];
export const operatorWords: Record<Operator, string> = {
  '>': 'above',
  '>=': 'at or above',
  '<': 'below',
  '<=': 'at or below',
};

const savedSeconds = z.number().min(0).max(alertLimits.savedSeconds);

export const ruleSpec = z.object({
  /** By default, the condition in words. */
  name: z.string().trim().max(200).optional(),
  condition,
  /** An index or a UUID; stored as the UUID. Every device without it. */
  device: deviceSelector.optional(),
  tile: z.int().min(0).optional(),
  /** Saves this much around the alert's start as a recording. */
  save: z.object({ beforeSeconds: savedSeconds, afterSeconds: savedSeconds }).optional(),
  enabled: z.boolean().default(true),
});
export type RuleSpec = z.output<typeof ruleSpec>;

export interface Rule extends RuleSpec {
  id: string;
  name: string;
}
