import type { TimeRange } from '../../shared/model/timeline.ts';
import { href } from './router.svelte.ts';

export const COMPARE = 'compare';

/** The recordings that come with zescope. */
export const SAMPLES = { run: 'sample-h100-gemm', telemetry: 'sample-h100-heating' };

export const libraryHref = href(['recordings']);
export const trashHref = href(['recordings'], { trash: true });
export const recordingHref = (id: string): string => href(['recordings', id]);
export const labHref = (id: string): string => href(['kernels'], { run: id });
export const compareHref = (base: string, candidate?: string): string =>
  href(['recordings', COMPARE], { base, candidate });

/** The timeline, zoomed to a range that is selected. */
export function rangeHref(id: string, { startNs, endNs }: TimeRange): string {
  const marginNs = (endNs - startNs) / 2 || 1e6;
  const selection = endNs > startNs ? [startNs, endNs] : undefined;
  return href(['recordings', id], { tab: 'timeline', range: [startNs - marginNs, endNs + marginNs], selection });
}
