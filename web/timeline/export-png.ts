import { drawAxis } from '../canvas/axis.ts';
import { readPalette } from '../canvas/palette.ts';
import { Raster } from '../canvas/raster.ts';
import type { Surface } from '../canvas/surface.ts';
import { SERIES_MARGIN_PX, drawRows, fitText } from './draw.ts';
import { heightOf, type Row } from './rows.ts';
import type { Scene } from './scene.ts';
import { domainLabels } from './text.ts';

const RATIO = 2;
const LABELS_PX = 290;
const AXIS_PX = 28;
const INSET_PX = 8;
const DOMAIN_PX = 70;

function blankSurface(width: number, height: number): Surface {
  const canvas = Object.assign(document.createElement('canvas'), { width: width * RATIO, height: height * RATIO });
  const context = canvas.getContext('2d')!;
  const palette = readPalette();
  const raster = new Raster(canvas.width, canvas.height);
  context.scale(RATIO, RATIO);
  context.font = palette.font;
  return { context, width, height, ratio: RATIO, palette, raster: () => raster };
}

function drawLabel({ context, palette, width }: Surface, row: Row, scene: Scene): void {
  const middle = row.top + row.height / 2;
  context.fillStyle = palette.border;
  context.fillRect(0, row.top + row.height - 1, LABELS_PX, 1);
  context.fillStyle = palette.text;
  context.textAlign = 'start';
  if (row.kind === 'heading') {
    context.fillStyle = palette.background;
    context.fillRect(0, row.top, width, row.height - 1);
    context.fillStyle = palette.text;
    return context.fillText([row.title, ...row.provenances].join(' · '), INSET_PX, middle);
  }
  const chart = row.kind === 'series' && row.series.aggregation !== 'or' ? scene.charts.get(row.id) : undefined;
  context.fillText(
    fitText(context, chart?.unit ? `${row.title} (${chart.unit})` : row.title, LABELS_PX - DOMAIN_PX - INSET_PX),
    INSET_PX,
    middle,
  );
  if (!chart) return;
  const [low, high] = domainLabels(chart.domain, chart.unit);
  context.fillStyle = palette.muted;
  context.textAlign = 'end';
  context.fillText(high, LABELS_PX - INSET_PX, row.top + SERIES_MARGIN_PX.top + 4);
  context.fillText(low, LABELS_PX - INSET_PX, row.top + row.height - SERIES_MARGIN_PX.bottom - 4);
}

/** A picture of rows that stands by itself: with their names, units, provenance and the time axis. */
export function timelinePng(scene: Scene, rows: Row[], width: number, caption: string): Promise<Blob> {
  const height = Math.max(1, heightOf(rows));
  const plot = blankSurface(width, height);
  drawRows(plot, scene, rows, 0);

  const picture = blankSurface(LABELS_PX + width, AXIS_PX + height);
  const { context, palette } = picture;
  context.fillStyle = palette.surface;
  context.fillRect(0, 0, picture.width, picture.height);
  context.fillStyle = palette.muted;
  context.fillText(caption, INSET_PX, AXIS_PX - INSET_PX);
  context.translate(LABELS_PX, 0);
  drawAxis({ ...picture, width, height: AXIS_PX }, scene.range, scene.ticks);
  context.translate(-LABELS_PX, AXIS_PX);
  context.drawImage(plot.context.canvas, LABELS_PX, 0, width, height);
  context.textBaseline = 'middle';
  for (const row of rows) drawLabel(picture, row, scene);
  return new Promise((resolve, reject) =>
    context.canvas.toBlob((blob) =>
      blob ? resolve(blob) : reject(new Error('The picture is too large for this browser.')),
    ),
  );
}
