// Follows values through the register file, over every path that the branches allow.
import type { Instruction } from '../../../shared/kernels/isa/listing.ts';
import { REGISTERS, addBytes, wordsOf, type Effect, type Footprint } from './operands.ts';

/** A set of the register file's bytes. */
type Bytes = Int32Array;

interface Block {
  /** The indexes of its instructions. */
  steps: number[];
  next: Block[];
  previous: Block[];
}

const ALWAYS_LEAVES = /^(\(W\) )?(jmpi|ret)\b|\bEOT\b/;

export class DataFlow {
  readonly #blocks: Block[] = [];

  constructor(
    instructions: Pick<Instruction, 'text' | 'class'>[],
    /** The index of the instruction that each label names. */
    labels: Map<string, number>,
    readonly effects: Effect[],
    readonly registerBytes: number,
  ) {
    const [starting, named] = [new Map<number, Block>(), new Set(labels.values())];
    instructions.forEach((_, at) => {
      if (at === 0 || named.has(at) || instructions[at - 1].class === 'control') {
        starting.set(at, this.#blocks[this.#blocks.push({ steps: [], next: [], previous: [] }) - 1]);
      }
      this.#blocks.at(-1)!.steps.push(at);
    });
    for (const block of this.#blocks) {
      const last = block.steps.at(-1)!;
      const { text } = instructions[last];
      const targets = (text.match(/\bL\d+\b/g) ?? []).flatMap((label) => labels.get(label) ?? []);
      block.next = [...targets, ...(ALWAYS_LEAVES.test(text) ? [] : [last + 1])].flatMap(
        (at) => starting.get(at) ?? [],
      );
      for (const next of block.next) next.previous.push(block);
    }
  }

  /** For each instruction, the registers that hold a value still to be read: before it or after it, whichever is more. */
  liveRegisters(): number[] {
    const counts: number[] = [];
    this.#solve('backward', (live, at) => {
      const { reads, writes, conditional } = this.effects[at];
      const after = this.#countRegisters(live);
      if (!conditional) remove(live, writes);
      add(live, reads);
      counts[at] = Math.max(after, this.#countRegisters(live));
    });
    return counts;
  }

  /** The sends whose addresses derive from the pointer that lies at byte `start` before instruction `from`. */
  sendsThrough(start: number, from: number): Set<number> {
    const sends = new Set<number>();
    this.#solve('forward', (derived, at) => {
      if (at === from) add(derived, addBytes(new Map(), start, 8));
      const { reads, writes, conditional, addressAt } = this.effects[at];
      if (addressAt !== undefined && overlaps(derived, addBytes(new Map(), addressAt, 4))) sends.add(at);
      if (addressAt === undefined && overlaps(derived, reads)) add(derived, writes);
      else if (!conditional) remove(derived, writes);
    });
    return sends;
  }

  /** Steps through the blocks until the sets at their edges stop growing. */
  #solve(direction: 'forward' | 'backward', step: (bytes: Bytes, at: number) => void): void {
    const inOrder = <Item>(items: Item[]): Item[] => (direction === 'forward' ? items : items.toReversed());
    const entering = new Map(this.#blocks.map((block) => [block, new Int32Array(wordsOf(this.registerBytes))]));
    const waiting = new Set(this.#blocks);
    while (waiting.size > 0) {
      for (const block of inOrder(this.#blocks)) {
        if (!waiting.delete(block)) continue;
        const bytes = entering.get(block)!.slice();
        for (const at of inOrder(block.steps)) step(bytes, at);
        for (const other of direction === 'forward' ? block.next : block.previous) {
          if (merge(entering.get(other)!, bytes)) waiting.add(other);
        }
      }
    }
  }

  #countRegisters(bytes: Bytes): number {
    const words = this.registerBytes / 32;
    let count = 0;
    for (let at = 0; at < REGISTERS * words; at += words) if (bytes[at] | bytes[at + words - 1]) count++;
    return count;
  }
}

function add(bytes: Bytes, footprint: Footprint): void {
  for (const [word, mask] of footprint) bytes[word] |= mask;
}

function remove(bytes: Bytes, footprint: Footprint): void {
  for (const [word, mask] of footprint) bytes[word] &= ~mask;
}

const overlaps = (bytes: Bytes, footprint: Footprint): boolean =>
  [...footprint].some(([word, mask]) => bytes[word] & mask);

/** Whether `into` grew. */
function merge(into: Bytes, from: Bytes): boolean {
  let added = 0;
  for (let at = 0; at < into.length; at++) {
    added |= from[at] & ~into[at];
    into[at] |= from[at];
  }
  return added !== 0;
}
