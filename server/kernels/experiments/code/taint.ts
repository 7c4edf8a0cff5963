// How far a variant's changed values can spread: into which addresses, and into which loops' ends.
import { isPart, takesAddress, type Access } from './accesses.ts';
import type { Cell, Flow, KernelCode } from './kernel-code.ts';
import { ancestors, calleeOf, conditionOf, contains, isLoop, isPointer, type Node, type Span } from './syntax.ts';

const NEEDS_ALL_WORK_ITEMS = /barrier|^(async_)?work_group_|^wait_group_events/;

/** A `for` sets its own counter before it reads it, whichever way led there. */
export const isInLoopHeader = (node: Node): boolean =>
  ancestors(node).some((loop) => loop.kind === 'ForStmt' && node.end <= loop.children[4].start);

export class Taint {
  readonly #code: KernelCode;
  readonly #seeds: Set<Node>;
  readonly #cells: Set<Cell>;
  /** The code that may run where it did not before, by the branch, jump or function that makes it so. */
  readonly #regions = new Map<Node, Span>();

  /** The seeds are the expressions and the memory whose values a variant changes. */
  constructor(code: KernelCode, seeds: Iterable<Node>, cells: Iterable<Cell> = []) {
    this.#code = code;
    this.#seeds = new Set(seeds);
    this.#cells = new Set(cells);
    for (let known = -1; known < this.#cells.size + this.#regions.size;) {
      known = this.#cells.size + this.#regions.size;
      for (const flow of code.flows) this.#follow(flow);
      for (const node of code.nodes) if (!this.#regions.has(node)) this.#findRegion(node);
    }
  }

  /** Whether its value may differ from the original's. */
  changes(node: Node): boolean {
    if (this.#seeds.has(node)) return true;
    const { children } = node;
    if (takesAddress(node)) return this.#moves(children[0]);
    if (isPart(node)) return this.changes(children[0]);
    const code = this.#code;
    const callee = calleeOf(node);
    if (callee !== undefined && code.own.has(callee)) return this.#cells.has(code.resultOf(callee));
    const pointers = callee === undefined ? [] : children.filter(isPointer);
    const read = node.isLvalue ? code.cellsOf(node) : pointers.flatMap((pointer) => code.targetsOf(pointer));
    return read.some((cell) => this.#cells.has(cell)) || children.some((child) => this.changes(child));
  }

  changesAddress({ node, pointer, vector }: Access): boolean {
    return pointer ? this.changes(pointer) || (!!vector && this.changes(vector.offset)) : this.#moves(node);
  }

  /** Whether it may run for work-items that the original kept from it. */
  exposes(node: Span): boolean {
    return [...this.#regions.values()].some((region) => contains(region, node));
  }

  /** Those that may now end at another time, or never. */
  get loops(): Node[] {
    return [...this.#regions.keys()].flatMap((cause) => {
      if (isLoop(cause) || cause.kind === 'GotoStmt') return cause;
      const around = ancestors(cause).filter((one) => isLoop(one) || one.kind === 'SwitchStmt');
      const left = cause.kind === 'ReturnStmt' ? around : cause.kind === 'BreakStmt' ? around.slice(0, 1) : [];
      return left.filter((loop) => isLoop(loop) && this.#isChosenWithin(loop, cause));
    });
  }

  /** What no bounds on its accesses would make safe, apart from the loops that are known to end. */
  hazard(ends: (loop: Node) => boolean = () => false): string | undefined {
    const code = this.#code;
    const about = (what: string, node?: Node): string | undefined =>
      node && `the changed values would decide ${what} at line ${code.tokenAt(node.start).line}`;
    const loop = this.loops.find((one) => !ends(one));
    const barrier = code.calls(NEEDS_ALL_WORK_ITEMS).find((call) => this.exposes(call));
    const image = code
      .calls(/^(read|write)_image/)
      .find((call) => this.changes(call.children.at(calleeOf(call)!.startsWith('read') ? -1 : 2)!));
    return about('when the loop ends', loop) ?? about('who reaches the barrier', barrier) ?? about('the pixel', image);
  }

  #moves(lvalue: Node): boolean {
    if (isPart(lvalue)) return this.#moves(lvalue.children[0]);
    return lvalue.children.some((child) => this.changes(child));
  }

  #isChosenWithin(outer: Span, jump: Node): boolean {
    return [...this.#regions].some(
      ([cause, region]) => cause !== jump && cause !== outer && contains(outer, cause) && contains(region, jump),
    );
  }

  #follow(flow: Flow): void {
    const { at, from, to } = flow;
    const cells = this.#code.storedBy(flow).filter((cell) => !this.#cells.has(cell));
    if (cells.length === 0) return;
    const isChanged = from.some((value) => this.changes(value)) || ('lvalue' in to && this.#moves(to.lvalue));
    const regions = [...this.#regions.values()].filter((region) => contains(region, at) && !isInLoopHeader(at));
    // What is declared within a region is not seen by the work-items that skip it.
    for (const cell of cells)
      if (isChanged || regions.some((region) => !cell.declaration || !contains(region, cell.declaration)))
        this.#cells.add(cell);
  }

  #findRegion(node: Node): void {
    const { kind, operator, children } = node;
    const condition = operator === '&&' || operator === '||' ? children[0] : conditionOf(node);
    if (condition && this.changes(condition)) {
      this.#regions.set(node, isLoop(node) ? node : { start: condition.end, end: node.end });
    } else if (/^(Return|Break|Continue|Goto)Stmt$/.test(kind)) {
      const around = ancestors(node);
      const isLeft = (one: Node): boolean => isLoop(one) || (kind === 'BreakStmt' && one.kind === 'SwitchStmt');
      const left = (/^(Break|Continue)/.test(kind) && around.find(isLeft)) || around.at(-1)!;
      if (this.#isChosenWithin(left, node)) this.#regions.set(node, { start: node.end, end: left.end });
    } else if (kind === 'FunctionDecl') {
      const isCalled = (call: Node): boolean => calleeOf(call) === node.name && this.exposes(call);
      if (this.#code.nodes.some(isCalled)) this.#regions.set(node, node);
    }
  }
}
