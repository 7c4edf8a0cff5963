import { mix, weightOf, type Pixel, type Raster } from '../canvas/raster.ts';

/** A column has an area and a band, and each begins and ends. */
const EDGES_PER_COLUMN = 4;
const NONE = -1;

/**
 * The rows of one track: a backdrop that is the same in every row, and upright runs of colour on it. Each row is the one
 * above with a few pixels flipped, so the cost follows the runs' number and not their height.
 */
export class Strip {
  /** One row of it. Pixels are signed here, as `mix` gives them. */
  readonly backdrop: Int32Array;
  /** Edges are in a linked list for each row of the raster. Each flips some bits of its column from there down. */
  readonly #firstEdges: Int32Array;
  readonly #nextEdges: Int32Array;
  readonly #edgeColumns: Int32Array;
  readonly #edgeFlips: Int32Array;
  #edges = 0;
  #top = 0;
  #bottom = 0;

  constructor(readonly raster: Raster) {
    this.backdrop = new Int32Array(raster.width);
    this.#firstEdges = new Int32Array(raster.height + 1);
    [this.#nextEdges, this.#edgeColumns, this.#edgeFlips] = [0, 1, 2].map(
      () => new Int32Array(EDGES_PER_COLUMN * raster.width),
    );
  }

  /** The rows may lie partly outside the raster. */
  begin(top: number, bottom: number, backdrop: Int32Array): void {
    this.#top = Math.max(0, top);
    this.#bottom = Math.min(this.raster.height, bottom);
    this.#edges = 0;
    this.#firstEdges.fill(NONE, this.#top, this.#bottom + 1);
    this.backdrop.set(backdrop);
  }

  /** Lays a colour on some columns of the backdrop. It comes before any run. */
  tint(left: number, right: number, color: Pixel, opacity: number): void {
    const { backdrop } = this;
    const weight = weightOf(opacity);
    for (let x = left; x < right; x++) backdrop[x] = mix(backdrop[x], color | 0, weight);
  }

  /** Lays a colour on each column from `tops` to just before `bottoms`. Runs must not overlap. */
  addRuns(tops: Int32Array, bottoms: Int32Array, color: Pixel, opacity: number): void {
    const { backdrop } = this;
    const [firstEdges, nextEdges, columns, flips] = [
      this.#firstEdges,
      this.#nextEdges,
      this.#edgeColumns,
      this.#edgeFlips,
    ];
    const [top, bottom, weight] = [this.#top, this.#bottom, weightOf(opacity)];
    let edge = this.#edges;
    let under = 0;
    let flip = 0;
    for (let x = 0; x < backdrop.length; x++) {
      const from = Math.max(top, tops[x]);
      const to = Math.min(bottom, bottoms[x]);
      if (from >= to) continue;
      if (backdrop[x] !== under) flip = (under = backdrop[x]) ^ mix(under, color | 0, weight);
      columns[edge] = columns[edge + 1] = x;
      flips[edge] = flips[edge + 1] = flip;
      nextEdges[edge] = firstEdges[from];
      firstEdges[from] = edge++;
      nextEdges[edge] = firstEdges[to];
      firstEdges[to] = edge++;
    }
    this.#edges = edge;
  }

  /** Replaces its rows of the raster. */
  paint(): void {
    const { pixels, width } = this.raster;
    const row = this.backdrop;
    const [nextEdges, columns, flips] = [this.#nextEdges, this.#edgeColumns, this.#edgeFlips];
    const asPixels = new Uint32Array(row.buffer);
    for (let y = this.#top; y < this.#bottom; y++) {
      for (let edge = this.#firstEdges[y]; edge !== NONE; edge = nextEdges[edge]) row[columns[edge]] ^= flips[edge];
      pixels.set(asPixels, y * width);
    }
  }
}
