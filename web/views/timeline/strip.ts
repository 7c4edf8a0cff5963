import { mix, weightOf, Raster, type Pixel } from '../../ui/canvas/raster.ts';

/** In a column that has nothing to show. */
export const NOTHING = -1 << 30;
const NO_EDGE = -1;

/** For each column, a band of rows from `tops` to just before `bottoms`, and an area from the band to the baseline. */
export interface Shape {
  tops: Int32Array;
  bottoms: Int32Array;
  baseline: number;
  color: Pixel;
  opacity: { band: number; area: number };
}

/**
 * Fills the raster of one track: a backdrop that is the same in every row, with a shape on it. Each row is the one above with
 * the bits of a few pixels flipped, so the cost follows the width and hardly the height.
 */
export class Strip {
  /** Starts as the backdrop. Pixels are signed here, as `mix` gives them. */
  readonly #row: Int32Array<ArrayBuffer>;
  /** Edges 2x and 2x + 1 are the top and the bottom of column x's band. Those of each row form a linked list. */
  #firstEdges = new Int32Array();
  readonly #nextEdges: Int32Array;
  readonly #edgeFlips: Int32Array;
  readonly #baselineFlips: Int32Array;
  readonly #backdrop: Int32Array;
  #raster = new Raster(0, 0);

  constructor(backdrop: Int32Array) {
    const width = backdrop.length;
    this.#backdrop = backdrop;
    this.#row = new Int32Array(width);
    this.#nextEdges = new Int32Array(2 * width);
    this.#edgeFlips = new Int32Array(2 * width);
    this.#baselineFlips = new Int32Array(width);
  }

  get raster(): Raster {
    return this.#raster;
  }

  /** Turns to a raster that is as wide as the backdrop. */
  begin(raster: Raster): void {
    this.#raster = raster;
    this.#row.set(this.#backdrop);
    if (this.#firstEdges.length <= raster.height) this.#firstEdges = new Int32Array(raster.height + 1);
  }

  /** Lays a colour on some columns of the backdrop. */
  tint(left: number, right: number, color: Pixel, opacity: number): void {
    const row = this.#row;
    const weight = weightOf(opacity);
    for (let x = left; x < right; x++) row[x] = mix(row[x], color | 0, weight);
  }

  /** Replaces every pixel of the raster, once after each `begin`. */
  paint(shape?: Shape): void {
    this.#firstEdges.fill(NO_EDGE);
    if (shape) this.#addEdges(shape);
    const { pixels, width, height } = this.#raster;
    const asPixels = new Uint32Array(this.#row.buffer);
    const baseline = shape ? Math.max(0, shape.baseline) : NOTHING;
    for (let y = 0; y < height; y++) {
      this.#crossEdges(y);
      if (y === baseline) this.#crossBaseline();
      pixels.set(asPixels, y * width);
    }
  }

  #addEdges({ tops, bottoms, baseline, color, opacity }: Shape): void {
    const [row, baselineFlips] = [this.#row, this.#baselineFlips];
    const [firstEdges, nextEdges, edgeFlips] = [this.#firstEdges, this.#nextEdges, this.#edgeFlips];
    const { width, height } = this.#raster;
    let under = 0;
    let toBand = 0;
    let toArea = 0;
    baselineFlips.fill(0);
    for (let x = 0; x < width; x++) {
      const top = tops[x];
      if (top === NOTHING) continue;
      const bottom = bottoms[x];
      if (row[x] !== under) {
        under = row[x];
        toBand = under ^ mix(under, color | 0, weightOf(opacity.band));
        toArea = under ^ mix(under, color | 0, weightOf(opacity.area));
      }
      const areaAbove = top > baseline ? toArea : 0;
      const areaBelow = bottom < baseline ? toArea : 0;
      baselineFlips[x] = areaAbove | areaBelow;

      const from = Math.min(height, Math.max(0, top));
      edgeFlips[2 * x] = toBand ^ areaAbove;
      nextEdges[2 * x] = firstEdges[from];
      firstEdges[from] = 2 * x;
      const to = Math.min(height, Math.max(0, bottom));
      edgeFlips[2 * x + 1] = toBand ^ areaBelow;
      nextEdges[2 * x + 1] = firstEdges[to];
      firstEdges[to] = 2 * x + 1;
    }
  }

  #crossEdges(y: number): void {
    const [row, nextEdges, edgeFlips] = [this.#row, this.#nextEdges, this.#edgeFlips];
    for (let edge = this.#firstEdges[y]; edge !== NO_EDGE; edge = nextEdges[edge]) row[edge >> 1] ^= edgeFlips[edge];
  }

  #crossBaseline(): void {
    const [row, flips] = [this.#row, this.#baselineFlips];
    for (let x = row.length - 1; x >= 0; x--) row[x] ^= flips[x];
  }
}
