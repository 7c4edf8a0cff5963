import * as z from 'zod';
import { socketLimits } from '../base/limits.ts';
import type { Flow } from '../model/timeline.ts';
import { endpoint } from '../protocol/endpoint.ts';
import { inOrder } from './in-order.ts';
import type { GpuActivity, RangeExplanation } from '../trace/explanation.ts';
import { MAX_SEARCH_LENGTH, type SpanMatches } from '../trace/search.ts';

/** `live`, or a recording's id. */
const source = z.string().max(200);
const range = z.object({ source, startNs: z.coerce.number(), endNs: z.coerce.number() });

export type { RangeExplanation };

export const getExplanation = endpoint<RangeExplanation>()({
  method: 'GET',
  path: '/timelines/:source/explanation',
  role: 'viewer',
  summary: 'Say where a traced program’s time went, in a recording, the live timeline or a range of either.',
  input: range.partial({ startNs: true, endNs: true }).refine(...inOrder),
});

export const getActivity = endpoint<{ gpus: GpuActivity[]; sinceNs?: number }>()({
  method: 'GET',
  path: '/timelines/:source/activity',
  role: 'viewer',
  summary:
    'Give each GPU’s idle stretches, with their causes, and its queue depth, over `pixels` equal parts of a range.',
  input: range.extend({ pixels: z.coerce.number().int().min(1).max(socketLimits.pixels) }).refine(...inOrder),
});

export type { Flow };

export const getFlows = endpoint<{ flows: Flow[] }>()({
  method: 'GET',
  path: '/timelines/:source/flows',
  role: 'viewer',
  summary: 'Follow a kernel or copy to its launch, or a host span to the first 100 launches that were made in it.',
  input: range.extend({ track: z.string().max(5000) }).refine(...inOrder),
});

export const searchSpans = endpoint<SpanMatches>()({
  method: 'GET',
  path: '/timelines/:source/search',
  role: 'viewer',
  summary:
    'Count the spans whose names hold `text`, and give the 100 around the one at `position`, or around the first from `fromNs` on.',
  input: z.object({
    source,
    text: z.string().trim().min(1).max(MAX_SEARCH_LENGTH),
    position: z.coerce.number().int().min(0).optional(),
    fromNs: z.coerce.number().optional(),
  }),
});
