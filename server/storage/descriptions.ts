// The JSON that a file holds about its streams, tracks, spans and gaps. A file may be anyone's, so all of it is checked.
import * as z from 'zod';
import { damaged } from '../system/damaged-file.ts';

export const MAX_COLUMNS = 65_535;

const provenance = z.enum(['measured', 'simulated', 'modelled', 'imported']);
const tile = z.int().nullable();
const tableKind = z.enum(['counters', 'telemetry']);

const column = z.object({
  name: z.string(),
  unit: z.string(),
  type: z.enum(['u32', 'u64', 'f32', 'f64', 'bool']),
  aggregation: z.enum(['sum', 'mean', 'or', 'none']),
  description: z.string().optional(),
  flags: z.array(z.string()).optional(),
});

export const tableDescription = z.object({
  device: z.string(),
  deviceName: z.string(),
  tile,
  group: z.string(),
  kind: tableKind,
  provenance,
  periodNs: z.number().nullable(),
  columns: z.array(column).max(MAX_COLUMNS),
});

export const trackDescription = z.object({
  device: z.string(),
  tile,
  kind: z.enum(['kernel', 'copy', 'sync', 'throttle', 'alert', 'host']),
  lane: z.string(),
  provenance,
  deviceName: z.string().optional(),
  rank: z.int().min(0).optional(),
});

export const spanDetails = z.record(
  z.string(),
  z.union([z.string(), z.number(), z.boolean(), z.null().transform(() => NaN)]),
);

/** The details of a type of span, where null stands for a number of each span's own. */
export const detailsPattern = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

export const gapDescription = z.object({
  device: z.string().nullable(),
  tile,
  group: z.string().nullable(),
  kind: tableKind.nullable(),
  reason: z.enum(['dropped', 'paused', 'restart', 'device-lost', 'suspended', 'not-sampled']),
  message: z.string(),
  lostRows: z.number().optional(),
});

export function readDescription<Schema extends z.ZodType>(schema: Schema, json: string): z.output<Schema> {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    throw damaged('a description in it cannot be read');
  }
}
