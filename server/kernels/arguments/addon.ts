// The types of native/buffers/addon.cc. Each function works on one scalar of every element in some bytes.
import type { Layout } from '../../../shared/kernels/signature.ts';
import { loadAddon } from '../../system/addons.ts';
import { SCALARS, leavesOf, type Leaf } from './scalars.ts';

export interface Place extends Leaf {
  dtype: string;
  /** The size of an element. */
  stride: number;
}

export interface Totals {
  sum: number;
  min: number;
  max: number;
  nans: number;
}

interface BufferLoops {
  /** Element `at` gets `(first + at * advance) * step`. */
  iota(bytes: Uint8Array, place: Place, first: number, advance: number, step: number): void;
  /** Each element takes four bytes of `words`. */
  random(bytes: Uint8Array, place: Place, words: Uint8Array, low: number, high: number): void;
  /** Adds to the totals. */
  total(bytes: Uint8Array, place: Place, totals: Totals): void;
  /** A float is near if it differs by at most `tolerance` of its own size, or of the typical one. */
  compare(
    bytes: Uint8Array,
    place: Place,
    reference: Uint8Array,
    tolerance: number,
    typical: number,
  ): { near: number; far: number; firstFar: number };
}

let loaded: BufferLoops | undefined;

export const bufferLoops = (): BufferLoops => (loaded ??= loadAddon<BufferLoops>('buffers'));

export const placesOf = (type: Layout): Place[] =>
  leavesOf(type).map((leaf) => ({ ...leaf, dtype: SCALARS[leaf.scalar].dtype, stride: type.size }));
