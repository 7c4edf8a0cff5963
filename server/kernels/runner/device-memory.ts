// Work on large buffers that is left to the device, so that their bytes do not cross to the host.
import { sum } from '../../../shared/base/numbers.ts';
import { piecesOf, type Contents } from '../arguments/contents.ts';
import type { Backend, BuiltKernel, DeviceBuffer } from './backend.ts';
import { OWN_KERNEL_FROM_BYTES, digestOnDevice, digestOnHost, repeatOnAllCores } from './own-kernel.ts';

/** Copies may fill the device this far, which leaves room for a second launch beside the first. */
const ROOM_FOR_COPIES = 0.5;

export class DeviceMemory {
  ownKernel?: BuiltKernel;
  readonly #sizes = new Map<DeviceBuffer, number>();

  constructor(readonly backend: Backend) {}

  get isHosts(): boolean {
    return this.backend.device.dialect === 'cpu';
  }

  allocate(bytes: number, label?: string): DeviceBuffer {
    const buffer = this.backend.createBuffer(bytes, label);
    this.#sizes.set(buffer, bytes);
    return buffer;
  }

  release(buffer: DeviceBuffer): void {
    this.#sizes.delete(buffer);
    buffer.release();
  }

  copyIfRoom(buffer: DeviceBuffer, bytes: number): DeviceBuffer | undefined {
    if (sum([...this.#sizes.values(), bytes]) > ROOM_FOR_COPIES * this.backend.device.memoryBytes) return undefined;
    let copy: DeviceBuffer | undefined;
    try {
      copy = this.allocate(bytes);
      this.backend.copy(buffer, copy, 0, bytes);
      return copy;
    } catch {
      // Other programs may hold some of the device's memory, and no driver says how much.
      if (copy) this.release(copy);
      return undefined;
    }
  }

  /** Writes the start, and has the device copy it. */
  repeat(buffer: DeviceBuffer, bytes: number, element: Uint8Array): void {
    const [[, piece]] = piecesOf(bytes, element.length);
    const kernel = this.isHosts && bytes >= OWN_KERNEL_FROM_BYTES && this.ownKernel;
    let first = kernel ? repeatOnAllCores(kernel, buffer, bytes, element) : 0;
    if (first === 0) buffer.write(0, Buffer.alloc((first = piece), element));
    // A CPU is quicker at copying the same piece each time, which stays in its cache.
    for (let done = first; done < bytes;) {
      const next = Math.min(this.isHosts ? first : done, bytes - done);
      this.backend.copy(buffer, buffer, done, next);
      done += next;
    }
  }

  /** `contents` are the buffer's own. */
  digest(buffer: DeviceBuffer, contents: Contents): string {
    return this.ownKernel && contents.size >= OWN_KERNEL_FROM_BYTES
      ? digestOnDevice(this.backend, this.ownKernel, buffer, contents)
      : digestOnHost(contents);
  }
}
