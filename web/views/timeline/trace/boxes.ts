import { clamp } from '../../../../shared/base/numbers.ts';
import type { TimeRange } from '../../../../shared/model/timeline.ts';
import { fractionOf } from '../../../ui/canvas/interval.ts';
import { SPAN_LANE_PX, SPAN_MARGIN_PX, type Row } from '../rows.ts';
import type { Scene } from '../scene.ts';

/** In CSS pixels, with `y` from the pane's first row. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type OnTrack = TimeRange & { track: string; name: string };

const NARROWEST_PX = 2;
/** In screenfuls. Browsers draw nothing of a shape that reaches millions of pixels away. */
const FARTHEST = 20;

/** A span that is merged with its neighbours, or was not fetched, lies below those that hold it. */
function depthOf({ spans }: Scene, { track, name, startNs, endNs }: OnTrack): number {
  const around = (spans.get(track) ?? []).filter((other) => other.startNs <= startNs && other.endNs >= endNs);
  const own =
    around.find((other) => other.startNs === startNs && other.endNs === endNs && other.name === name) ??
    around.findLast(({ count }) => count > 1);
  return own?.depth ?? (around.at(-1)?.depth ?? -1) + 1;
}

/** Where a span is drawn, or undefined if its track is not among the rows. */
export function boxOf(scene: Scene, rows: Row[], width: number, span: OnTrack): Box | undefined {
  const row = rows.find(({ id }) => id === span.track);
  if (!row) return undefined;
  const [left, right] = [span.startNs, span.endNs].map(
    (ns) => width * clamp(fractionOf(scene.range, ns), -FARTHEST, FARTHEST),
  );
  const lastLane = Math.floor(row.height / SPAN_LANE_PX) - 1;
  const y = row.top + SPAN_MARGIN_PX + Math.min(lastLane, depthOf(scene, span)) * SPAN_LANE_PX;
  return { x: left, y, width: Math.max(NARROWEST_PX, right - left), height: SPAN_LANE_PX - 1 };
}

/** A curve from the start of one box to the start of another, between the edges that face each other. */
export function arrowBetween(from: Box, to: Box): string {
  const isDown = to.y > from.y;
  const [y0, y1] = isDown ? [from.y + from.height, to.y] : [from.y, to.y + to.height];
  const middle = (y0 + y1) / 2;
  return `M${from.x},${y0} C${from.x},${middle} ${to.x},${middle} ${to.x},${y1}`;
}
