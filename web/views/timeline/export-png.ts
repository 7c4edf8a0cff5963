import { clamp } from '../../../shared/base/numbers.ts';
import { drawAxis } from '../../ui/canvas/axis.ts';
import { fractionOf, type Interval } from '../../ui/canvas/interval.ts';
import type { Mark } from '../../ui/canvas/marks.ts';
import { readPalette } from '../../ui/canvas/palette.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { pngOf } from '../../ui/files.ts';
import { SERIES_MARGIN_PX, drawRows, fitText } from './draw.ts';
import { heightOf, type Row } from './rows.ts';
import type { Scene } from './scene.ts';
import { domainLabels } from './text.ts';

const RATIO = 2;
const LABELS_PX = 290;
const AXIS_PX = 28;
const INSET_PX = 8;
const DOMAIN_PX = 70;
const MARK_COLOR = 6;
const MARK_LABEL_PX = { width: 260, height: 15, inset: 5 };
const OPACITY = { mark: 0.07, selection: 0.11 };

export interface TimelinePicture {
  scene: Scene;
  rows: Row[];
  /** Of the plot, in CSS pixels. */
  width: number;
  caption: string;
  marks: Mark[];
  selection: Interval | null;
}

function blankSurface(width: number, height: number): Surface {
  const canvas = Object.assign(document.createElement('canvas'), { width: width * RATIO, height: height * RATIO });
  const context = canvas.getContext('2d')!;
  const palette = readPalette();
  context.scale(RATIO, RATIO);
  context.font = palette.font;
  return { context, width, height, ratio: RATIO, palette };
}

function drawLabel({ context, palette }: Surface, row: Row, scene: Scene): void {
  const middle = row.top + row.height / 2;
  context.fillStyle = palette.border;
  context.fillRect(0, row.top + row.height - 1, LABELS_PX, 1);
  context.fillStyle = palette.text;
  context.textAlign = 'start';
  if (row.kind === 'heading') {
    context.fillStyle = palette.background;
    context.fillRect(0, row.top, LABELS_PX, row.height - 1);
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

/** Shades a stretch of the plot between two edges, and gives the left one. */
function drawStretch({ context, width, height }: Surface, range: Interval, stretch: Interval, opacity: number): number {
  const [left, right] = [stretch.start, stretch.end].map((time) => width * clamp(fractionOf(range, time), -1, 2));
  context.strokeStyle = context.fillStyle;
  context.strokeRect(left, -1, right - left, height + 2);
  context.globalAlpha = opacity;
  context.fillRect(left, 0, right - left, height);
  context.globalAlpha = 1;
  return left;
}

/** What the page lays over its canvas. */
function drawOverlay(plot: Surface, { scene: { range }, marks, selection }: TimelinePicture): void {
  const { context, palette } = plot;
  context.fillStyle = palette.accent;
  if (selection) drawStretch(plot, range, selection, OPACITY.selection);
  context.setLineDash([3, 2]);
  for (const mark of marks.filter(({ start, end }) => end >= range.start && start <= range.end)) {
    const { width, height, inset } = MARK_LABEL_PX;
    const text = fitText(context, mark.text, width);
    context.fillStyle = palette.series[MARK_COLOR];
    const left = Math.max(0, drawStretch(plot, range, mark, OPACITY.mark));
    context.fillRect(left, 0, context.measureText(text).width + 2 * inset, height);
    context.fillStyle = palette.surface;
    context.fillText(text, left + inset, height / 2 + 0.5);
  }
}

/** A picture of rows that stands by itself: with their names, units, provenance, marks and the time axis. */
export function timelinePng(content: TimelinePicture): Promise<Blob> {
  const { scene, rows, width, caption } = content;
  const height = Math.max(1, heightOf(rows));
  const plot = blankSurface(width, height);
  drawRows(plot, scene, rows, 0);
  drawOverlay(plot, content);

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
  return pngOf(context.canvas);
}
