// Turns a function's simple variables into values that are assigned once, while its blocks are lowered in order.
import type { BasicBlock } from '../ir/module.ts';
import type { Instruction } from '../ir/syntax.ts';
import { isAggregate, scalarsIn, type Type } from '../ir/types.ts';
import type { Edge, Graph, Value } from '../machine/graph.ts';

/** The scalars that each variable holds, by its slot. */
export type Contents = Value[][];

/** An edge whose target has not been reached yet. */
export interface Arrival {
  edge: Edge;
  contents: Contents;
}

export interface Variables {
  /** By the name of an `alloca` or a phi. */
  slots: Map<string, number>;
  lengths: number[];
}

/** A vector of three is read and written as one of four. */
const roomIn = (type: Type): number => (type.bits >= 8 ? (type.size * 8) / type.bits : scalarsIn(type));

function onlyAccesses({ opcode, type }: Instruction, at: number, variable: Type): boolean {
  const isAddress = (opcode === 'load' && at === 0) || (opcode === 'store' && at === 1);
  return isAddress && type.bits === variable.bits && type.length <= roomIn(variable);
}

/** The phis, and the scalars and vectors whose address is never taken. */
export function findVariables(blocks: BasicBlock[]): Variables {
  const instructions = blocks.flatMap((block) => block.instructions);
  const types = new Map<string, Type>();
  for (const { opcode, result, type } of instructions) {
    if (opcode === 'alloca' && !isAggregate(type)) types.set(result!, type);
  }
  for (const instruction of instructions) {
    instruction.operands.forEach((operand, at) => {
      if (operand.kind !== 'local' || !types.has(operand.name)) return;
      if (!onlyAccesses(instruction, at, types.get(operand.name)!)) types.delete(operand.name);
    });
  }
  for (const { opcode, result, type } of instructions) if (opcode === 'phi') types.set(result!, type);
  return {
    slots: new Map([...types.keys()].map((name, slot) => [name, slot])),
    lengths: [...types.values()].map(roomIn),
  };
}

export function slotsAssignedIn(blocks: BasicBlock[], { slots }: Variables): Set<number> {
  const names = blocks.flatMap(({ instructions }) =>
    instructions.flatMap(({ opcode, result, operands: [, pointer] }) =>
      opcode === 'phi' ? result! : opcode === 'store' && pointer.kind === 'local' ? pointer.name : [],
    ),
  );
  return new Set(names.flatMap((name) => slots.get(name) ?? []));
}

/** Starts the block where these edges meet, and gives the variables' contents there. */
export function meet(graph: Graph, arrivals: Arrival[]): Contents {
  const [{ edge: only, contents }] = arrivals;
  if (arrivals.length === 1 && only.from === graph.block && only.from.edges.length === 1) {
    only.from.edges.pop();
    return contents;
  }
  const block = graph.startBlock();
  for (const { edge } of arrivals) edge.target = block;
  return contents.map((scalars, slot) => {
    if (arrivals.every((other) => other.contents[slot] === scalars)) return scalars;
    return scalars.map((scalar, at) => {
      const origins = arrivals.map((other) => other.contents[slot][at]);
      if (origins.every((origin) => origin === scalar)) return scalar;
      graph.grow();
      const phi: Value = { block, origins };
      arrivals.forEach(({ edge }, index) => edge.moves.push({ to: phi, from: origins[index] }));
      return phi;
    });
  });
}

/** Starts a loop's first block. `close` ends the loop, given the edges that begin its next iteration. */
export function openLoop(
  graph: Graph,
  before: Contents,
  assigned: Set<number>,
): { contents: Contents; close: (repeats: Arrival[]) => void } {
  const loop = (graph.loop = { first: graph.blocks.length, last: Infinity, parent: graph.loop });
  const entry = graph.continueAfter('branch');
  const header = graph.block;
  const phiFor = (from: Value): Value => {
    const to = { block: header, origins: [from, from] };
    entry.moves.push({ to, from });
    return to;
  };
  const contents = before.map((scalars, slot) => (assigned.has(slot) ? scalars.map(phiFor) : scalars));
  const close = (repeats: Arrival[]): void => {
    const after = meet(graph, repeats);
    const phis = new Set(entry.moves.map(({ to }) => to));
    const moves = [...assigned].flatMap((slot) =>
      contents[slot].flatMap((to, at) => {
        const from = after[slot][at];
        to.origins![1] = from;
        // The moves are made one by one, so a swap must not read what another has just written.
        return from === to ? [] : { to, from: phis.has(from) ? graph.op('move', 64, from) : from };
      }),
    );
    Object.assign(graph.addEdge(), { target: header, moves });
    loop.last = graph.block.index;
    graph.loop = loop.parent;
  };
  return { contents: [...contents], close };
}
