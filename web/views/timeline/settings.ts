import * as z from 'zod';
import { MAX_SEARCH_LENGTH } from '../../../shared/trace/search.ts';
import { intervalField, marksField } from '../../ui/canvas/marks.ts';
import { scales } from './domain.ts';
import { modes } from './plot.ts';

const trackIds = z.array(z.string()).default([]);

/** What a timeline keeps in the URL. Times are nanoseconds on its axis. */
export const settingFields = {
  /** Without it, a recording is shown whole and live data is followed. */
  range: intervalField.optional(),
  /** How much is shown while following. */
  window: z.number().min(1e3).max(1e17).optional(),
  selection: intervalField.optional(),
  marks: marksField,
  /** Tracks shown besides those that the page chose, and those of its choice that are not. */
  tracks: trackIds,
  hidden: trackIds,
  pinned: trackIds,
  filter: z.string().default(''),
  /** The text that spans are searched for. */
  find: z.string().max(MAX_SEARCH_LENGTH).default(''),
  modes: z.record(z.string(), z.enum(modes)).default({}),
  scale: z.enum(scales).default('zero'),
  /** Whether tracks of one unit have one scale. */
  shared: z.boolean().default(false),
  clock: z.enum(['wall', 'elapsed']).optional(),
  table: z.boolean().default(false),
};

export type Settings = { [Name in keyof typeof settingFields]: z.output<(typeof settingFields)[Name]> };
