import type { Distribution, Pair } from '../../../../shared/compare/comparison.ts';
import { quantile } from '../../../../shared/base/numbers.ts';
import { formatCount, formatValue } from '../../../../shared/base/units.ts';
import { drawAxis, linearTicks } from '../../../ui/canvas/axis.ts';
import { fractionOf, type Interval } from '../../../ui/canvas/interval.ts';
import type { Surface } from '../../../ui/canvas/surface.ts';

const AXIS_PX = 22;
const LABEL_PX = 20;
const BIN_PX = 8;

export interface Chart {
  title: string;
  unit: string;
  /** What the values are of, in the plural. */
  what: string;
  pair: Pair<Distribution>;
}

/** Holds both but for their farthest outliers, which would squeeze all else into one bin. */
function sharedRange({ base, candidate }: Pair<Distribution>): Interval {
  const start = Math.min(base.values[0], candidate.values[0]);
  const end = Math.max(quantile(base.values, 0.99), quantile(candidate.values, 0.99));
  const margin = (end - start) / 20 || Math.max(1, end / 20);
  return { start: start - margin, end: end + margin };
}

/** The share of the values in each bin. Those past the range are in the last. */
function shares(values: number[], range: Interval, bins: number): number[] {
  const counts = Array<number>(bins).fill(0);
  for (const value of values) counts[Math.min(bins - 1, Math.floor(fractionOf(range, value) * bins))]++;
  return counts.map((count) => count / values.length);
}

/** One histogram above the other, on one axis and one scale. It carries its own labels, so it can be saved as it is. */
export function drawDistributions(surface: Surface, { title, unit, what, pair }: Chart): void {
  const { context, width, height, palette } = surface;
  const range = sharedRange(pair);
  const bins = Math.max(1, Math.floor(width / BIN_PX));
  const sides = [pair.base, pair.candidate].map((side) => ({ ...side, shares: shares(side.values, range, bins) }));
  const tallest = Math.max(...sides.flatMap((side) => side.shares));
  const top = LABEL_PX + AXIS_PX;
  const rowPx = (height - top - 1) / 2;

  context.fillStyle = palette.surface;
  context.fillRect(0, 0, width, height);
  context.fillStyle = palette.border;
  context.fillRect(0, top, width, 1);
  context.fillStyle = palette.text;
  context.fillText(title, 0, 12);
  sides.forEach(({ shares, median, count }, row) => {
    const bottom = top + (row + 1) * rowPx;
    const barsPx = rowPx - LABEL_PX;
    context.fillStyle = palette.series[row];
    shares.forEach((share, bin) => {
      const barPx = share > 0 ? Math.max(2, (share / tallest) * barsPx) : 0;
      context.fillRect((bin * width) / bins, bottom - barPx, width / bins - 1, barPx);
    });
    context.fillStyle = palette.border;
    context.fillRect(0, bottom, width, 1);
    context.fillStyle = palette.text;
    context.fillRect(Math.round(fractionOf(range, median) * width), bottom - barsPx, 1, barsPx);
    context.fillStyle = palette.muted;
    context.fillText(
      `${['Base', 'New'][row]}: median ${formatValue(median, unit)} over ${formatCount(count)} ${what}`,
      0,
      bottom - barsPx - 5,
    );
  });
  drawAxis({ ...surface, height: top }, range, linearTicks(range, width, unit));
}
