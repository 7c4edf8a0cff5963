// Finds what depends on a work-item's id: through an operand, through the branches that chose an operand, or through
// private memory.
import { GENERIC_SPACE, PRIVATE_SPACE } from '../ir/types.ts';
import { contains, type Block, type Graph, type Operation, type Site, type Value } from './graph.ts';
import { objectNumberOf, type MemoryObject } from './objects.ts';

/** An array, a struct or a value whose address is taken. */
interface Variable {
  born: number;
  lastRead: number;
  varying?: boolean;
}

function variesAt(user: Block, value: Value): boolean {
  if (value.varying) return true;
  for (let loop = value.block?.loop; loop && !contains(loop, user); loop = loop.parent) if (loop.divergent) return true;
  return false;
}

/** The objects that an address may lie in. Undefined among them stands for any. */
function objectsBehind(address: Value): (number | undefined)[] {
  const seen = new Set([address]);
  for (const value of seen) value.origins?.forEach((origin) => seen.add(origin));
  return [...seen]
    .filter(({ origins }) => !origins)
    .map(({ constant }) => (constant === undefined ? undefined : objectNumberOf(constant)));
}

class Analysis {
  readonly #graph: Graph;
  /** Stands for whichever variable a pointer that was itself kept in memory leads to. */
  readonly #untraced: Variable = { born: 0, lastRead: Infinity };
  readonly #variablesAt = new Map<Site, Variable[]>();
  readonly #sitesOf = new Map<Operation | undefined, Site[]>();
  readonly #written = new Map<Block, Variable[]>();
  readonly #forks = new Set<Block>();
  /** Where lanes that parted may meet again. */
  readonly #joins = new Set<Block>();
  #anyVariableVaries = false;
  #changed = true;

  constructor(graph: Graph, objects: MemoryObject[]) {
    this.#graph = graph;
    const variables = objects.map(({ frame }): Variable | undefined => frame && { born: frame.block, lastRead: -1 });
    for (const site of graph.sites) {
      const { address, space = PRIVATE_SPACE } = site.pointer;
      const numbers = space === PRIVATE_SPACE || space === GENERIC_SPACE ? objectsBehind(address) : [];
      const touched = numbers.flatMap((number) => (number === undefined ? this.#untraced : (variables[number] ?? [])));
      this.#variablesAt.set(site, touched);
      this.#sitesOf.set(site.operation, [...(this.#sitesOf.get(site.operation) ?? []), site]);
      if (site.direction === 'read') for (const one of touched) one.lastRead = Math.max(one.lastRead, site.block.index);
      else if (!this.#written.get(site.block)?.push(...touched)) this.#written.set(site.block, [...touched]);
    }
  }

  run(): void {
    const { blocks, sites } = this.#graph;
    while (this.#changed) {
      this.#changed = false;
      for (const block of blocks) this.#visit(block);
    }
    for (const block of blocks) {
      for (const issue of block.issues) issue.varying = issue.values.some((value) => variesAt(block, value));
    }
    for (const site of sites) site.listsPrivate = variesAt(site.block, site.pointer.address);
  }

  #mark(thing: { varying?: boolean }): void {
    this.#changed ||= !thing.varying;
    thing.varying = true;
  }

  #markVariable(variable: Variable): void {
    this.#anyVariableVaries = true;
    this.#mark(variable);
  }

  #readsVarying(site: Site): boolean {
    const isVarying = (variable: Variable): boolean =>
      variable === this.#untraced ? this.#anyVariableVaries : Boolean(variable.varying || this.#untraced.varying);
    return site.direction === 'read' && this.#variablesAt.get(site)!.some(isVarying);
  }

  #visit(block: Block): void {
    for (const operation of block.operations) {
      const sites = operation.code === 'arithmetic' ? undefined : this.#sitesOf.get(operation);
      const varying =
        (operation.decidedBy ?? operation.inputs).some((input) => variesAt(block, input)) ||
        sites?.some((site) => this.#readsVarying(site));
      if (operation.varies ?? varying) for (const output of operation.outputs) this.#mark(output);
      for (const site of varying && sites ? sites : []) {
        site.varying = true;
        if (site.direction !== 'read')
          for (const variable of this.#variablesAt.get(site)!) this.#markVariable(variable);
      }
    }
    if (block.edges.length > 1 && !this.#forks.has(block) && variesAt(block, block.selector!)) this.#diverge(block);
    for (const { target, moves } of block.edges) {
      for (const { to, from } of moves) if (this.#joins.has(target) || variesAt(target, from)) this.#mark(to);
    }
  }

  /** Where lanes go from a block, if they are to meet those that parted from them at `fork`. */
  #onwards(block: Block, fork: Block): Block[] {
    const { loop } = block;
    if (loop?.last !== block.index) return block.edges.map(({ target }) => target);
    if (!contains(loop, fork)) return [];
    // The others have left the loop, and these will follow by any of its exits.
    loop.divergent = true;
    const inside = this.#graph.blocks.slice(loop.first, loop.last + 1);
    return inside.flatMap(({ edges }) => edges.flatMap(({ target }) => (target.index > loop.last ? target : [])));
  }

  /** Follows each arm, labelled by its first block, until all have met. Where two labels arrive is a join. */
  #diverge(fork: Block): void {
    this.#changed = true;
    this.#forks.add(fork);
    const labels = new Map(fork.edges.map(({ target }) => [target, target]));
    const joins = new Set<Block>();
    let writtenApart: Variable[] = [];
    const rejoin = (at: number): void => {
      for (const variable of writtenApart) {
        if (variable.lastRead >= at || (fork.loop && variable.born <= fork.index)) this.#markVariable(variable);
      }
      writtenApart = [];
    };
    for (let index = fork.index + 1; labels.size > 1; index++) {
      const block = this.#graph.blocks[index];
      const label = labels.get(block);
      if (!label) continue;
      labels.delete(block);
      if (joins.has(block)) rejoin(index);
      for (const variable of this.#written.get(block) ?? []) writtenApart.push(variable);
      for (const next of this.#onwards(block, fork)) {
        const meets = labels.has(next) && labels.get(next) !== label;
        if (meets) for (const set of [joins, this.#joins]) set.add(next);
        labels.set(next, meets ? next : label);
      }
    }
    const [last] = labels.keys();
    rejoin(last?.index ?? Infinity);
  }
}

/** Sets `varying` on the graph's values, issues and sites. */
export function markVarying(graph: Graph, objects: MemoryObject[]): void {
  new Analysis(graph, objects).run();
}
