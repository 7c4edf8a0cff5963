import type { Place, Series } from '../../shared/model/series.ts';
import type { TimeRange, TrackSpan } from '../../shared/model/timeline.ts';
import { clamp } from '../../shared/numbers.ts';
import { fractionOf, type Interval } from '../canvas/interval.ts';
import { colorIndex, type Palette } from '../canvas/palette.ts';
import { blend, pixelOf, type Pixel, type Raster } from '../canvas/raster.ts';
import type { Surface } from '../canvas/surface.ts';
import { drawFlags, drawSeries } from './draw-series.ts';
import { gapApplies } from './plot.ts';
import { SPAN_LANE_PX, SPAN_MARGIN_PX, type Row } from './rows.ts';
import { throttleBands, type Scene } from './scene.ts';
import { gapLabel, spanLabel } from './text.ts';

export const SERIES_MARGIN_PX = { top: 6, bottom: 4 };
/** However short an episode or a gap is, it stays visible. */
const NARROWEST_BAND_PX = 2;
const THROTTLE_COLOR = 1;
const HATCH_SPACING_PX = 7;
const NARROWEST_LABEL_PX = 36;
const LABEL_INSET_PX = 4;

/** Text to go on top of the pixels, in device pixels. */
interface Label {
  text: string;
  left: number;
  right: number;
  middle: number;
  color: string;
}

/** The columns that a stretch of time covers, at least `least` of them; undefined if it is out of view. */
export function columnsCovered(
  { startNs, endNs }: TimeRange,
  range: Interval,
  width: number,
  least: number,
): [left: number, right: number] | undefined {
  if (endNs < range.start || startNs > range.end) return undefined;
  const left = clamp(Math.floor(fractionOf(range, startNs) * width), 0, width - least);
  return [left, clamp(Math.round(fractionOf(range, endNs) * width), left + least, width)];
}

export function spanColor({ kind, name }: TrackSpan, palette: Palette): string {
  if (kind === 'alert') return palette.danger;
  return palette.series[kind === 'throttle' ? THROTTLE_COLOR : colorIndex(name)];
}

/** Fills a raster with rows, and gathers the labels that belong on them. */
export class Painter {
  readonly labels: Label[] = [];
  readonly #raster: Raster;
  readonly #scene: Scene;
  readonly #palette: Palette;
  readonly #ratio: number;
  readonly #background: Pixel;

  constructor(raster: Raster, scene: Scene, palette: Palette, ratio: number) {
    this.#raster = raster;
    this.#scene = scene;
    this.#palette = palette;
    this.#ratio = ratio;
    this.#background = pixelOf(palette.surface);
  }

