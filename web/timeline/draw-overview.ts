import type { TrackSpan } from '../../shared/model/timeline.ts';
import type { Interval } from '../canvas/interval.ts';
import { pixelOf } from '../canvas/raster.ts';
import type { Surface } from '../canvas/surface.ts';
import { drawSeries } from './draw-series.ts';
import { columnsCovered, spanColor } from './draw.ts';
import type { Chart } from './scene.ts';

/** The minimap's picture: one series in grey, with kernels along the top and every throttle episode and alert. */
export function drawOverview(
  { context, palette, ratio, raster: rasterOf }: Surface,
  bounds: Interval,
  chart: Chart | undefined,
  spans: TrackSpan[],
): void {
  const raster = rasterOf();
  const background = pixelOf(palette.surface);
  const margin = Math.round(3 * ratio);
  raster.pixels.fill(background);
  if (chart) {
    drawSeries(raster, chart, bounds, {
      top: margin,
      bottom: raster.height - margin,
      ratio,
      color: pixelOf(palette.series.at(-1)!),
      background,
    });
  }
  for (const span of spans) {
    const columns = columnsCovered(span, bounds, raster.width, Math.round(2 * ratio));
    if (!columns) continue;
    const color = pixelOf(spanColor(span, palette));
    const isEpisode = span.kind === 'throttle' || span.kind === 'alert';
    if (isEpisode) raster.tint(columns[0], 0, columns[1], raster.height, color, 0.25);
    raster.fill(columns[0], 0, columns[1], isEpisode ? 2 * margin : margin, color);
  }
  raster.paint(context);
}
