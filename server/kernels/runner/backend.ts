// What the runner asks of a driver. It calls one method at a time, and its process ends with the job.
import { ZescopeError, messageOf } from '../../../shared/base/errors.ts';
import type { KernelDevice, KernelFacts } from '../../../shared/kernels/device.ts';
import { imageText, type ImageShape, type Sampler } from '../../../shared/kernels/image.ts';
import type { LaunchCounter } from '../../../shared/kernels/result.ts';
import type { LaunchTime } from './timestamps.ts';

export interface DeviceBuffer {
  write(offset: number, from: Uint8Array): void;
  read(offset: number, into: Uint8Array): void;
  /** A part of it, to pass to a kernel. Without this, writes before a buffer's start go unnoticed. */
  view?(offset: number, bytes: number): DeviceBuffer;
  release(): void;
}

export type KernelArgument =
  { value: Uint8Array } | { buffer: DeviceBuffer } | { localBytes: number } | { sampler: Sampler };

export interface Dispatch {
  args: KernelArgument[];
  /** Of the same length, from 1 to 3. Each local size divides its global size. */
  global: number[];
  local: number[];
}

export interface BuiltKernel {
  facts: KernelFacts;
  /** Returns when the kernel has finished. */
  launch(dispatch: Dispatch): LaunchTime;
  /** One launch inside a query of each of these event-based groups, which together make one pass. */
  count?(dispatch: Dispatch, groups: string[]): LaunchTime & { counters: LaunchCounter[] };
  release(): void;
}

export interface BuildRequest {
  /** Preprocessed OpenCL C that includes nothing. */
  text: string;
  /** From the allow-list. */
  options: string[];
  kernel: string;
  /** The user's module, or for Level Zero what ocloc made of the text. Without it, the driver is asked to compile the text. */
  spirv?: Uint8Array;
}

export interface Backend {
  device: KernelDevice;
  /** Throws `BuildFailure` for a bad source. */
  build(request: BuildRequest): BuiltKernel;
  /** The label names it in the report of a fault. */
  createBuffer(bytes: number, label?: string): DeviceBuffer;
  /** It is read and written whole. */
  createImage(image: ImageShape, bytes: number, label: string): DeviceBuffer;
  /** The start of one buffer to a place in another, or in the same, on the device. The ranges must not overlap. */
  copy(from: DeviceBuffer, to: DeviceBuffer, toOffset: number, bytes: number): void;
  close(): void;
}

export class BuildFailure extends Error {
  constructor(readonly log: string) {
    super('The device’s compiler refused the source.');
  }
}

/** `largest` is the device's limit on each size, and 0 if it has no images. */
export function checkedImage<Made>(image: ImageShape, label: string, largest: number[], create: () => Made): Made {
  if (!largest[0]) {
    const fix = 'Run it on a device that has them, such as the CPU with --device cpu.';
    throw new ZescopeError('environment', `${label} is an image, and this device has no images.`, { fix });
  }
  if (image.sizes.some((size, axis) => size > largest[axis])) {
    throw new ZescopeError('input', `The image ${label} is too large: this device allows ${largest.join('x')}.`);
  }
  try {
    return create();
  } catch (error) {
    const message = `This device cannot make the image ${label} as ${imageText(image)} (${messageOf(error)}).`;
    throw new ZescopeError('environment', message, { fix: 'Try another format. Every device has rgba_float.' });
  }
}

/** For drivers too old to say how many registers a kernel has. */
export function registersAskedFor(options: string[]): number | undefined {
  return options.some((option) => /^-(ze-opt-large-register-file|cl-intel-256-GRF-per-thread)$/.test(option))
    ? 256
    : undefined;
}
