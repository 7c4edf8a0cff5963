import { isLarge, type ThreadOverview } from '../../../shared/threads/overview.ts';
import { fractionOf, lengthOf, type Interval } from '../../ui/canvas/interval.ts';
import type { Palette } from '../../ui/canvas/palette.ts';
import { Raster, type Size } from '../../ui/canvas/raster.ts';
import type { Surface } from '../../ui/canvas/surface.ts';
import { inNextFrame } from '../../core/next-frame.ts';
import { drawLanes, drawPreview, type LaneScene } from './draw-lanes.ts';
import type { LaneLayout } from './lane-layout.ts';

/** Twice this must leave room in a frame, since a key and the animation frame after it may both draw. */
const SLICE_MS = 3;
/** In a gesture a large table's picture is out of date before it is whole, and only fills in what comes into view. */
const MOVING_SLICE_MS = 0.7;
const REST_MS = 80;

/** In CSS pixels. */
type LaneView = Omit<LaneScene, 'palette'>;

/** The cycles and the lanes that a raster covers. */
interface Picture {
  raster: Raster;
  range: Interval;
  lanes: Interval;
  /** A preview has none. */
  scene?: LaneScene;
}

interface Drawing {
  picture: Picture;
  rows: Iterator<void>;
}

const isSameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

/**
 * Draws lanes for a few milliseconds of each frame, so that no number of bars holds the page up. Until a picture is
 * whole, the one before it is stretched to where the view has moved.
 */
export class LanePainter {
  readonly #redraw: () => void;
  #shown?: Picture;
  #next?: Drawing;
  #spare?: Raster;
  /** Only a canvas can be stretched, so a picture is copied to this one when it first has to be. */
  readonly #canvas = document.createElement('canvas');
  #onCanvas?: Picture;
  #previewPalette?: Palette;
  #isWaitingForFrame = false;
  #asked?: LaneScene;
  #movedAtMs = -Infinity;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  paintPreview(surface: Surface, { headline, sketch }: ThreadOverview, view: LaneLayout & { range: Interval }): void {
    if (this.#previewPalette !== surface.palette)
      this.#show({
        raster: drawPreview(sketch, surface.palette),
        range: { start: 0, end: headline.spanCycles ?? 0 },
        lanes: { start: 0, end: headline.laneCount },
      });
    this.#previewPalette = surface.palette;
    this.#stretch(surface, view);
  }

  paint(surface: Surface, view: LaneView): void {
    const { context, ratio, palette } = surface;
    const scene = { ...view, palette, laneHeight: view.laneHeight * ratio, scrollTop: view.scrollTop * ratio };
    const isCurrent = (): boolean => this.#shown !== undefined && shows(this.#shown, scene, context.canvas);
    const isMoving = this.#isMoving(scene);
    if (!isMoving && this.#next && !shows(this.#next.picture, scene, context.canvas)) this.#next = undefined;
    const deadline = performance.now() + (isMoving && isLarge(view.model.table) ? MOVING_SLICE_MS : SLICE_MS);
    while (!this.#isWaitingForFrame && !isCurrent() && performance.now() < deadline) {
      this.#next ??= this.#begin(scene, context.canvas, lanesIn(surface, view));
      if (!this.#next.rows.next().done) continue;
      this.#show(this.#next.picture);
      this.#next = undefined;
    }
    if (isCurrent()) return this.#shown!.raster.paint(context);
    this.#stretch(surface, view);
    this.#askForFrame();
  }

  #isMoving(scene: LaneScene): boolean {
    if (this.#asked && !isSameView(this.#asked, scene)) this.#movedAtMs = performance.now();
    this.#asked = scene;
    return performance.now() - this.#movedAtMs < REST_MS;
  }

  #begin(scene: LaneScene, size: Size, lanes: Interval): Drawing {
    const raster = this.#spare && isSameSize(this.#spare, size) ? this.#spare : new Raster(size.width, size.height);
    return { picture: { raster, range: scene.range, lanes, scene }, rows: drawLanes(raster, scene) };
  }

  #show(picture: Picture): void {
    this.#spare = this.#shown?.raster;
    this.#shown = picture;
  }

  #stretch(surface: Surface, view: LaneLayout & { range: Interval }): void {
    if (!this.#shown) return;
    const { context, width, height } = surface;
    const { raster, range, lanes } = this.#shown;
    if (this.#onCanvas !== this.#shown) {
      if (!isSameSize(this.#canvas, raster))
        Object.assign(this.#canvas, { width: raster.width, height: raster.height });
      raster.paint(this.#canvas.getContext('2d')!);
      this.#onCanvas = this.#shown;
    }
    const inView = lanesIn(surface, view);
    context.imageSmoothingEnabled = false;
    context.drawImage(
      this.#canvas,
      fractionOf(view.range, range.start) * width,
      fractionOf(inView, lanes.start) * height,
      (lengthOf(range) / lengthOf(view.range)) * width,
      (lengthOf(lanes) / lengthOf(inView)) * height,
    );
  }

  #askForFrame(): void {
    if (this.#isWaitingForFrame) return;
    this.#isWaitingForFrame = true;
    inNextFrame(() => {
      this.#isWaitingForFrame = false;
      this.#redraw();
    });
  }
}

function lanesIn({ height }: Surface, { laneHeight, scrollTop }: LaneLayout): Interval {
  return { start: scrollTop / laneHeight, end: (scrollTop + height) / laneHeight };
}

function isSameView(a: LaneScene, b: LaneScene): boolean {
  return (
    a.range.start === b.range.start &&
    a.range.end === b.range.end &&
    a.laneHeight === b.laneHeight &&
    a.scrollTop === b.scrollTop
  );
}

function shows({ raster, scene: drawn }: Picture, scene: LaneScene, size: Size): boolean {
  return (
    isSameSize(raster, size) &&
    drawn?.palette === scene.palette &&
    drawn.mask === scene.mask &&
    isSameView(drawn, scene)
  );
}
