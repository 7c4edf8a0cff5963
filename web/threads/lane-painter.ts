import { fractionOf, lengthOf } from '../canvas/interval.ts';
import type { Surface } from '../canvas/surface.ts';
import { drawLanes, type LaneScene } from './draw-lanes.ts';

/** More bars than this take too much of a frame to bin while the view moves. */
const BARS_PER_FRAME = 150_000;
const REST_MS = 150;

/** Draws lanes. While a crowded view moves it stretches the last picture, and asks to draw again when it rests. */
export class LanePainter {
  readonly #redraw: () => void;
  readonly #picture = document.createElement('canvas');
  /** What `#picture` shows, if it was slow to draw. */
  #kept?: LaneScene;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(redraw: () => void) {
    this.#redraw = redraw;
  }

  /** `view` is in CSS pixels. */
  paint(surface: Surface, view: Omit<LaneScene, 'palette'>): void {
    const { context, ratio, palette } = surface;
    const scene = { ...view, palette, laneHeight: view.laneHeight * ratio, scrollTop: view.scrollTop * ratio };
    clearTimeout(this.#timer);
    if (this.#kept && onlyRangeDiffers(this.#kept, scene)) return this.#stretch(surface, this.#kept, scene);

    const raster = surface.raster();
    this.#kept = drawLanes(raster, scene) > BARS_PER_FRAME ? scene : undefined;
    raster.paint(context);
    if (!this.#kept) return;
    Object.assign(this.#picture, { width: raster.width, height: raster.height });
    raster.paint(this.#picture.getContext('2d')!);
  }

  #stretch({ context, width, height }: Surface, { range: was }: LaneScene, { range }: LaneScene): void {
    context.imageSmoothingEnabled = false;
    context.drawImage(
      this.#picture,
      fractionOf(range, was.start) * width,
      0,
      (lengthOf(was) / lengthOf(range)) * width,
      height,
    );
    this.#timer = setTimeout(() => {
      this.#kept = undefined;
      this.#redraw();
    }, REST_MS);
  }
}

function onlyRangeDiffers(a: LaneScene, b: LaneScene): boolean {
  return (['mask', 'palette', 'laneHeight', 'scrollTop'] as const).every((key) => a[key] === b[key]);
}
