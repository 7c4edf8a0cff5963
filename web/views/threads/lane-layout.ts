// Where lanes lie on the screen, and what is under the pointer.
import { clamp } from '../../../shared/base/numbers.ts';
import { barsIn } from '../../../shared/threads/coverage.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import { lengthOf, valueAt, type Interval } from '../../ui/canvas/interval.ts';
import type { Point } from '../../ui/canvas/gestures.ts';

export const TALL_LANE_PX = 16;
/** How far from the pointer a bar may be and still be meant. */
const REACH_PX = 2;

/** In CSS pixels. A lane may be far thinner than one. */
export interface LaneLayout {
  laneHeight: number;
  scrollTop: number;
}

export function laneHeightFor(lanes: number, height: number, tall: boolean): number {
  return Math.max(height / lanes, tall ? TALL_LANE_PX : 0);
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
  const { bars, lanes } = model;
  const rank = (k: number): number => bars.end[k] - bars.start[k] + (mask?.[lanes.items[k]] ? model.span : 0);

  for (const reach of [0.5, REACH_PX].map((pixels) => (pixels / width) * lengthOf(range))) {
    const near = { start: time - reach, end: time + reach };
    let best: number | undefined;
    for (let lane = firstLane; lane <= lastLane; lane++) {
      const [from, to] = barsIn(model, lane, near);
      for (let k = from; k < to; k++) if (best === undefined || rank(k) > rank(best)) best = k;
    }
    if (best !== undefined) return lanes.items[best];
  }
  return undefined;
}

/** The record before or after one in its lane, going on to the next lane at the end. */
export function adjacentRecord({ lanes }: ThreadModel, record: number | undefined, step: 1 | -1): number {
  const { items } = lanes;
  return record === undefined ? items[0] : items[clamp(items.indexOf(record) + step, 0, items.length - 1)];
}
