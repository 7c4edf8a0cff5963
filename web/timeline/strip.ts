import { mix, weightOf, type Pixel, type Raster } from '../canvas/raster.ts';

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
 * The rows of one track: a backdrop that is the same in every row, with a shape on it. Each row is the one above with
 * the bits of a few pixels flipped, so the cost follows the width and hardly the height.
 */
export class Strip {
  /** Starts as the backdrop. Pixels are signed here, as `mix` gives them. */
  readonly #row: Int32Array<ArrayBuffer>;
  /** Edges 2x and 2x + 1 are the top and the bottom of column x's band. Those of each row form a linked list. */
  readonly #firstEdges: Int32Array;
  readonly #nextEdges: Int32Array;
  readonly #edgeFlips: Int32Array;
  readonly #baselineFlips: Int32Array;
  #top = 0;
  #bottom = 0;

  constructor(readonly raster: Raster) {
    this.#row = new Int32Array(raster.width);
    this.#firstEdges = new Int32Array(raster.height + 1);
    this.#nextEdges = new Int32Array(2 * raster.width);
    this.#edgeFlips = new Int32Array(2 * raster.width);
    this.#baselineFlips = new Int32Array(raster.width);
  }

  /** The rows may lie partly outside the raster. */
  begin(top: number, bottom: number, backdrop: Int32Array): void {
    this.#top = Math.max(0, top);
    this.#bottom = Math.min(this.raster.height, bottom);
    this.#row.set(backdrop);
  }

  /** Lays a colour on some columns of the backdrop. */
  tint(left: number, right: number, color: Pixel, opacity: number): void {
    const row = this.#row;
    const weight = weightOf(opacity);
    for (let x = left; x < right; x++) row[x] = mix(row[x], color | 0, weight);
  }

  /** Replaces its rows of the raster, once after each `begin`. */
  paint(shape?: Shape): void {
    if (this.#top >= this.#bottom) return;
    this.#firstEdges.fill(NO_EDGE, this.#top, this.#bottom + 1);
    if (shape) this.#addEdges(shape);
    const { pixels, width } = this.raster;
    const asPixels = new Uint32Array(this.#row.buffer);
    const baseline = shape ? Math.max(this.#top, shape.baseline) : NOTHING;
    for (let y = this.#top; y < this.#bottom; y++) {
      this.#crossEdges(y);
      if (y === baseline) this.#crossBaseline();
      pixels.set(asPixels, y * width);
    }
  }

  #addEdges({ tops, bottoms, baseline, color, opacity }: Shape): void {
    const [row, baselineFlips] = [this.#row, this.#baselineFlips];
    const [firstEdges, nextEdges, edgeFlips] = [this.#firstEdges, this.#nextEdges, this.#edgeFlips];
    const [firstRow, endRow, width] = [this.#top, this.#bottom, row.length];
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

      const from = Math.min(endRow, Math.max(firstRow, top));
      edgeFlips[2 * x] = toBand ^ areaAbove;
      nextEdges[2 * x] = firstEdges[from];
      firstEdges[from] = 2 * x;
      const to = Math.min(endRow, Math.max(firstRow, bottom));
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
