import type { TimeRange } from '../model/timeline.ts';

/** For `refine`, on a range of which either end may be left open. */
export const inOrder = [
  ({ startNs = -Infinity, endNs = Infinity }: Partial<TimeRange>) => endNs >= startNs,
  'endNs must not be before startNs',
] as const;
