import type { Headline } from '../../../shared/threads/model.ts';
import { meansOf, type Occupancy } from '../../../shared/threads/occupancy.ts';
import type { ThreadOverview } from '../../../shared/threads/overview.ts';
import { valueAt, type Interval } from '../../ui/canvas/interval.ts';
import { blend, pixelOf, scratchRaster, type Pixel, type Raster } from '../../ui/canvas/raster.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { unselectedColor } from './shades.ts';

const HEADROOM = 1.12;
/** Each step is a search of the records. Among this many, one for each pixel would take much of a frame. */
const CROWD = { records: 100_000, maxSteps: 900 };

/** The mean number of threads running in each equal step of a range, in at most `steps` of them. */
export type Running = (range: Interval, steps: number) => Float64Array;

export function runningIn(occupancy: Occupancy): Running {
  const maxSteps = occupancy.starts.times.length < CROWD.records ? Infinity : CROWD.maxSteps;
  return ({ start, end }, steps) => meansOf(occupancy, start, end, Math.min(steps, maxSteps));
}

export function runningInPreview({ headline, sketch: { running } }: ThreadOverview): Running {
  const columnAt = (cycles: number): number => Math.floor((cycles / (headline.spanCycles ?? 1)) * running.length);
  return (range, steps) =>
    new Float64Array(steps).map((_, step) => running[columnAt(valueAt(range, (step + 0.5) / steps))] ?? 0);
}

/** `selected` is drawn over the whole, which then turns grey. */
export function drawOccupancy(
  surface: Surface,
  { peak, limit }: Headline['occupancy'],
  range: Interval,
  all: Running,
  selected?: Running,
): void {
  const { context, palette, width, height } = surface;
  const raster = scratchRaster(surface.context.canvas);
  const ceiling = HEADROOM * Math.max(peak, limit?.threads ?? 0);
  const color = blend(pixelOf(palette.surface), pixelOf(palette.series[0]), 0.6);
  raster.pixels.fill(pixelOf(palette.surface));
  fillUnder(raster, all(range, raster.width), ceiling, selected ? unselectedColor(palette) : color);
  if (selected) fillUnder(raster, selected(range, raster.width), ceiling, pixelOf(palette.series[0]));
  raster.paint(context);

  if (!limit) return;
  const y = Math.round(height * (1 - limit.threads / ceiling)) - 0.5;
  context.strokeStyle = palette.text;
  context.setLineDash([4, 3]);
  context.moveTo(0, y);
  context.lineTo(width, y);
  context.stroke();
}

function fillUnder({ width, height, pixels }: Raster, running: Float64Array, ceiling: number, color: Pixel): void {
  for (let x = 0; x < width; x++) {
    const mean = running[Math.floor((x * running.length) / width)];
    // Rounding up keeps a tail of a few threads in sight.
    const top = height - Math.ceil((mean / ceiling) * height - 1e-6);
    for (let y = Math.max(0, top); y < height; y++) pixels[y * width + x] = color;
  }
}
