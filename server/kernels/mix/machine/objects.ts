import { formatBytes } from '../../../../shared/base/units.ts';
import { roundUp } from '../../../../shared/base/numbers.ts';
import type { LazyBuffer } from '../lazy-buffer.ts';
import { Refusal } from '../refusal.ts';

/** native/mix/access.h says how an address is made. */
export const OBJECT_SPACING = 2n ** 40n;
/** Lanes that give this address sit the access out, and read zero. */
export const NOWHERE = 2n ** 64n - 1n;
const MAX_VARIABLE_BYTES = 2 ** 30;

/** A buffer or a variable. */
export interface MemoryObject {
  name: string;
  /** A literal is the compiler's own, such as the first values of a private array. */
  space: 'global' | 'local' | 'private' | 'literal';
  size: number;
  bytes: Uint8Array;
  /** Set if its bytes are filled as they are used. */
  lazy?: LazyBuffer;
  /** From one work-item's copy of a private variable to the next. */
  itemStride: number;
  /** Whether work-items can race for it. */
  writable: boolean;
  /** Of a private variable: its place among a work-item's, and the block in which its life begins. */
  frame?: { offset: number; block: number };
}

const NO_BYTES = new Uint8Array(1);

export const objectNumberOf = (address: bigint): number => Number(address / OBJECT_SPACING);

export class Objects {
  readonly all: MemoryObject[] = [];
  /** By name. They outlast a kernel. */
  readonly programVariables: Map<string, Uint8Array>;
  #variableBytes = 0;
  #frameTop = 0;
  #frameBytes = 0;

  constructor(programVariables: Map<string, Uint8Array>) {
    this.programVariables = programVariables;
    this.share('a null or stray pointer', 'global', new Uint8Array(0), false);
  }

  #add(object: MemoryObject): bigint {
    return BigInt(this.all.push(object) - 1) * OBJECT_SPACING + OBJECT_SPACING / 2n;
  }

  /** Returns its address. */
  share(name: string, space: MemoryObject['space'], contents: Uint8Array | LazyBuffer, writable: boolean): bigint {
    const [bytes, lazy] = 'filled' in contents ? [contents.bytes, contents] : [contents];
    return this.#add({ name, space, size: bytes.length, bytes, lazy, itemStride: 0, writable });
  }

  /** Zeroed, for a variable. */
  allocate(size: number): Uint8Array {
    if ((this.#variableBytes += size) <= MAX_VARIABLE_BYTES) return new Uint8Array(size);
    throw new Refusal(`the variables of one work-group pass the limit of ${formatBytes(MAX_VARIABLE_BYTES)}`);
  }

  addPrivate(size: number, block: number): bigint {
    const frame = { offset: this.#frameTop, block };
    this.#frameTop += roundUp(size, 8);
    this.#frameBytes = Math.max(this.#frameBytes, this.#frameTop);
    const name = 'a private variable';
    return this.#add({ name, space: 'private', size, bytes: NO_BYTES, itemStride: 0, writable: false, frame });
  }

  /** The private variables that are added during a call give up their room after it. */
  during<Result>(call: () => Result): Result {
    const top = this.#frameTop;
    const result = call();
    this.#frameTop = top;
    return result;
  }

  /** Gives the private variables their memory, once all are known. */
  forGroupOf(items: number): MemoryObject[] {
    const frames = this.allocate(this.#frameBytes * items + 1);
    return this.all.map((object) =>
      object.frame ? { ...object, bytes: frames.subarray(object.frame.offset), itemStride: this.#frameBytes } : object,
    );
  }
}
