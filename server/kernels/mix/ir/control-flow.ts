// Orders a function's blocks so that none comes before one that can lead to it in the same iteration of every loop.
import { Refusal } from '../refusal.ts';
import type { BasicBlock, IrFunction } from './module.ts';

export interface ControlFlow {
  /** Those that can be reached. */
  order: BasicBlock[];
  /** For each loop's header, the loop's last block in that order. */
  loops: Map<BasicBlock, BasicBlock>;
}

type Edges = Map<BasicBlock, BasicBlock[]>;
type Loops = Map<BasicBlock, Set<BasicBlock>>;

function successorsIn({ blocks }: IrFunction): Edges {
  const byLabel = new Map(blocks.map((block) => [block.label, block]));
  return new Map(blocks.map((block) => [block, block.instructions.at(-1)!.labels.map((label) => byLabel.get(label)!)]));
}

function reversePostOrder(entry: BasicBlock, successors: Edges): BasicBlock[] {
  const finished: BasicBlock[] = [];
  const seen = new Set([entry]);
  const path = [{ block: entry, rest: [...successors.get(entry)!] }];
  while (path.length > 0) {
    const block = path.at(-1)!.rest.pop();
    if (!block) finished.push(path.pop()!.block);
    else if (!seen.has(block)) path.push({ block, rest: [...successors.get(block)!] });
    if (block) seen.add(block);
  }
  return finished.reverse();
}

/** The blocks of each loop, by its header. */
function naturalLoops(forwards: BasicBlock[], successors: Edges): Loops {
  const predecessors: Edges = new Map(forwards.map((block) => [block, []]));
  for (const block of forwards) for (const next of successors.get(block)!) predecessors.get(next)!.push(block);
  const rank = new Map(forwards.map((block, at) => [block, at]));
  const loops: Loops = new Map();
  for (const header of forwards) {
    const body = new Set(predecessors.get(header)!.filter((block) => rank.get(block)! >= rank.get(header)!));
    if (body.size === 0) continue;
    for (const block of body) if (block !== header) predecessors.get(block)!.forEach((earlier) => body.add(earlier));
    if (body.has(forwards[0]))
      throw new Refusal('it jumps into the middle of a loop, so its lanes have no iterations in common');
    loops.set(header, body.add(header));
  }
  return loops;
}

/** Keeps each loop together, directly after its header. */
function nested(blocks: BasicBlock[], loops: Loops): BasicBlock[] {
  const order = new Set<BasicBlock>();
  for (const block of blocks) {
    const body = order.has(block) ? undefined : loops.get(block);
    order.add(block);
    if (!body) continue;
    const inside = blocks.filter((other) => other !== block && body.has(other));
    for (const inner of nested(inside, loops)) order.add(inner);
  }
  return [...order];
}

/** `asWritten` says that no optimizer has moved the blocks. */
export function controlFlowOf(definition: IrFunction, asWritten: boolean): ControlFlow {
  const successors = successorsIn(definition);
  const forwards = reversePostOrder(definition.blocks[0], successors);
  const loops = naturalLoops(forwards, successors);
  const reached = new Set(forwards);
  // The source's order is best where it will do: it alone keeps the code before a `break` inside its loop.
  const written = definition.blocks.filter((block) => reached.has(block));
  const rank = new Map(written.map((block, at) => [block, at]));
  const runsForwards = written.every((block, at) =>
    successors.get(block)!.every((next) => rank.get(next)! > at !== Boolean(loops.get(next)?.has(block))),
  );
  const order = asWritten && runsForwards ? written : nested(forwards, loops);
  const lastOf = (body: Set<BasicBlock>): BasicBlock => order.findLast((block) => body.has(block))!;
  return { order, loops: new Map([...loops].map(([header, body]) => [header, lastOf(body)])) };
}
