import { firstWhere } from '../../../shared/base/numbers.ts';
import type { ThreadModel } from '../../../shared/threads/model.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import type { LaneLayout } from './lane-layout.ts';

const LINE_PX = 13;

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
    if (top + LINE_PX > height) break;
    if (top >= freeFrom) {
      context.fillStyle = palette.border;
      if (top > 0) context.fillRect(0, top - 1, width, 1);
      context.fillStyle = palette.text;
      context.fillText(`${slice === undefined ? '' : `slice ${slice} · `}core ${core}`, 10, top + 3);
      freeFrom = top + LINE_PX + 3;
    }
    const isOther = (next: number): boolean => of(table.core, next) !== core || of(table.slice, next) !== slice;
    // The cores that begin under a label are passed over, as there may be a million.
    const lastCovered = Math.floor((freeFrom - 1 + scrollTop) / laneHeight);
    lane = lastCovered > lane ? lastCovered : firstWhere(lane, lanes.count, isOther);
  }

  if (!table.slot || laneHeight < LINE_PX) return;
  context.textAlign = 'right';
  context.fillStyle = palette.muted;
  for (let lane = Math.floor(scrollTop / laneHeight); lane < inView; lane++) {
    context.fillText(String(of(table.slot, lane)), width - 5, Math.round(topOf(lane)) + 3);
  }
}
