import os from 'node:os';
import path from 'node:path';
import { loadAddon } from '../../../system/addons.ts';

export type RawArgument = Uint8Array | { buffer: number } | { localBytes: number } | { sampler: number[] };

/** Buffers and kernels are numbers. */
export interface Queue {
  createBuffer(bytes: number, label: string): number;
  createView(buffer: number, offset: number, bytes: number): number;
  /** It goes by a buffer's number, and is read and written whole. */
  createImage(sizes: number[], order: number, type: number, bytes: number): number;
  write(buffer: number, offset: number, from: Uint8Array): void;
  read(buffer: number, offset: number, into: Uint8Array): void;
  copy(from: number, to: number, toOffset: number, bytes: number): void;
  /** From OpenCL C or SPIR-V. There is no kernel if the compiler refused the source. */
  build(source: string | Uint8Array, options: string, kernel: string): { kernel?: number; log: string };
  kernelInfo(kernel: number, property: number): Buffer;
  /** Returns nanoseconds. */
  launch(kernel: number, args: RawArgument[], global: number[], local: number[]): number;
  release(object: number): void;
}

interface OpenClAddon {
  deviceCount(): number;
  deviceProperty(device: number, property: number): Buffer;
  cpuCounterRate(): number | undefined;
  Queue: new (device: number) => Queue;
}

/**
 * A kernel from NVIDIA's cache comes without the assembler's report of its registers, but with no cache the driver takes
 * a second longer to make a context. So a runner has a cache of its own, which is emptied before each build.
 */
export const NVIDIA_CACHE = path.join(os.tmpdir(), `nvidia-cache-${process.pid}`);

export function openCl(): OpenClAddon {
  // Not once the driver's threads run, which may be reading the environment.
  if (process.env.CUDA_CACHE_PATH !== NVIDIA_CACHE) process.env.CUDA_CACHE_PATH = NVIDIA_CACHE;
  return loadAddon('opencl');
}

/** A property of 4 or 8 bytes. One that the driver lacks is empty. */
export function numberIn(bytes: Buffer): number | undefined {
  if (bytes.length === 0) return undefined;
  return bytes.length >= 8 ? Number(bytes.readBigUInt64LE()) : bytes.readUInt32LE();
}
