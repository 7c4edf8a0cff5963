// A kernel's code as experiments need it: its functions, its accesses, and the memory that each pointer may reach.
import type { Site } from '../../../../shared/verdict/evidence.ts';
import type { Step } from '../../arguments/bind.ts';
import type { BufferPlan } from '../../arguments/buffers.ts';
import type { Outline } from '../../source/outline.ts';
import type { Token } from '../../source/tokens.ts';
import { accessesIn, isPart, takesAddress, type Access } from './accesses.ts';
import { Unsuitable, calleeOf, descendants, isAssignment, tokenAt, type Node, type Span } from './syntax.ts';

/** A variable, a function's result, or the memory behind a kernel's argument. */
export interface Cell {
  name: string;
  space: 'global' | 'constant' | 'local' | 'private';
  /** Absent for what is declared outside the functions. For an argument's memory, the parameter. */
  declaration?: Node;
  /** Set for an argument's memory: its position, and its size in this launch. */
  argument?: { at: number; bytes: number; buffer?: string };
  /** Where the pointers that it holds may lead. */
  targets: Set<Cell>;
}

/** A value that is stored. */
export interface Flow {
  at: Node;
  from: Node[];
  /** An lvalue, a pointer to the memory, or the cell itself. */
  to: { lvalue: Node } | { pointer: Node } | { cell: Cell };
}

const spaceIn = (type: string): Cell['space'] =>
  (/__(global|constant|local)/.exec(type)?.[1] as Cell['space'] | undefined) ?? 'private';

export const parametersOf = ({ children }: Node): Node[] => children.filter(({ kind }) => kind === 'ParmVarDecl');
export const bodyOf = ({ children }: Node): Node | undefined => children.find(({ kind }) => kind === 'CompoundStmt');

export class KernelCode {
  readonly kernel: Node;
  readonly nodes: Node[];
  readonly accesses: Access[];
  readonly flows: Flow[];
  /** The names of the functions that the source defines. */
  readonly own: Set<string>;
  readonly #cells = new Map<string, Cell>();

