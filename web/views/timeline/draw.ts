import { isLimitBand, type Series } from '../../../shared/model/series.ts';
import { isEpisode, type Gap } from '../../../shared/model/sink.ts';
import type { TimeRange, TrackSpan } from '../../../shared/model/timeline.ts';
import { UNNAMED_HOST_CODE, idleCauses } from '../../../shared/trace/explanation.ts';
import { clamp } from '../../../shared/base/numbers.ts';
import { fractionOf, lengthOf, valueAt, type Interval } from '../../ui/canvas/interval.ts';
import { colorIndex, type Palette } from '../../ui/canvas/palette.ts';
import { blend, pixelOf, scratchRaster, type Pixel, type Raster, type Size } from '../../ui/canvas/raster.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { deepestIn, depthAt, type Activity } from './activity.ts';
import { drawFlags, drawSeries } from './draw-series.ts';
import { flagRuns } from './limit-band.ts';
import { gapApplies, type Plot } from './plot.ts';
import { SPAN_LANE_PX, SPAN_MARGIN_PX, heightOf, type Row } from './rows.ts';
import { throttleBands, type Scene } from './scene.ts';
import { Strip } from './strip.ts';
import { gapLabel, spanLabel } from './text.ts';

export const SERIES_MARGIN_PX = { top: 6, bottom: 4 };
/** However short an episode or a gap is, it stays visible. */
const NARROWEST_BAND_PX = 2;
const THROTTLE_COLOR = 1;
const IDLE_COLOR = 1;
const QUEUE_COLOR = 0;
const HATCH_SPACING_PX = 7;
const OPACITY = {
  throttle: 0.14,
  narrowThrottle: 0.55,
  gap: 0.05,
  narrowGap: 0.4,
  hatch: 0.22,
  span: 0.38,
  notFound: 0.1,
  idle: 0.45,
  queue: 0.55,
};
const NARROWEST_LABEL_PX = 36;
const LABEL_INSET_PX = 4;

/** In device pixels. */
interface Placed {
  left: number;
  right: number;
}

/** Text to go on top of the pixels. */
interface Label extends Placed {
  text: string;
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

/** The canvas that rows go on. Its size is in device pixels. */
export interface Target extends Pick<Surface, 'palette' | 'ratio'>, Size {
  put: (raster: Raster, top: number) => void;
}

/**
 * Paints rows, and gathers the labels that belong on them. Each is put on the canvas as soon as it is done: the pixels
 * of one row stay in the processor's cache, and those of a screenful would not.
 */
export class Painter {
  readonly labels: Label[] = [];
  readonly #target: Target;
  readonly #strip: Strip;
  readonly #scene: Scene;
  readonly #palette: Palette;
  readonly #background: Pixel;
  /** Where on the canvas the strip goes. */
  #top = 0;

  constructor(target: Target, scene: Scene) {
    this.#target = target;
    this.#scene = scene;
    this.#palette = target.palette;
    this.#background = pixelOf(target.palette.surface);
    this.#strip = new Strip(this.#grid());
  }

