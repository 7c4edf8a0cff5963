// The model as it is checked when it comes out of a file.
import * as z from 'zod';
import { spanRoles } from '../../../shared/model/sink.ts';
import { sheetKinds } from '../../../shared/recordings/sheet.ts';
import { spanDetails, tableDescription, trackDescription } from '../../storage/descriptions.ts';

export const provenanceSchema = tableDescription.shape.provenance;
export const stitchedSchema = z.object({ launches: z.int().positive(), uncertaintyCycles: z.number().nullable() });
export const sheetDescription = tableDescription.omit({ periodNs: true }).extend({ kind: z.enum(sheetKinds) });
export const spanDescription = trackDescription.partial({ lane: true }).extend({
  name: z.string(),
  role: z.enum(spanRoles).optional(),
  correlation: z.int().min(1).optional(),
  details: spanDetails.optional(),
});
