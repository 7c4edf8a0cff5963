import { createCipheriv, createHash } from 'node:crypto';
import type { BufferPlan } from './buffers.ts';
import { SCALARS, leavesOf, viewOf, type Scalar } from './scalars.ts';

const RANDOM_BLOCK = new Uint8Array(2 ** 16);
/** Significant bits, so that rounding a random fraction to the type does not give 1. */
const PRECISION: Record<string, number> = { f2: 11, f4: 24 };

/** Fractions in [0, 1) from AES in counter mode: fast, and the same on every machine. */
function randomFractions(seed: string): () => number {
  const key = createHash('sha256').update(seed).digest();
  const stream = createCipheriv('aes-128-ctr', key.subarray(0, 16), key.subarray(16));
  let block = viewOf(RANDOM_BLOCK);
  let at = RANDOM_BLOCK.length;
  return () => {
    if (at === RANDOM_BLOCK.length) [block, at] = [viewOf(stream.update(RANDOM_BLOCK)), 0];
    at += 4;
    return block.getUint32(at - 4, true) / 2 ** 32;
  };
}

function randomValues(low: number, high: number, next: () => number, { range, dtype }: Scalar): () => number {
  if (range) return () => low + Math.floor(next() * (high - low));
  const steps = 2 ** (PRECISION[dtype] ?? 32);
  return () => low + (Math.floor(next() * steps) / steps) * (high - low);
}

/** A buffer's first contents. `iota` counts scalars, so that a vector's lanes go on counting. */
export function fillBuffer({ type, count, fill }: BufferPlan): Uint8Array {
  if (fill.kind === 'data') return fill.bytes;
  if (fill.kind === 'constant') return Buffer.alloc(count * type.size, fill.element.some(Boolean) ? fill.element : 0);

  const bytes = new Uint8Array(count * type.size);
  const view = viewOf(bytes);
  const leaves = leavesOf(type);
  const fractions = randomFractions(fill.kind === 'random' ? fill.seed : '');
  leaves.forEach(({ offset, scalar }, lane) => {
    const { set } = SCALARS[scalar];
    if (fill.kind === 'iota') {
      for (let at = 0; at < count; at++) set(view, at * type.size + offset, (at * leaves.length + lane) * fill.step);
    } else {
      const next = randomValues(fill.low, fill.high, fractions, SCALARS[scalar]);
      for (let at = 0; at < count; at++) set(view, at * type.size + offset, next());
    }
  });
  return bytes;
}