  /** The rows follow each other with no space between. */
  paint(rows: Row[], scrollTop: number): void {
    const edgeOf = (y: number): number => this.#scaled(y - scrollTop);
    const blank = (): void => this.#strip.paint();
    // A browser may scroll past either end.
    this.#putStrip(0, edgeOf(rows[0]?.top ?? 0), blank);
    this.#putStrip(edgeOf(heightOf(rows)), this.#target.height, blank);
    for (const [position, row] of rows.entries()) {
      const [top, bottom] = [edgeOf(row.top), edgeOf(row.top + row.height)];
      // Deeply nested calls make a row many screens tall, so only its part in view is painted.
      const [from, to] =
        row.kind === 'spans' ? [Math.max(0, top), Math.min(this.#target.height, bottom)] : [top, bottom];
      this.#putStrip(from, to, () => this.#row(row, rows[position - 1], from - top, bottom - from));
    }
  }

  #putStrip(top: number, bottom: number, fill: () => void): void {
    if (top >= bottom) return;
    this.#top = top;
    this.#strip.begin(scratchRaster({ width: this.#target.width, height: bottom - top }));
    fill();
    this.#target.put(this.#strip.raster, top);
  }

  #row(row: Row, above: Row | undefined, hiddenPx: number, bottom: number): void {
    const { raster } = this.#strip;
    if (row.kind === 'heading') raster.pixels.fill(pixelOf(this.#palette.background));
    if (row.kind === 'spans') this.#spans(row.id, hiddenPx);
    if (row.kind === 'idle' || row.kind === 'queue') this.#activity(row.kind, this.#scene.activity?.get(row.id));
    // A row of spans above would name the reasons for throttling itself.
    if (row.kind === 'series') this.#series(row.series, (above?.kind ?? 'heading') === 'heading');
    raster.fill(0, bottom - this.#scaled(1), raster.width, bottom, pixelOf(this.#palette.border));
  }

  /** A row of the background, with the ticks' lines. */
  #grid(): Int32Array {
    const { width } = this.#target;
    const row = new Int32Array(width).fill(this.#background);
    for (const { value } of this.#scene.ticks) {
      row[Math.round(fractionOf(this.#scene.range, value) * width)] = pixelOf(this.#palette.grid);
    }
    return row;
  }

  #series(series: Series, namesThrottles: boolean): void {
    const { height } = this.#strip.raster;
    const gaps = this.#inView(this.#scene.gaps.filter((gap) => gapApplies(gap, series)));
    const throttles = this.#inView(throttleBands(this.#scene, series));
    const throttleColor = pixelOf(this.#palette.series[THROTTLE_COLOR]);

    for (const gap of gaps) {
      const isHatched = gap.right - gap.left >= this.#scaled(HATCH_SPACING_PX);
      this.#strip.tint(gap.left, gap.right, this.#gapColor(gap), isHatched ? OPACITY.gap : OPACITY.narrowGap);
      this.#label({ ...gap, text: gapLabel(gap), middle: height / 2, color: this.#palette.muted });
    }
    for (const band of throttles) {
      const isNarrow = band.right - band.left <= this.#scaled(2 * NARROWEST_BAND_PX);
      this.#strip.tint(band.left, band.right, throttleColor, isNarrow ? OPACITY.narrowThrottle : OPACITY.throttle);
      const text = `Throttled: ${band.names.join(', ')}`;
      if (namesThrottles) this.#label({ ...band, text, middle: height - this.#scaled(11), color: this.#palette.text });
    }
    this.#chart(series);
    for (const gap of gaps) this.#hatch(gap);
  }

  #chart(series: Series): void {
    const chart = this.#scene.charts.get(series.id);
    if (!chart) return this.#strip.paint();
    if (isLimitBand(series)) return this.#band(series, chart);
    (series.aggregation === 'or' ? drawFlags : drawSeries)(this.#strip, chart, this.#scene.range, {
      top: this.#scaled(SERIES_MARGIN_PX.top),
      bottom: this.#strip.raster.height - this.#scaled(SERIES_MARGIN_PX.bottom),
      ratio: this.#target.ratio,
      color: pixelOf(this.#palette.series[colorIndex(series.name)]),
    });
  }

  #band({ flags = [] }: Series, plot: Plot): void {
    const { raster } = this.#strip;
    const [top, bottom] = [this.#scaled(SERIES_MARGIN_PX.top), raster.height - this.#scaled(SERIES_MARGIN_PX.bottom)];
    this.#strip.paint();
    for (const { bit, left, right } of this.#inView(flagRuns(plot))) {
      const color = blend(this.#background, pixelOf(this.#palette.series[bit]), OPACITY.span);
      raster.fill(left, top, right, bottom, color);
      this.#label({ text: flags[bit], left, right, middle: (top + bottom) / 2, color: this.#palette.text });
    }
  }

  #gapColor({ reason }: Gap<number>): Pixel {
    return pixelOf(reason === 'dropped' || reason === 'device-lost' ? this.#palette.danger : this.#palette.muted);
  }

  #hatch(gap: Gap<number> & Placed): void {
    const { pixels, width, height } = this.#strip.raster;
    const spacing = this.#scaled(HATCH_SPACING_PX);
    if (gap.right - gap.left < spacing) return;
    const color = blend(this.#background, this.#gapColor(gap), OPACITY.hatch);
    const phase = (this.#top % spacing) + spacing;
    for (let y = 0; y < height; y++) {
      const first = gap.left + spacing - 1 - ((phase + y) % spacing);
      for (let x = first; x < gap.right; x += spacing) pixels[y * width + x] = color;
    }
  }

  #inView<Stretch extends TimeRange>(stretches: Stretch[]): (Stretch & Placed)[] {
    return stretches.flatMap((stretch) => {
      const columns = this.#columns(stretch, NARROWEST_BAND_PX);
      return columns ? { ...stretch, left: columns[0], right: columns[1] } : [];
    });
  }

  #activity(kind: 'idle' | 'queue', activity: Activity | undefined): void {
    this.#strip.paint();
    if (!activity) return;
    if (kind === 'idle') this.#idle(activity);
    else this.#queue(activity);
    const middle = this.#strip.raster.height / 2;
    for (const unknown of this.#inView([{ startNs: -Infinity, endNs: activity.sinceNs ?? -Infinity }]))
      this.#label({ ...unknown, text: 'Too many events: zoom in', middle, color: this.#palette.muted });
  }

  #idle({ idle }: Activity): void {
    const { raster } = this.#strip;
    const [top, bottom] = [SPAN_MARGIN_PX, SPAN_MARGIN_PX + SPAN_LANE_PX - 1].map((y) => this.#scaled(y));
    const color = pixelOf(this.#palette.series[IDLE_COLOR]);
    const pixelNs = lengthOf(this.#scene.range) / raster.width;
    for (const stretch of idle) {
      const columns = this.#columns(stretch, 1);
      if (!columns) continue;
      const [left, right] = columns;
      // The gaps between a busy GPU's kernels are many and tiny, and must not look like idle time.
      const share = stretch.idleNs / Math.max(pixelNs, stretch.endNs - stretch.startNs);
      const isWide = right - left >= this.#scaled(NARROWEST_LABEL_PX);
      raster.fill(left, top, right, bottom, blend(this.#background, color, share * OPACITY.idle));
      if (!isWide) continue;
      raster.fill(left, top, left + this.#scaled(NARROWEST_BAND_PX), bottom, color);
      const text = `${stretch.name === UNNAMED_HOST_CODE ? '' : `${stretch.name} · `}${idleCauses[stretch.cause]}`;
      this.#label({ text, left, right, middle: (top + bottom) / 2, color: this.#palette.text });
    }
  }

  #queue(activity: Activity): void {
    const { raster } = this.#strip;
    const { range } = this.#scene;
    const color = blend(this.#background, pixelOf(this.#palette.series[QUEUE_COLOR]), OPACITY.queue);
    const bottom = raster.height - this.#scaled(1);
    const pixelsEach = (bottom - this.#scaled(SPAN_MARGIN_PX)) / deepestIn(activity, range.start, range.end);
    for (let x = 0; x < raster.width; x++) {
      const depth = depthAt(activity, valueAt(range, (x + 0.5) / raster.width));
      if (depth) raster.fill(x, bottom - Math.ceil(depth * pixelsEach), x + 1, bottom, color);
    }
  }

  #spans(track: string, hiddenPx: number): void {
    const { raster } = this.#strip;
    this.#strip.paint();
    for (const span of this.#scene.spans.get(track) ?? []) {
      const columns = this.#columns(span, isEpisode(span) ? NARROWEST_BAND_PX : 1);
      if (!columns) continue;
      const [left, right] = columns;
      const top = this.#scaled(SPAN_MARGIN_PX + span.depth * SPAN_LANE_PX) - hiddenPx;
      const bottom = top + this.#scaled(SPAN_LANE_PX - 1);
      if (bottom <= 0 || top >= raster.height) continue;
      const isFound = this.#scene.isFound?.(span.name) ?? true;
      const color = pixelOf(spanColor(span, this.#palette));
      raster.fill(left, top, right, bottom, blend(this.#background, color, isFound ? OPACITY.span : OPACITY.notFound));
      if (isFound) raster.fill(left, top, Math.min(right, left + this.#scaled(NARROWEST_BAND_PX)), bottom, color);
      const ink = isFound ? this.#palette.text : this.#palette.muted;
      this.#label({ text: spanLabel(span), left, right, middle: (top + bottom) / 2, color: ink });
    }
  }

  #label(label: Label): void {
    if (label.right - label.left < this.#scaled(NARROWEST_LABEL_PX)) return;
    this.labels.push({ ...label, middle: this.#top + label.middle });
  }

  #columns(stretch: TimeRange, leastPx: number): [number, number] | undefined {
    return columnsCovered(stretch, this.#scene.range, this.#target.width, this.#scaled(leastPx));
  }

  #scaled(cssPixels: number): number {
    return Math.round(cssPixels * this.#target.ratio);
  }
}

/** The start of a text, cut to fit a width. */
export function fitText(context: CanvasRenderingContext2D, text: string, width: number): string {
  const start = text.slice(0, width / 3);
  const needed = context.measureText(start).width;
  if (start === text && needed <= width) return text;
  return `${start.slice(0, Math.max(0, Math.floor((start.length * width) / needed) - 2))}…`;
}

export function drawRows({ context, palette, ratio }: Surface, scene: Scene, rows: Row[], scrollTop: number): void {
  const { width, height } = context.canvas;
  const put: Target['put'] = (raster, top) => raster.paint(context, top);
  const painter = new Painter({ width, height, ratio, palette, put }, scene);
  painter.paint(rows, scrollTop);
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
