// Tells whether a buffer holds the same bytes as before, without a copy to compare it with.
import { createHash } from 'node:crypto';
import type { Dialect } from '../../../shared/kernels/device.ts';
import { piecesOf, type Contents } from '../arguments/contents.ts';
import type { Backend, BuiltKernel, DeviceBuffer } from './backend.ts';

/** Reading back less than this takes less time than building the kernel. */
export const DIGEST_FROM_BYTES = 2 ** 25;

const [ITEMS, STEPS, VECTOR_BYTES] = [64, 256, 64];
const GROUP_BYTES = ITEMS * STEPS * VECTOR_BYTES;

/**
 * Each work-item boils 16 KiB down to 64 bytes. Every step can be undone, so one changed word always shows. On a CPU
 * an item reads straight on, and on a GPU neighbouring items read neighbouring bytes.
 */
export function digestKernel(dialect: Dialect): { name: string; text: string } {
  const [perItem, perStep] = dialect === 'cpu' ? [STEPS, 1] : [1, ITEMS];
  const text = `__kernel void zescope_digest(__global const uint16* bytes, __global uint16* digests) {
  bytes += get_group_id(0) * ${ITEMS * STEPS} + get_local_id(0) * ${perItem};
  uint16 digest = 1;
  for (int step = 0; step < ${STEPS}; step++) {
    digest = (digest ^ bytes[step * ${perStep}]) * 0x9e3779b1u;
    digest = (digest ^ (digest >> 15)) * 0x85ebca6bu;
    digest ^= digest >> 13;
  }
  digests[get_global_id(0)] = digest;
}
`;
  return { name: 'zescope_digest', text };
}

export function digestOnHost(contents: Contents): string {
  const hash = createHash('sha1');
  for (const [offset, length] of piecesOf(contents.size)) hash.update(contents.piece(offset, length));
  return hash.digest('hex');
}

/** `contents` are the buffer's own. */
export function digestOnDevice(
  backend: Backend,
  kernel: BuiltKernel,
  buffer: DeviceBuffer,
  contents: Contents,
): string {
  const groups = Math.floor(contents.size / GROUP_BYTES);
  const digests = new Uint8Array(groups * ITEMS * VECTOR_BYTES);
  const out = backend.createBuffer(digests.length);
  try {
    kernel.launch({ args: [{ buffer }, { buffer: out }], global: [groups * ITEMS], local: [ITEMS] });
    out.read(0, digests);
  } finally {
    out.release();
  }
  const hash = createHash('sha1').update(digests);
  const rest = contents.size % GROUP_BYTES;
  if (rest > 0) hash.update(contents.piece(contents.size - rest, rest));
  return hash.digest('hex');
}
