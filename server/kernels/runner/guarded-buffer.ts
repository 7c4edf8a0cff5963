import type { BufferPlan } from '../arguments/buffers.ts';
import { contentsOf, piecesOf, readBy, type Contents } from '../arguments/contents.ts';
import { fillBuffer, firstContents } from '../arguments/fill.ts';
import type { DeviceBuffer } from './backend.ts';
import type { DeviceMemory } from './device-memory.ts';
import { OWN_KERNEL_FROM_BYTES, digestOnHost } from './own-kernel.ts';
import { GUARD_BYTES, outOfBounds } from './guards.ts';

/** A smaller buffer's states are kept on the host, from where writing it takes no longer than asking for a copy. */
const LARGE_BYTES = 2 ** 22;

const sameBytes = (a: Uint8Array, b: Uint8Array): boolean => Buffer.compare(a, b) === 0;

/** What a buffer holds at some moment. */
export interface State {
  contents: Contents;
  /** The same for the same bytes. */
  digest: string;
  /** Set if the contents are kept on the device. */
  copy?: DeviceBuffer;
  /** Set if they are not kept at all: `contents` are the buffer's own, and right only after a plain launch. */
  isFleeting?: boolean;
}

/** A kernel's buffer, between two guards. An image has none. */
export class GuardedBuffer {
  /** What the kernel is given. */
  readonly argument: DeviceBuffer;
  /** False under a driver that only logs its commands, as Intel's does without hardware. */
  readonly holdsData: boolean;
  readonly #memory: DeviceMemory;
  readonly #size: number;
  readonly #isLarge: boolean;
  readonly #whole: DeviceBuffer;
  readonly #start: number;
  readonly #guard: Uint8Array;
  /** What it holds now, if it is large. */
  readonly #live: Contents;
  /** As the launch describes it. If it is large, this is worked out anew for each use. */
  readonly #filled: State;
  /** What it holds before a launch. */
  #initial: State;
  /** What it held after the first one. */
  output: State;
  #strayed = false;

  /** Each buffer has a pattern of its own, so that copying one's guard into another's shows too. */
  constructor(
    memory: DeviceMemory,
    readonly plan: BufferPlan,
    position: number,
  ) {
    const size = plan.count * plan.type.size;
    this.#memory = memory;
    this.#size = size;
    this.#isLarge = !plan.image && size > LARGE_BYTES;
    this.#whole = plan.image
      ? memory.backend.createImage(plan.image, size, plan.name)
      : memory.allocate(size + 2 * GUARD_BYTES, plan.name);
    this.argument = this.#whole.view?.(GUARD_BYTES, size) ?? this.#whole;
    this.#start = this.argument === this.#whole ? 0 : GUARD_BYTES;
    this.#guard = new Uint8Array(GUARD_BYTES).fill(0xc1 + (position % 31));
    for (const offset of this.#guardOffsets()) this.#whole.write(this.#start + offset, this.#guard);
    this.holdsData = plan.image ? this.#keepsPixels() : sameBytes(this.#readGuard(size), this.#guard);
    this.#live = readBy(size, (offset, into) => this.argument.read(offset, into));

    const contents = this.#isLarge ? firstContents(plan) : contentsOf(fillBuffer(plan));
    this.#fill(contents);
    this.#filled = { contents, digest: this.#now().digest };
    // A CPU's memory is the host's, and there a fill is about as quick as a copy.
    const isWorthCopying = this.#isLarge && plan.fill.kind !== 'constant' && !memory.isHosts;
    this.output = this.#initial = (isWorthCopying && this.#copied(this.#filled)) || this.#filled;
  }

  get changed(): boolean {
    return this.output !== this.#initial;
  }

  /** As the latest launch left it, noting if that launch wrote where the first did not. */
  latest(): State {
    const state = this.#now();
    this.#strayed ||= state.digest !== this.#initial.digest;
    return state;
  }

  /** Takes what setup launches left as the input of every launch. */
  keepAsInput(): void {
    const state = this.#now();
    if (state.digest === this.#initial.digest) return;
    this.#releaseCopies();
    this.output = this.#initial = this.kept(state);
  }

  /** On a CPU, a copy would take as much of the host's memory again, where `canRepeat` says that a launch would do. */
  keepAsOutput(canRepeat: boolean): void {
    const state = this.#now();
    const isFleeting = canRepeat && this.#memory.isHosts && this.#isLarge && this.#size >= OWN_KERNEL_FROM_BYTES;
    if (state.digest !== this.#initial.digest) this.output = isFleeting ? { ...state, isFleeting } : this.kept(state);
    else if (state.digest === this.#filled.digest) {
      this.#releaseCopies();
      this.output = this.#initial = this.#filled;
    }
  }

  /** Rewriting an input that did not change would only cool the caches. */
  restore(): void {
    if (!this.changed && !this.#strayed) return;
    const { copy, contents } = this.#initial;
    if (copy) this.#memory.backend.copy(copy, this.argument, 0, this.#size);
    else if (this.#initial === this.#filled) this.#fill(contents);
    else this.argument.write(0, contents.piece(0, this.#size));
  }

  /** A state that outlasts the next launch. Its `copy` is the caller's to release. */
  kept(now: State): State {
    return this.#isLarge ? (this.#copied(now) ?? { ...now, contents: contentsOf(this.#read()) }) : now;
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
    this.#releaseCopies();
    for (const buffer of new Set([this.argument, this.#whole])) this.#memory.release(buffer);
  }

  #fill(contents: Contents): void {
    const { fill, type } = this.plan;
    if (!this.#isLarge) return this.argument.write(0, contents.piece(0, this.#size));
    if (fill.kind === 'constant') return this.#memory.repeat(this.argument, this.#size, fill.element);
    for (const [offset, length] of piecesOf(this.#size, type.size))
      this.argument.write(offset, contents.piece(offset, length));
  }

  /** A large buffer's contents are its own, and last only until it is written. */
  #now(): State {
    if (this.#isLarge) return { contents: this.#live, digest: this.#memory.digest(this.argument, this.#live) };
    const contents = contentsOf(this.#read());
    return { contents, digest: digestOnHost(contents) };
  }

  #copied({ digest }: State): State | undefined {
    const copy = this.#memory.copyIfRoom(this.argument, this.#size);
    return copy && { digest, copy, contents: readBy(this.#size, (offset, into) => copy.read(offset, into)) };
  }

  #releaseCopies(): void {
    for (const { copy } of new Set([this.#initial, this.output])) if (copy) this.#memory.release(copy);
  }

  #keepsPixels(): boolean {
    const pattern = new Uint8Array(this.#size).fill(this.#guard[0]);
    this.argument.write(0, pattern);
    return sameBytes(this.#read(), pattern);
  }

  #read(): Uint8Array {
    const bytes = new Uint8Array(this.#size);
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
    return [this.#size, ...(this.#start > 0 ? [-GUARD_BYTES] : [])];
  }
}
