import type { BufferPlan } from '../arguments/buffers.ts';
import { fieldError } from '../problem.ts';

/** The room on each side of a buffer that is filled with a pattern, to show writes out of bounds. */
export const GUARD_BYTES = 2 ** 16;

/** `offset` is in bytes from the buffer's start. */
export function outOfBounds({ name, type, count }: BufferPlan, offset: number, verb: string): Error {
  const element = Math.floor(offset / type.size);
  const side = element < 0 ? 'before the start' : 'past the end';
  return fieldError(
    `args.${name}`,
    `Out of bounds: the kernel ${verb} element ${element} of ${name}, ${side} of its ${count} elements.`,
    'Give a larger buffer or a smaller global size, or check the index in the kernel. `zescope mix` finds the line.',
  );
}
