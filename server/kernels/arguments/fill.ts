import { createCipheriv, createHash } from 'node:crypto';
import { bufferLoops, placesOf } from './addon.ts';
import type { BufferPlan } from './buffers.ts';
import { contentsOf, readBy, type Contents } from './contents.ts';

const WORDS_PER_BLOCK = 4;
/** Words are made in batches of this many, which stay in the cache and in the allocator's hands. */
const BATCH = 2 ** 14;
const ZEROS = new Uint8Array(4 * BATCH);

/** Words from AES in counter mode: fast, the same on every machine, and it can start anywhere. */
function randomWords(seed: string, first: number): (count: number) => Uint8Array {
  const key = createHash('sha256').update(seed).digest();
  const block = BigInt(`0x${key.toString('hex', 16)}`) + BigInt(Math.floor(first / WORDS_PER_BLOCK));
  const counter = Buffer.from(BigInt.asUintN(128, block).toString(16).padStart(32, '0'), 'hex');
  const stream = createCipheriv('aes-128-ctr', key.subarray(0, 16), counter);
  const next = (count: number): Uint8Array => stream.update(ZEROS.subarray(0, 4 * count));
  next(first % WORDS_PER_BLOCK);
  return next;
}

/** A buffer's first contents. `iota` counts scalars, so that a vector's lanes go on counting. */
export function firstContents({ type, count, fill }: BufferPlan): Contents {
  if (fill.kind === 'data') return contentsOf(fill.bytes);
  const size = count * type.size;
  if (fill.kind === 'constant')
    return readBy(size, (_, into) => Buffer.from(into.buffer, into.byteOffset, into.length).fill(fill.element));

  const places = placesOf(type);
  return readBy(size, (offset, into) => {
    const first = offset / type.size;
    places.forEach((place, lane) => {
      if (fill.kind === 'iota')
        return bufferLoops().iota(into, place, first * places.length + lane, places.length, fill.step);
      const next = randomWords(fill.seed, lane * count + first);
      for (let at = 0; at < into.length; at += BATCH * type.size) {
        const batch = into.subarray(at, at + BATCH * type.size);
        bufferLoops().random(batch, place, next(batch.length / type.size), fill.low, fill.high);
      }
    });
  });
}

export function fillBuffer(plan: BufferPlan): Uint8Array {
  const contents = firstContents(plan);
  return contents.piece(0, contents.size);
}
