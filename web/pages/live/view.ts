import * as z from 'zod';
import { eventNames } from '../../../shared/api/metrics.ts';
import { metricLimits } from '../../../shared/base/limits.ts';
import { decodeField, encodeField } from '../../core/address.ts';
import { intervalField } from '../../ui/canvas/marks.ts';

const counterNames = eventNames.refine((names) => new Set(names).size === names.length).optional();

/** What the user has chosen to stream on one device. */
const choice = z.object({
  /** Without it, the page shows whatever is being streamed. */
  events: counterNames,
  pass: z.int().min(0).default(0),
  period: z.number().min(metricLimits.minPeriodNs).max(metricLimits.maxPeriodNs).optional(),
  /** The user stopped the counters, so opening the page does not start them. */
  stopped: z.boolean().default(false),
});
export type Choice = z.output<typeof choice>;

/** What the Live page keeps in the URL. */
export const viewFields = {
  /** A UUID, an index or `all`. */
  device: z.string().optional(),
  tile: z.union([z.enum(['all', 'card']), z.int().min(0)]).default('all'),
  ...choice.shape,
  /** The timeline's, which it has while it is paused. */
  range: intervalField.optional(),
  /** What was being streamed when a view without `events` was paused. */
  watched: counterNames,
  picker: z.boolean().default(true),
  show: z.enum(['timeline', 'stalls']).default('timeline'),
};

/** The URL has room for one device's choice, so the tab keeps those of the devices that are out of view. */
const keyOf = (device: string): string => `zescope.counters.${device}`;

export function saveChoice(device: string, { events, pass, period, stopped }: Choice): void {
  sessionStorage.setItem(keyOf(device), encodeField({ events, pass, period, stopped }));
}

export function savedChoice(device: string): Choice {
  const saved = decodeField(choice.prefault({}), sessionStorage.getItem(keyOf(device)) ?? undefined);
  return { events: undefined, period: undefined, ...saved };
}