  paint(rows: Row[], scrollTop: number): void {
    const raster = this.#raster;
    raster.pixels.fill(this.#background);
    for (const { value } of this.#scene.ticks) {
      const x = Math.round(fractionOf(this.#scene.range, value) * raster.width);
      raster.fill(x, 0, x + 1, raster.height, pixelOf(this.#palette.grid));
    }
    for (const [position, row] of rows.entries()) {
      const [top, bottom] = [this.#scaled(row.top - scrollTop), this.#scaled(row.top + row.height - scrollTop)];
      if (row.kind === 'heading') raster.fill(0, top, raster.width, bottom, pixelOf(this.#palette.background));
      if (row.kind === 'spans') this.#spans(row.id, top);
      if (row.kind === 'series') {
        this.#series(row.series, top, bottom);
        // A row of spans above would name the reasons itself.
        this.#throttles(row.series, top, bottom, position === 0 || rows[position - 1].kind === 'heading');
      }
      raster.fill(0, bottom - this.#scaled(1), raster.width, bottom, pixelOf(this.#palette.border));
    }
  }

  #series(series: Series, top: number, bottom: number): void {
    const chart = this.#scene.charts.get(series.id);
    const lane = {
      top: top + this.#scaled(SERIES_MARGIN_PX.top),
      bottom: bottom - this.#scaled(SERIES_MARGIN_PX.bottom),
      ratio: this.#ratio,
      color: pixelOf(this.#palette.series[colorIndex(series.name)]),
      background: this.#background,
    };
    this.#gaps(series, top, bottom);
    if (chart) (series.aggregation === 'or' ? drawFlags : drawSeries)(this.#raster, chart, this.#scene.range, lane);
  }

  #throttles(place: Place, top: number, bottom: number, labelled: boolean): void {
    const color = pixelOf(this.#palette.series[THROTTLE_COLOR]);
    for (const band of throttleBands(this.#scene, place)) {
      const columns = this.#columns(band, NARROWEST_BAND_PX);
      if (!columns) continue;
      const [left, right] = columns;
      this.#raster.tint(
        left,
        top,
        right,
        bottom,
        color,
        right - left <= this.#scaled(2 * NARROWEST_BAND_PX) ? 0.55 : 0.14,
      );
      const text = `Throttled: ${band.names.join(', ')}`;
      if (labelled) this.#label({ text, left, right, middle: bottom - this.#scaled(11), color: this.#palette.text });
    }
  }

  #gaps(series: Series, top: number, bottom: number): void {
    const { pixels, width, height } = this.#raster;
    const spacing = this.#scaled(HATCH_SPACING_PX);
    for (const gap of this.#scene.gaps) {
      const columns = gapApplies(gap, series) && this.#columns(gap, NARROWEST_BAND_PX);
      if (!columns) continue;
      const [left, right] = columns;
      const color = pixelOf(
        gap.reason === 'dropped' || gap.reason === 'device-lost' ? this.#palette.danger : this.#palette.muted,
      );
      this.#raster.fill(left, top, right, bottom, blend(this.#background, color, right - left < spacing ? 0.4 : 0.05));
      const hatch = blend(this.#background, color, 0.22);
      for (let y = Math.max(0, top); y < Math.min(height, bottom); y++) {
        for (let x = left + spacing - 1 - (y % spacing); x < right; x += spacing) pixels[y * width + x] = hatch;
      }
      this.#label({ text: gapLabel(gap), left, right, middle: (top + bottom) / 2, color: this.#palette.muted });
    }
  }

  #spans(track: string, rowTop: number): void {
    for (const span of this.#scene.spans.get(track) ?? []) {
      const columns = this.#columns(span, span.kind === 'throttle' || span.kind === 'alert' ? NARROWEST_BAND_PX : 1);
      if (!columns) continue;
      const [left, right] = columns;
      const top = rowTop + this.#scaled(SPAN_MARGIN_PX + span.depth * SPAN_LANE_PX);
      const bottom = top + this.#scaled(SPAN_LANE_PX - 1);
      const color = pixelOf(spanColor(span, this.#palette));
      this.#raster.fill(left, top, right, bottom, blend(this.#background, color, 0.38));
      this.#raster.fill(left, top, Math.min(right, left + this.#scaled(NARROWEST_BAND_PX)), bottom, color);
      this.#label({ text: spanLabel(span), left, right, middle: (top + bottom) / 2, color: this.#palette.text });
    }
  }

  #label(label: Label): void {
    if (label.right - label.left >= this.#scaled(NARROWEST_LABEL_PX)) this.labels.push(label);
  }

  #columns(stretch: TimeRange, leastPx: number): [number, number] | undefined {
    return columnsCovered(stretch, this.#scene.range, this.#raster.width, this.#scaled(leastPx));
  }

  #scaled(cssPixels: number): number {
    return Math.round(cssPixels * this.#ratio);
  }
}

/** The start of a text, cut to fit a width. */
export function fitText(context: CanvasRenderingContext2D, text: string, width: number): string {
  const start = text.slice(0, width / 3);
  const needed = context.measureText(start).width;
  if (start === text && needed <= width) return text;
  return `${start.slice(0, Math.max(0, Math.floor((start.length * width) / needed) - 2))}…`;
}

export function drawRows(
  { context, palette, ratio, raster }: Surface,
  scene: Scene,
  rows: Row[],
  scrollTop: number,
): void {
  const painter = new Painter(raster(), scene, palette, ratio);
  painter.paint(rows, scrollTop);
  raster().paint(context);
  context.textBaseline = 'middle';
  for (const { text, left, right, middle, color } of painter.labels) {
    context.fillStyle = color;
    context.fillText(
      fitText(context, text, (right - left) / ratio - 2 * LABEL_INSET_PX),
      left / ratio + LABEL_INSET_PX,
      middle / ratio + 0.5,
    );
  }
}
