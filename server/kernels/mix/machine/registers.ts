// Drops what nothing needs, and lets values share a register once their lives are over.
import type { Block, Operation, Value } from './graph.ts';

/** These are kept whether or not anything uses their result. */
const HAS_EFFECT = /^(load|store|atomic|copy|fill|group_copy|fence|publish)$/;

/** What is dropped has already been counted. */
export function dropUnused(blocks: Block[]): void {
  const needs = new Map<Value, Value[]>();
  const used = new Set<Value>();
  const isKept = ({ code, outputs }: Operation): boolean =>
    HAS_EFFECT.test(code) || outputs.some((one) => used.has(one));
  for (const { operations, selector, edges } of blocks) {
    if (selector) used.add(selector);
    for (const { code, inputs, outputs } of operations) {
      if (HAS_EFFECT.test(code)) for (const input of inputs) used.add(input);
      else needs.set(outputs[0], inputs);
    }
    for (const { moves } of edges)
      for (const { to, from } of moves) if (!needs.get(to)?.push(from)) needs.set(to, [from]);
  }
  for (const value of used) needs.get(value)?.forEach((input) => used.add(input));
  for (const block of blocks) {
    block.operations = block.operations.filter(isKept);
    for (const edge of block.edges) edge.moves = edge.moves.filter(({ to }) => used.has(to));
  }
}

/** Each operation is a step, and so is each block's ending. */
function forEachStep(blocks: Block[], visit: (block: Block, step: number, values: Value[]) => void): void {
  let step = 0;
  for (const block of blocks) {
    for (const { inputs, outputs } of block.operations) visit(block, step++, [...inputs, ...outputs]);
    const values = block.edges.flatMap(({ value, moves }) => [value, ...moves.flatMap(({ to, from }) => [to, from])]);
    visit(
      block,
      step++,
      [block.selector, ...values].filter((value) => value !== undefined),
    );
  }
}

export interface Registers {
  /** They have the first registers. */
  constants: bigint[];
  count: number;
  of: Map<Value, number>;
}

export function allocateRegisters(blocks: Block[]): Registers {
  let steps = 0;
  const ends = blocks.map(({ operations }) => (steps += operations.length + 1) - 1);
  const constants: bigint[] = [];
  const of = new Map<Value, number>();
  const lastStep = new Map<Value, number>();
  forEachStep(blocks, (block, step, values) => {
    for (const value of values) {
      if (value.constant !== undefined) {
        if (!of.has(value)) of.set(value, constants.push(value.constant) - 1);
        continue;
      }
      let last = step;
      // What a loop takes from outside must last through all its iterations.
      for (let loop = block.loop; loop && value.block!.index < loop.first; loop = loop.parent) last = ends[loop.last];
      lastStep.set(value, Math.max(last, lastStep.get(value) ?? 0));
    }
  });

  let count = Math.max(1, constants.length);
  const free: number[] = [];
  const freedAfter: number[][] = [];
  forEachStep(blocks, (_, step, values) => {
    for (const value of values) {
      if (of.has(value)) continue;
      of.set(value, free.pop() ?? count++);
      (freedAfter[lastStep.get(value)!] ??= []).push(of.get(value)!);
    }
    for (const register of freedAfter[step] ?? []) free.push(register);
  });
  return { constants, count, of };
}
