// Where lanes lie on the screen, and what is under the pointer.
import { clamp, firstWhere } from '../../shared/numbers.ts';
import { lengthOf, valueAt, type Interval } from '../canvas/interval.ts';
import type { Point } from '../canvas/gestures.ts';
import type { ThreadModel } from './model.ts';

export const TALL_LANE_PX = 16;
const TALLEST_LANE_PX = 72;
/** How far from the pointer a bar may be and still be meant. */
const REACH_PX = 2;

/** In CSS pixels. A lane may be far thinner than one. */
export interface LaneLayout {
  laneHeight: number;
  scrollTop: number;
}

export function laneHeightFor(lanes: number, height: number, tall: boolean): number {
  return clamp(height / lanes, tall ? TALL_LANE_PX : 0, TALLEST_LANE_PX);
}

/** The bars of a lane that overlap a range, as positions in the model's `bars`, without the second. */
export function barsIn({ lanes, bars }: ThreadModel, lane: number, range: Interval): [from: number, to: number] {
  const last = lanes.bounds[lane + 1];
  const from = firstWhere(lanes.bounds[lane], last, (k) => bars.end[k] > range.start);
  return [from, firstWhere(from, last, (k) => bars.start[k] >= range.end)];
}

/** The record at a point. Where many share the pixel, it is the one drawn on top: a selected one, else the slowest. */
export function recordAt(
  model: ThreadModel,
  { laneHeight, scrollTop, range, width, mask }: LaneLayout & { range: Interval; width: number; mask?: Uint8Array },
  { x, y }: Point,
): number | undefined {
  const reachY = laneHeight < 2 * REACH_PX ? REACH_PX : 0;
  const firstLane = Math.max(0, Math.floor((y + scrollTop - reachY) / laneHeight));
  const lastLane = Math.min(model.lanes.count - 1, Math.floor((y + scrollTop + reachY) / laneHeight));
  const time = valueAt(range, x / width);
  const rank = (i: number): number => model.cycles[i] + (mask?.[i] ? model.span : 0);

  for (const reach of [0.5, REACH_PX].map((pixels) => (pixels / width) * lengthOf(range))) {
    let best: number | undefined;
    for (let lane = firstLane; lane <= lastLane; lane++) {
      for (const i of model.lanes.items.subarray(...barsIn(model, lane, { start: time - reach, end: time + reach }))) {
        if (best === undefined || rank(i) > rank(best)) best = i;
      }
    }
    if (best !== undefined) return best;
  }
  return undefined;
}

/** The record before or after one in its lane, going on to the next lane at the end. */
export function adjacentRecord({ lanes }: ThreadModel, record: number | undefined, step: 1 | -1): number {
  const { items } = lanes;
  return record === undefined ? items[0] : items[clamp(items.indexOf(record) + step, 0, items.length - 1)];
}
