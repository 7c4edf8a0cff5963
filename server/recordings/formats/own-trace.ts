// What our Chrome traces carry beyond the Trace Event format, so that they come back the same. Each process is one
// table, span track, sheet or the like, and a metadata event, which other viewers pass over, says which.
import * as z from 'zod';
import type { Column } from '../../../shared/model/series.ts';
import { tableDescription } from '../../storage/descriptions.ts';
import { provenanceSchema, sheetDescription, spanDescription, stitchedSchema } from './schemas.ts';

export const ROLE_EVENT = 'zescope_process';
export const ROW_EVENT = 'zescope_row';
/** The key of `ts` and `dur` as they were, in an event that was cut at zero. */
export const TRUE_TIMES = 'zescope_times';

/** The key of a span's role and correlation. */
export const SPAN_FIELDS = 'zescope_span';

export const processRole = z.discriminatedUnion('role', [
  z.object({ role: z.literal('origin'), wallNs: z.string().regex(/^\d{1,19}$/) }),
  z.object({ role: z.literal('table'), table: tableDescription }),
  z.object({ role: z.literal('sheet'), sheet: sheetDescription }),
  /** `track` is a span with an empty name. */
  z.object({ role: z.literal('spans'), track: spanDescription }),
  z.object({ role: z.literal('gaps') }),
  /** Derived series, which an import works out again. */
  z.object({ role: z.literal('derived') }),
  z.object({
    role: z.literal('threads'),
    provenance: provenanceSchema,
    cyclesPerSecond: z.number().positive().optional(),
    stitched: stitchedSchema.optional(),
  }),
]);
export type ProcessRole = z.infer<typeof processRole>;

export function counterKey({ name, unit }: Column): string {
  return unit ? `${name} [${unit}]` : name;
}
