// The types of native/level-zero/launch/addon.cc.
import type { KernelFacts } from '../../../../shared/kernels/device.ts';
import { loadAddon } from '../../../system/addons.ts';
import type { DeviceTimer, Timestamps } from '../timestamps.ts';

export interface TileDescription extends DeviceTimer {
  /** Null on an undivided card. */
  tile: number | null;
  deviceId: number;
  /** Packed. 0 if the driver does not say. */
  ipVersion: number;
  clockMhz: number;
  eus: number;
  eusPerSubslice: number;
  threadsPerEu: number;
  maxBufferBytes: number;
  memoryBytes: number;
  localMemoryBytes: number;
  maxGroupSize: number;
  maxGroupSizeX: number;
  maxGroupSizeY: number;
  maxGroupSizeZ: number;
  /** On each side of an image. 0 if the device has none. */
  maxImageSize1d: number;
  maxImageSize2d: number;
  maxImageSize3d: number;
  fp16: boolean;
  fp64: boolean;
  int64Atomics: boolean;
}

export type QueryReport = { name: string; unit: string; value: number | bigint }[];

/** Sizes have three members. Kernels, buffers and images go by number. */
export interface Session {
  describe(): TileDescription;
  /** From SPIR-V or OpenCL C. Gives the build log if the compiler refuses the module. */
  createKernel(
    code: Uint8Array | string,
    flags: string,
    name: string,
  ): ({ id: number } & KernelFacts) | { log: string };
  setValue(kernel: number, index: number, value: Uint8Array): void;
  setBuffer(kernel: number, index: number, buffer: number, offset: number): void;
  setImage(kernel: number, index: number, image: number): void;
  setSampler(kernel: number, index: number, settings: number[]): void;
  setLocal(kernel: number, index: number, bytes: number): void;
  launch(kernel: number, groupCount: number[], groupSize: number[]): Timestamps;
  count(
    kernel: number,
    groupCount: number[],
    groupSize: number[],
    groups: string[],
  ): Timestamps & { reports: QueryReport[] };
  createBuffer(bytes: number): number;
  write(buffer: number, offset: number, from: Uint8Array): void;
  read(buffer: number, offset: number, into: Uint8Array): void;
  copy(from: number, fromOffset: number, to: number, toOffset: number, bytes: number): void;
  createImage(sizes: number[], format: number[], bytes: number): number;
  writeImage(image: number, from: Uint8Array): void;
  readImage(image: number, into: Uint8Array): void;
  release(object: number): void;
  close(): void;
}

/** On the first visible tile of a card. */
export function openSession(uuid: string): Session {
  return new (loadAddon<{ Session: new (uuid: string) => Session }>('launch').Session)(uuid);
}
