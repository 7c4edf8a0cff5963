import type { BufferSummary } from '../../../shared/kernels/result.ts';
import type { Layout, ScalarName } from '../../../shared/kernels/signature.ts';
import { median } from '../../../shared/base/numbers.ts';
import { plural } from '../../../shared/base/units.ts';
import { SCALARS, leavesOf, typeName, viewOf, type Leaf } from '../arguments/scalars.ts';

/** What a different order of operations may change, relative to a value or to the buffer's typical one. */
const TOLERANCE: Partial<Record<ScalarName, number>> = { half: 1e-2, float: 1e-4, double: 1e-10 };
const SAMPLES = 1000;

export interface Difference {
  buffer: string;
  /** Whether every value is within rounding. */
  close: boolean;
  description: string;
}

export function summarize(bytes: Uint8Array, type: Layout): Omit<BufferSummary, 'changed'> {
  const view = viewOf(bytes);
  let [sum, min, max, nans] = [0, Infinity, -Infinity, 0];
  for (const { offset, scalar } of leavesOf(type)) {
    const { get } = SCALARS[scalar];
    for (let at = offset; at < bytes.length; at += type.size) {
      const value = Number(get(view, at));
      sum += value;
      if (value < min) min = value;
      if (value > max) max = value;
      if (Number.isNaN(value)) nans++;
    }
  }
  const extremes = min <= max ? { min, max } : { min: null, max: null };
  return { type: typeName(type), count: bytes.length / type.size, bytes: bytes.length, sum, ...extremes, nans };
}

/** The median size of some of the values. A sum that cancels to near zero keeps the error of terms of this size. */
function typicalMagnitude(view: DataView, stride: number, { offset, scalar }: Leaf): number {
  const step = stride * Math.ceil(view.byteLength / stride / SAMPLES);
  const sizes: number[] = [];
  for (let at = offset; at < view.byteLength; at += step) sizes.push(Math.abs(Number(SCALARS[scalar].get(view, at))));
  return median(sizes.filter(Number.isFinite)) || 0;
}

/** Compares values and not bytes, so that a struct's padding does not count. Undefined if they are the same. */
export function difference(
  buffer: string,
  type: Layout,
  actual: Uint8Array,
  reference: Uint8Array,
): Difference | undefined {
  if (Buffer.compare(actual, reference) === 0) return undefined;
  if (actual.length !== reference.length) {
    return { buffer, close: false, description: `${buffer} has ${actual.length} bytes against ${reference.length}` };
  }
  const [actualView, referenceView] = [viewOf(actual), viewOf(reference)];
  let [near, far, example] = [0, 0, ''];
  for (const leaf of leavesOf(type)) {
    const { get } = SCALARS[leaf.scalar];
    const tolerance = TOLERANCE[leaf.scalar];
    const typical = tolerance ? typicalMagnitude(referenceView, type.size, leaf) : 0;
    for (let at = leaf.offset; at < actual.length; at += type.size) {
      const value = get(actualView, at);
      const wanted = get(referenceView, at);
      if (value === wanted || Object.is(value, wanted)) continue;
      const scale = Math.max(typical, Math.abs(Number(wanted)));
      if (tolerance && Math.abs(Number(value) - Number(wanted)) / scale <= tolerance) near++;
      else if (far++ === 0)
        example = `[${Math.floor(at / type.size)}]${leaf.path && `.${leaf.path}`} is ${value} against ${wanted}`;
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
