import type { Occupancy } from '../../shared/threads/occupancy.ts';
import { valueAt, type Interval } from '../canvas/interval.ts';
import { blend, pixelOf, type Pixel, type Raster } from '../canvas/raster.ts';
import type { Surface } from '../canvas/surface.ts';
import type { ThreadModel } from './model.ts';
import { unselectedColor } from './shades.ts';

const HEADROOM = 1.12;

/** `selected` is drawn over the whole, which then turns grey. */
export function drawOccupancy(surface: Surface, model: ThreadModel, range: Interval, selected?: Occupancy): void {
  const { context, palette, width, height } = surface;
  const raster = surface.raster();
  const ceiling = HEADROOM * Math.max(model.peak, model.limit?.threads ?? 0);
  const color = blend(pixelOf(palette.surface), pixelOf(palette.series[0]), 0.6);
  raster.pixels.fill(pixelOf(palette.surface));
  fillUnder(raster, model.occupancy, range, ceiling, selected ? unselectedColor(palette) : color);
  if (selected) fillUnder(raster, selected, range, ceiling, pixelOf(palette.series[0]));
  raster.paint(context);

  if (!model.limit) return;
  const y = Math.round(height * (1 - model.limit.threads / ceiling)) - 0.5;
  context.strokeStyle = palette.text;
  context.setLineDash([4, 3]);
  context.moveTo(0, y);
  context.lineTo(width, y);
  context.stroke();
}

function fillUnder(raster: Raster, occupancy: Occupancy, range: Interval, ceiling: number, color: Pixel): void {
  const { width, height, pixels } = raster;
  for (let x = 0; x < width; x++) {
    const running = occupancy.mean(valueAt(range, x / width), valueAt(range, (x + 1) / width));
    // Rounding up keeps a tail of a few threads in sight.
    const top = height - Math.ceil((running / ceiling) * height - 1e-6);
    for (let y = Math.max(0, top); y < height; y++) pixels[y * width + x] = color;
  }
}
