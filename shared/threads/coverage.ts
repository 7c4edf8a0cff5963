// Bins the bars of some lanes into one row of pixels.
import { firstWhere } from '../base/numbers.ts';
import type { ThreadModel } from './model.ts';
import { SLOW_SHADE } from './shade.ts';

/** In cycles. */
interface Range {
  start: number;
  end: number;
}

/** For each pixel, the mean shade of its bars, and how much of it they hide, from 0 to `OPAQUE`. */
export interface Ink {
  shades: Uint8Array;
  opacities: Uint8Array;
}

const OPAQUE = 255;

/** Each layer hides those before it, so that no zoom averages a selected or a slow thread away. */
export const LAYERS = { rest: 0, selected: 1, slow: 2 } as const;

/** A bar or a lane this large is set apart from the next by a pixel. */
export const ROOM_FOR_GAP_PX = 5;
/** So that one thread among hundreds of idle lanes can still be seen. */
const MIN_OPACITY = 0.3;
const EMPTY = 1e-7;

export const inkFor = (pixels: number): Ink => ({ shades: new Uint8Array(pixels), opacities: new Uint8Array(pixels) });

/** The bars of a lane that overlap a range, as positions in the model's `bars`, without the second. */
export function barsIn({ lanes, bars }: ThreadModel, lane: number, range: Range): [from: number, to: number] {
  const last = lanes.bounds[lane + 1];
  const from = firstWhere(lanes.bounds[lane], last, (k) => bars.end[k] > range.start);
  return [from, firstWhere(from, last, (k) => bars.start[k] >= range.end)];
}

/**
 * How much of each pixel in a row is covered by bars, and their total shade. It holds differences from one pixel to
 * the next, so that a bar of any length costs the same, and one shorter than a pixel counts for its share.
 */
export class Coverage {
  readonly #model: ThreadModel;
  readonly #range: Range;
  readonly #width: number;
  readonly #mask?: Uint8Array;
  /** A cover and a shade for each pixel of each layer. */
  readonly #steps: Float64Array;
  readonly #stride: number;
  /** A bit for each layer that holds a bar. */
  #used = 0;

  constructor(model: ThreadModel, range: Range, width: number, mask?: Uint8Array) {
    this.#model = model;
    this.#range = range;
    this.#width = width;
    this.#mask = mask;
    this.#stride = 2 * (width + 2);
    this.#steps = new Float64Array(Object.keys(LAYERS).length * this.#stride);
  }

  /** Takes bars that overlap the range, as `barsIn` gives them. */
  add(from: number, to: number): void {
    const { start, end, shade } = this.#model.bars;
    const { items } = this.#model.lanes;
    const mask = this.#mask;
    const steps = this.#steps;
    const width = this.#width;
    const origin = this.#range.start;
    const scale = width / (this.#range.end - origin);
    const usual = mask ? LAYERS.selected : LAYERS.rest;
    for (let k = from; k < to; k++) {
      const layer = mask && mask[items[k]] === 0 ? LAYERS.rest : shade[k] >= SLOW_SHADE ? LAYERS.slow : usual;
      let left = (start[k] - origin) * scale;
      let right = (end[k] - origin) * scale;
      if (left < 0) left = 0;
      if (right - left >= ROOM_FOR_GAP_PX) right -= 1;
      else if (layer !== LAYERS.rest && right < left + 1) right = left + 1;
      if (right > width) right = width;
      this.#used |= 1 << layer;
      addStep(steps, layer * this.#stride, left, 1, shade[k]);
      addStep(steps, layer * this.#stride, right, -1, shade[k]);
    }
  }

  /** Moves a layer of `lanes` lanes into `ink`. False if it was empty, and then `ink` is left as it is. */
  drain(layer: number, lanes: number, { shades, opacities }: Ink): boolean {
    if (!(this.#used & (1 << layer))) return false;
    this.#used ^= 1 << layer;
    const steps = this.#steps.subarray(layer * this.#stride, (layer + 1) * this.#stride);
    const least = layer === LAYERS.rest ? MIN_OPACITY * OPAQUE : 0;
    const perBar = (OPAQUE - least) / (layer === LAYERS.rest ? lanes : 1);
    for (let x = 0, cover = 0, shade = 0; x < shades.length; x++) {
      cover += steps[2 * x];
      shade += steps[2 * x + 1];
      const opacity = cover < EMPTY ? 0 : least + perBar * cover + 0.5;
      opacities[x] = opacity < OPAQUE ? opacity : OPAQUE;
      if (cover >= EMPTY) shades[x] = shade / cover + 0.5;
    }
    steps.fill(0);
    return true;
  }
}

function addStep(steps: Float64Array, first: number, x: number, sign: number, shade: number): void {
  const at = first + 2 * (x | 0);
  const next = sign * (x - (x | 0));
  steps[at] += sign - next;
  steps[at + 1] += (sign - next) * shade;
  steps[at + 2] += next;
  steps[at + 3] += next * shade;
}
