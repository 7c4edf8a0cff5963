// zescope's own kernel, which tells whether a large buffer holds the same bytes as before, and on a CPU fills one.
import { createHash } from 'node:crypto';
import { roundUp } from '../../../shared/base/numbers.ts';
import type { Dialect } from '../../../shared/kernels/device.ts';
import { piecesOf, type Contents } from '../arguments/contents.ts';
import type { Backend, BuiltKernel, DeviceBuffer } from './backend.ts';

/** Reading back less than this takes less time than building the kernel. */
export const OWN_KERNEL_FROM_BYTES = 2 ** 25;

const [ITEMS, VECTOR_BYTES] = [64, 64];
/** What a work-group's items read or write in one step. */
const STEP_BYTES = ITEMS * VECTOR_BYTES;
const STEPS = { digest: 256, leastToRepeat: 16 };

/**
 * Each work-item boils 16 KiB down to 64 bytes. Every step can be undone, so one changed word always shows. On a CPU an
 * item goes straight on, and on a GPU neighbouring items take neighbouring bytes.
 *
 * A CPU's runtime copies on one core, so there the kernel has a second job, which spares a second build. Given `period`,
 * each work-group copies that many steps from the buffer's start, past the caches so as not to read what it overwrites.
 */
export function ownKernel(dialect: Dialect): { name: string; text: string } {
  const isCpu = dialect === 'cpu';
  const at = isCpu ? 'get_local_id(0) * steps + step' : `get_local_id(0) + step * ${ITEMS}`;
  const repeat = `if (period) {
    for (int step = 0; step < steps; step++) __builtin_nontemporal_store(bytes[${at}], own + ${at});
    return;
  }`;
  const text = `__kernel void zescope_buffer(__global uint16* bytes, __global uint16* digests, int period) {
  const int steps = period ? period : ${STEPS.digest};
  __global uint16* own = bytes + (get_group_id(0) + (period > 0)) * ${ITEMS} * steps;
  ${isCpu ? repeat : ''}
  uint16 digest = 1;
  for (int step = 0; step < steps; step++) {
    digest = (digest ^ own[${at}]) * 0x9e3779b1u;
    digest = (digest ^ (digest >> 15)) * 0x85ebca6bu;
    digest ^= digest >> 13;
  }
  digests[get_global_id(0)] = digest;
}
`;
  return { name: 'zescope_buffer', text };
}

function launch(kernel: BuiltKernel, groups: number, buffer: DeviceBuffer, digests: DeviceBuffer, period = 0): void {
  const args = [{ buffer }, { buffer: digests }, { value: new Uint8Array(Int32Array.of(period).buffer) }];
  kernel.launch({ args, global: [groups * ITEMS], local: [ITEMS] });
}

/** On a CPU, fills as many whole periods as fit in `bytes`, and gives their size: 0 if the element is too large for that. */
export function repeatOnAllCores(
  kernel: BuiltKernel,
  buffer: DeviceBuffer,
  bytes: number,
  element: Uint8Array,
): number {
  const period = roundUp(STEPS.leastToRepeat, element.length);
  const periods = Math.floor(bytes / (period * STEP_BYTES));
  if (periods < 2) return 0;
  buffer.write(0, Buffer.alloc(period * STEP_BYTES, element));
  launch(kernel, periods - 1, buffer, buffer, period);
  return periods * period * STEP_BYTES;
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
  const groupBytes = STEPS.digest * STEP_BYTES;
  const groups = Math.floor(contents.size / groupBytes);
  const digests = new Uint8Array(groups * STEP_BYTES);
  const out = backend.createBuffer(digests.length);
  try {
    launch(kernel, groups, buffer, out);
    out.read(0, digests);
  } finally {
    out.release();
  }
  const hash = createHash('sha1').update(digests);
  const rest = contents.size % groupBytes;
  if (rest > 0) hash.update(contents.piece(contents.size - rest, rest));
  return hash.digest('hex');
}
