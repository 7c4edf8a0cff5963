import { remember } from '../../../../shared/base/remember.ts';

export interface Intervals {
  start: ArrayLike<number>;
  end: ArrayLike<number>;
  /** Intervals share a lane only within one group. */
  group: ArrayLike<number>;
}

/**
 * Gives each interval a lane of its group, using as few as there can be. Perfetto drops events that overlap on a lane,
 * and ones that only touch could seem to once their times are decimals, so those are kept apart too.
 */
export function assignLanes({ start, end, group }: Intervals): Uint32Array {
  const order = (time: ArrayLike<number>): Uint32Array =>
    Uint32Array.from({ length: start.length }, (_, index) => index).sort((a, b) => time[a] - time[b]);
  const lanes = new Uint32Array(start.length);
  const groups = new Map<number, { used: number; free: number[] }>();
  const byEnd = order(end);
  let ended = 0;
  for (const index of order(start)) {
    for (; end[byEnd[ended]] < start[index]; ended++) groups.get(group[byEnd[ended]])!.free.push(lanes[byEnd[ended]]);
    const own = remember(groups, group[index], () => ({ used: 0, free: [] }));
    lanes[index] = own.free.pop() ?? own.used++;
  }
  return lanes;
}
