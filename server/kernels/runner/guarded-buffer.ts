import type { BufferPlan } from '../arguments/buffers.ts';
import { fillBuffer } from '../arguments/fill.ts';
import type { Backend, DeviceBuffer } from './backend.ts';
import { GUARD_BYTES, outOfBounds } from './guards.ts';

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean => Buffer.compare(a, b) === 0;

/** A kernel's buffer, between two guards. An image has none. */
export class GuardedBuffer {
  /** What the kernel is given. */
  readonly argument: DeviceBuffer;
  /** False under a driver that only logs its commands, as Intel's does without hardware. */
  readonly holdsData: boolean;
  readonly #whole: DeviceBuffer;
  readonly #start: number;
  readonly #guard: Uint8Array;
  /** What it holds before a launch. */
  #initial: Uint8Array;
  /** What it held after the first one. */
  output: Uint8Array;
  #strayed = false;

  /** Each buffer has a pattern of its own, so that copying one's guard into another's shows too. */
  constructor(
    backend: Backend,
    readonly plan: BufferPlan,
    position: number,
  ) {
    this.output = this.#initial = fillBuffer(plan);
    const bytes = this.#initial.length;
    this.#whole = plan.image
      ? backend.createImage(plan.image, bytes, plan.name)
      : backend.createBuffer(bytes + 2 * GUARD_BYTES, plan.name);
    this.argument = this.#whole.view?.(GUARD_BYTES, bytes) ?? this.#whole;
    this.#start = this.argument === this.#whole ? 0 : GUARD_BYTES;
    this.#guard = new Uint8Array(GUARD_BYTES).fill(0xc1 + (position % 31));
    for (const offset of this.#guardOffsets()) this.#whole.write(this.#start + offset, this.#guard);
    this.holdsData = plan.image ? this.#keepsPixels() : sameBytes(this.#readGuard(bytes), this.#guard);
    this.argument.write(0, this.#initial);
  }

  get changed(): boolean {
    return this.output !== this.#initial;
  }

  /** Reads it as the latest launch left it, noting if that launch wrote where the first did not. */
  readLatest(): Uint8Array {
    const bytes = this.#read();
    this.#strayed ||= !sameBytes(bytes, this.#initial);
    return bytes;
  }

  /** Takes what setup launches left as the input of every launch. */
  keepAsInput(): void {
    this.output = this.#initial = this.#read();
  }

  keepAsOutput(): void {
    const bytes = this.#read();
    this.output = sameBytes(bytes, this.#initial) ? this.#initial : bytes;
  }

  /** Rewriting an input that did not change would only cool the caches. */
  restore(): void {
    if (this.changed || this.#strayed) this.argument.write(0, this.#initial);
  }

  checkGuards(): void {
    if (!this.holdsData) return;
    for (const offset of this.#guardOffsets()) {
      const found = this.#readGuard(offset);
      if (sameBytes(found, this.#guard)) continue;
      const isChanged = (byte: number): boolean => byte !== this.#guard[0];
      throw outOfBounds(
        this.plan,
        offset + (offset < 0 ? found.findLastIndex(isChanged) : found.findIndex(isChanged)),
        'wrote to',
      );
    }
  }

  release(): void {
    for (const buffer of new Set([this.argument, this.#whole])) buffer.release();
  }

  #keepsPixels(): boolean {
    const pattern = new Uint8Array(this.#initial.length).fill(this.#guard[0]);
    this.argument.write(0, pattern);
    return sameBytes(this.#read(), pattern);
  }

  #read(): Uint8Array {
    const bytes = new Uint8Array(this.#initial.length);
    this.argument.read(0, bytes);
    return bytes;
  }

  #readGuard(offset: number): Uint8Array {
    const found = new Uint8Array(GUARD_BYTES);
    this.#whole.read(this.#start + offset, found);
    return found;
  }

  #guardOffsets(): number[] {
    if (this.plan.image) return [];
    return [this.#initial.length, ...(this.#start > 0 ? [-GUARD_BYTES] : [])];
  }
}