  constructor(
    readonly source: Outline,
    /** With their prototypes. */
    readonly functions: Node[],
    readonly step: Step,
    buffers: BufferPlan[],
    /** The user's file, as the text's line markers name it. */
    readonly mainFile: string,
  ) {
    const definitions = functions.filter(bodyOf);
    const kernel = definitions.find(({ name }) => name === step.kernel);
    if (!kernel) throw new Unsuitable('clang does not show the kernel’s body');
    this.kernel = kernel;
    this.own = new Set(definitions.map(({ name }) => name!));
    this.nodes = definitions.flatMap((definition) => descendants(definition));
    for (const node of this.nodes) if (node.kind.endsWith('VarDecl')) this.cellOf(node).declaration = node;
    this.accesses = accessesIn(this.nodes, this.own, source.text);
    this.flows = [
      ...this.nodes.flatMap((node) => this.#flowsAt(node)),
      ...this.accesses.flatMap(({ node, pointer, writes }) =>
        pointer && writes ? { at: node, from: [node], to: { pointer } } : [],
      ),
    ];
    this.#bindArguments(buffers);
    this.#followPointers();
  }

  /** Of a declaration, or of a name that refers to one. */
  cellOf({ id, name = '', plainType }: Pick<Node, 'id' | 'name' | 'plainType'>): Cell {
    const known = this.#cells.get(id!);
    if (known) return known;
    const cell: Cell = { name, space: spaceIn(plainType.split('*').at(-1)!), targets: new Set() };
    this.#cells.set(id!, cell);
    return cell;
  }

  resultOf(name: string): Cell {
    return this.cellOf({ id: `${name}()`, name, plainType: '' });
  }

  /** What an lvalue may be a part of. */
  cellsOf(node: Node): Cell[] {
    if (node.kind === 'DeclRefExpr') return [this.cellOf(node)];
    const [operand] = node.children;
    if (!operand) return [];
    return operand.isLvalue || isPart(node) ? this.cellsOf(operand) : this.targetsOf(operand);
  }

  /** What a value may point into. */
  targetsOf(node: Node): Cell[] {
    const { children } = node;
    if (takesAddress(node)) return this.cellsOf(children[0]);
    const callee = calleeOf(node);
    if (callee !== undefined && this.own.has(callee)) return [...this.resultOf(callee).targets];
    if (callee !== undefined && !callee.startsWith('to_')) return [];
    const all = node.isLvalue
      ? this.cellsOf(node).flatMap(({ targets }) => [...targets])
      : children.flatMap((child) => this.targetsOf(child));
    return [...new Set(all)];
  }

  memoryOf({ node, pointer }: Access): Cell[] {
    return pointer ? this.targetsOf(pointer) : this.cellsOf(node);
  }

  storedBy({ to }: Flow): Cell[] {
    return 'cell' in to ? [to.cell] : 'lvalue' in to ? this.cellsOf(to.lvalue) : this.targetsOf(to.pointer);
  }

  /** On one line, for a copy. */
  textOf({ start, end }: Span): string {
    return this.source.text.slice(start, end).replace(/\n(#line .*)?/g, ' ');
  }

  tokenAt(offset: number): Token {
    return this.source.tokens[tokenAt(this.source, offset)];
  }

  /** The first such token from an offset on. */
  nextToken(offset: number, text: string): Token {
    const { tokens } = this.source;
    let at = tokenAt(this.source, offset);
    while (at < tokens.length - 1 && tokens[at].text !== text) at++;
    return tokens[at];
  }

  /** Whether a stretch of the user's own file holds a line. */
  holdsLine({ start, end }: Span, line: number): boolean {
    const [first, last] = [this.tokenAt(start), this.source.tokens[tokenAt(this.source, end) - 1]];
    return first.file === this.mainFile && first.line <= line && line <= last.line;
  }

  calls(pattern: RegExp): Node[] {
    return this.nodes.filter((node) => pattern.test(calleeOf(node) ?? ''));
  }

  /** The accesses that the instruction mix counted at a site. It counts a header's at the line that calls them. */
  accessesAt({ line, column, direction, buffer }: Site): Access[] {
    const alike = this.accesses.filter(
      (access) =>
        (direction === 'atomic') === (access.form === 'atomic') &&
        access.form !== 'other' &&
        (direction === 'read' ? access.reads : access.writes) &&
        this.memoryOf(access).some(({ name, argument }) => name === buffer || argument?.buffer === buffer),
    );
    if (column === 0) return alike.filter(({ node }) => this.tokenAt(node.start).file !== this.mainFile);
    const columnOf = (offset: number): number => offset - this.source.text.lastIndexOf('\n', offset);
    const onLine = alike.filter(({ node }) => this.holdsLine(node, line));
    const exact = onLine.filter(({ anchors }) => anchors.some((anchor) => columnOf(anchor) === column));
    return exact.length > 0 ? exact : onLine;
  }

  #flowsAt(at: Node): Flow[] {
    const { kind, children } = at;
    if (isAssignment(at)) return [{ at, from: children.slice(1), to: { lvalue: children[0] } }];
    if (kind === 'VarDecl') return [{ at, from: children, to: { cell: this.cellOf(at) } }];
    if (kind === 'ReturnStmt') {
      const { name } = this.functions.find(({ start, end }) => start <= at.start && at.end <= end)!;
      return [{ at, from: children, to: { cell: this.resultOf(name!) } }];
    }
    const callee = calleeOf(at);
    return this.functions
      .filter(({ name }) => name === callee)
      .flatMap((definition) =>
        parametersOf(definition).map((parameter, position) => ({
          at: parameter,
          from: children.slice(position + 1, position + 2),
          to: { cell: this.cellOf(parameter) },
        })),
      );
  }

  #bindArguments(buffers: BufferPlan[]): void {
    for (const [at, parameter] of parametersOf(this.kernel).entries()) {
      const given = this.step.args[at];
      const plan = 'buffer' in given ? buffers.find(({ name }) => name === given.buffer) : undefined;
      const bytes = 'localBytes' in given ? given.localBytes : plan && !plan.image && plan.count * plan.type.size;
      if (!bytes) continue;
      // Two parameters that take one buffer share its cell.
      const space = spaceIn(parameter.plainType);
      const memory = this.cellOf({ id: `${space} ${plan?.name ?? at}`, name: parameter.name, plainType: `__${space}` });
      memory.declaration ??= parameter;
      memory.argument ??= { at, bytes, buffer: plan?.name };
      this.cellOf(parameter).targets.add(memory);
    }
  }

  #followPointers(): void {
    for (let grew = true; grew;) {
      grew = false;
      for (const flow of this.flows) {
        const targets = flow.from.flatMap((value) => this.targetsOf(value));
        for (const cell of targets.length > 0 ? this.storedBy(flow) : []) {
          const before = cell.targets.size;
          for (const target of targets) cell.targets.add(target);
          grew ||= cell.targets.size > before;
        }
      }
    }
  }
}
