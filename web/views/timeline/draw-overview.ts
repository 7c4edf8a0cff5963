import { isEpisode } from '../../../shared/model/sink.ts';
import type { DeviceLocation } from '../../../shared/model/series.ts';
import type { TrackSpan } from '../../../shared/model/timeline.ts';
import type { Interval } from '../../ui/canvas/interval.ts';
import { blend, pixelOf, scratchRaster } from '../../ui/canvas/raster.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { drawSeries } from './draw-series.ts';
import { columnsCovered, spanColor } from './draw.ts';
import { liesOver, type Chart } from './scene.ts';
import { Strip } from './strip.ts';

const OPACITY = { episode: 0.25, spanAlone: 0.6 };

export interface Overview {
  bounds: Interval;
  /** One series, and where it was sampled. */
  plotted?: { chart: Chart; location: DeviceLocation };
  spans: TrackSpan[];
}

/**
 * The minimap's picture: a series in grey, with spans along the top and its own location's episodes behind it. Without a
 * series, spans take the whole height.
 */
export function drawOverview(surface: Surface, { bounds, plotted, spans }: Overview): void {
  const { context, palette, ratio } = surface;
  const raster = scratchRaster(surface.context.canvas);
  const { width, height } = raster;
  const background = pixelOf(palette.surface);
  const margin = Math.round(3 * ratio);
  const placed = spans.flatMap((span) => {
    const columns = columnsCovered(span, bounds, width, Math.round(2 * ratio));
    return columns ? { span, left: columns[0], right: columns[1], color: pixelOf(spanColor(span, palette)) } : [];
  });

  if (plotted) {
    const strip = new Strip(new Int32Array(width).fill(background));
    strip.begin(raster);
    for (const { span, left, right, color } of placed) {
      if (isEpisode(span) && liesOver(span, plotted.location)) strip.tint(left, right, color, OPACITY.episode);
    }
    const color = pixelOf(palette.series.at(-1)!);
    drawSeries(strip, plotted.chart, bounds, { top: margin, bottom: height - margin, ratio, color });
    for (const { left, right, color } of placed) raster.fill(left, 0, right, margin, color);
  } else {
    raster.pixels.fill(background);
    for (const { left, right, color } of placed) {
      raster.fill(left, margin, right, height - margin, blend(background, color, OPACITY.spanAlone));
    }
  }
  raster.paint(context);
}
