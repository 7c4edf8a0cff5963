import type { BufferSummary } from '../../../shared/kernels/result.ts';
import type { Layout, ScalarName } from '../../../shared/kernels/signature.ts';
import { median } from '../../../shared/base/numbers.ts';
import { plural } from '../../../shared/base/units.ts';
import { bufferLoops, placesOf, type Place } from '../arguments/addon.ts';
import { piecesOf, type Contents } from '../arguments/contents.ts';
import { SCALARS, typeName, viewOf } from '../arguments/scalars.ts';

/** What a different order of operations may change, relative to a value or to the buffer's typical one. */
const TOLERANCE: Partial<Record<ScalarName, number>> = { half: 1e-2, float: 1e-4, double: 1e-10 };
const SAMPLES = 1000;

export interface Difference {
  buffer: string;
  /** Whether every value is within rounding. */
  close: boolean;
  description: string;
}

export function summarize(contents: Contents, type: Layout): Omit<BufferSummary, 'changed'> {
  const places = placesOf(type);
  const totals = { sum: 0, min: Infinity, max: -Infinity, nans: 0 };
  for (const [offset, length] of piecesOf(contents.size, type.size)) {
    const piece = contents.piece(offset, length);
    for (const place of places) bufferLoops().total(piece, place, totals);
  }
  const extremes = totals.min <= totals.max ? {} : { min: null, max: null };
  return { type: typeName(type), count: contents.size / type.size, bytes: contents.size, ...totals, ...extremes };
}

const valueIn = (bytes: Uint8Array, { scalar, stride, offset }: Place, element: number): number | bigint =>
  SCALARS[scalar].get(viewOf(bytes), element * stride + offset);

/** The median size of some values in each place. A sum that cancels to near zero keeps the error of terms of this size. */
function typicalMagnitudes(contents: Contents, type: Layout, places: Place[]): number[] {
  if (!places.some(({ scalar }) => TOLERANCE[scalar])) return places.map(() => 0);
  const step = type.size * Math.ceil(contents.size / type.size / SAMPLES);
  const sizes = places.map((): number[] => []);
  for (let offset = 0; offset < contents.size; offset += step) {
    const element = contents.piece(offset, type.size);
    places.forEach((place, at) => sizes[at].push(Math.abs(Number(valueIn(element, place, 0)))));
  }
  return sizes.map((some) => median(some.filter(Number.isFinite)) || 0);
}

/** Compares values and not bytes, so that a struct's padding does not count. Undefined if they are the same. */
export function difference(
  buffer: string,
  type: Layout,
  actual: Contents,
  reference: Contents,
): Difference | undefined {
  if (actual === reference) return undefined;
  if (actual.size !== reference.size)
    return { buffer, close: false, description: `${buffer} has ${actual.size} bytes against ${reference.size}` };
  const places = placesOf(type);
  let typical: number[] | undefined;
  let [near, far, example] = [0, 0, ''];
  for (const [offset, length] of piecesOf(actual.size, type.size)) {
    const found = actual.piece(offset, length);
    let wanted = reference.piece(offset, length);
    if (Buffer.compare(found, wanted) === 0) continue;
    if (!typical) [typical, wanted] = [typicalMagnitudes(reference, type, places), reference.piece(offset, length)];
    for (const [at, place] of places.entries()) {
      const counts = bufferLoops().compare(found, place, wanted, TOLERANCE[place.scalar] ?? 0, typical[at]);
      if (far === 0 && counts.far > 0) {
        const values = [found, wanted].map((bytes) => valueIn(bytes, place, counts.firstFar));
        example = `[${offset / type.size + counts.firstFar}]${place.path && `.${place.path}`} is ${values.join(' against ')}`;
      }
      near += counts.near;
      far += counts.far;
    }
  }
  if (far > 0)
    return {
      buffer,
      close: false,
      description: `${buffer}${example}${far > 1 ? `, and ${plural(far - 1, 'more value differs', 'more values differ')}` : ''}`,
    };
  return near > 0
    ? { buffer, close: true, description: `${buffer} differs by rounding in ${plural(near, 'value')}` }
    : undefined;
}
