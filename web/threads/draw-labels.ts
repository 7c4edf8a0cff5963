import { scaleLinear } from 'd3-scale';
import { formatCount, formatValue } from '../../shared/units.ts';
import { firstWhere } from '../../shared/threads/order.ts';
import { fractionOf, lengthOf, type Interval } from '../canvas/interval.ts';
import type { Surface } from '../canvas/surface.ts';
import type { LaneLayout } from './lane-layout.ts';
import type { ThreadModel } from './model.ts';

const LINE_PX = 13;
const TICK_SPACING_PX = 100;

export function drawTimeAxis({ context, width, height, palette }: Surface, range: Interval): void {
  // Far into a launch, rounded figures would all read the same.
  const format = range.end / lengthOf(range) > 50 ? formatCount : formatValue;
  context.textBaseline = 'middle';
  for (const tick of scaleLinear([range.start, range.end], [0, width]).ticks(Math.max(2, width / TICK_SPACING_PX))) {
    const x = Math.round(fractionOf(range, tick) * width);
    context.fillStyle = palette.border;
    context.fillRect(x, 4, 1, height);
    context.fillStyle = palette.muted;
    if (x + 4 + context.measureText(format(tick)).width <= width) context.fillText(format(tick), x + 4, height / 2);
  }
}

/** Names the cores that there is room for, and each lane's slot when lanes are tall. */
export function drawLaneLabels(surface: Surface, model: ThreadModel, { laneHeight, scrollTop }: LaneLayout): void {
  const { context, width, height, palette } = surface;
  const { table, lanes } = model;
  const of = (column: Uint32Array | undefined, lane: number): number | undefined =>
    column?.[lanes.items[lanes.bounds[lane]]];
  const topOf = (lane: number): number => lane * laneHeight - scrollTop;
  const inView = Math.min(lanes.count, Math.ceil((scrollTop + height) / laneHeight));
  context.textBaseline = 'top';

  let freeFrom = 0;
  for (let lane = Math.floor(scrollTop / laneHeight); table.core && lane < inView;) {
    const [slice, core] = [of(table.slice, lane), of(table.core, lane)];
    const top = Math.max(0, Math.round(topOf(lane)));
    if (top >= freeFrom && top + LINE_PX <= height) {
      context.fillStyle = palette.border;
      if (top > 0) context.fillRect(0, top - 1, width, 1);
      context.fillStyle = palette.text;
      context.fillText(`${slice === undefined ? '' : `slice ${slice} · `}core ${core}`, 10, top + 3);
      freeFrom = top + LINE_PX + 3;
    }
    lane = firstWhere(lane, lanes.count, (next) => of(table.core, next) !== core || of(table.slice, next) !== slice);
  }

  if (!table.slot || laneHeight < LINE_PX) return;
  context.textAlign = 'right';
  context.fillStyle = palette.muted;
  for (let lane = Math.floor(scrollTop / laneHeight); lane < inView; lane++) {
    context.fillText(String(of(table.slot, lane)), width - 5, Math.round(topOf(lane)) + 3);
  }
}
