// The model as it is checked when it comes out of a file.
import * as z from 'zod';
import { sheetKinds } from '../../../shared/recordings/sheet.ts';
import { spanDetails, tableDescription, trackDescription } from '../../storage/descriptions.ts';

export const provenanceSchema = tableDescription.shape.provenance;
export const sheetDescription = tableDescription.omit({ periodNs: true }).extend({ kind: z.enum(sheetKinds) });
export const spanDescription = trackDescription
  .partial({ lane: true })
  .extend({ name: z.string(), details: spanDetails.optional() });
