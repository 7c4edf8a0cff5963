// Edits a kernel into a variant. Every function is handed one struct, with what the edits need, which inlining dissolves.
import { product } from '../../../../shared/base/numbers.ts';
import type { Step } from '../../arguments/bind.ts';
import { applyEdits, closing, type Edit } from '../../source/tokens.ts';
import { subscriptsOf, type Access } from './accesses.ts';
import { bodyOf, parametersOf, type Cell, type KernelCode } from './kernel-code.ts';
import { Unsuitable, bare, calleeOf, lengthsOf, tokenAt, withoutSpace, type Node, type Span } from './syntax.ts';
import type { Taint } from './taint.ts';

/** Of the buffer that a variant takes as its last argument. */
export const SCRATCH_BYTES = 2 ** 20;
/** A variant with all its accesses bounded sets the first word of that buffer if any of them needed it. */
const NOTE_STRAY = 'zescope->scratch[0] = 1;';
const STATE = '__private struct zescope_state* zescope';
/** No compiler knows that `zero` is 0, so what is combined with it must be computed. */
const ARGUMENTS = 'uint zescope_zero, uint zescope_setting, __global uint* zescope_scratch';
const FIELDS = 'uint zero, setting, sink, lane, member; __global uint* scratch;';

/** Sends an access elsewhere. */
export interface Redirection {
  /** An expression for the new address. It may use the old one, `at`, and its `base`, `size`, `offset` and `bytes`. */
  address: string;
  /** Set if that is in another address space. */
  space?: 'local';
}

export interface Rewritten {
  text: string;
  /** The launch's step with the variant's further arguments, but for the scratch buffer. */
  stepFor: (step: Step, setting?: number) => Step;
}

const uintArgument = (value: number): { value: Uint8Array } => ({
  value: new Uint8Array(Uint32Array.of(value).buffer),
});

/** The type of an array's elements, without its address space. */
export const elementTypeOf = ({ type }: Node): string => withoutSpace(type.replace(/ ?\[\d+\]/g, ''));

export class Rewrite {
  readonly #wraps: (Span & { before: string; after: string })[] = [];
  readonly #replacements: Edit[] = [];
  readonly #fields: string[] = [];
  readonly #definitions = new Map<string, string>();
  readonly #starts: string[] = [];
  readonly #bases = new Map<Cell, { base: string; size: string }>();
  readonly #redirections = new Map<Access, Redirection>();
  readonly #localBytes = new Map<number, number>();
  #macros = '';
  #onStray = '';

  constructor(
    readonly code: KernelCode,
    /** The lanes of a hardware thread. */
    readonly width: number,
  ) {}

  /** Of two around the same text, the later is the outer. */
  wrap({ start, end }: Span, before: string, after = ''): void {
    this.#wraps.push({ start, end, before, after });
  }

  replace({ start, end }: Span, text: string): void {
    const breaks = this.code.source.text.slice(start, end).match(/\n(#line .*)?/g) ?? [];
    this.#replacements.push({ start, end, text: text + breaks.join('') });
  }

  /** A variable for each work-item, which starts at 0. */
  field(type: string): string {
    return `zescope->field${this.#fields.push(`${type} field${this.#fields.length};`) - 1}`;
  }

  /** Defines a function that also takes the struct, and gives its name. */
  define(result: string, parameters: string, body: string): string {
    const text = `${result} NAME(${parameters}${parameters && ', '}${STATE}) { ${body} }`;
    if (!this.#definitions.has(text)) this.#definitions.set(text, `zescope_function${this.#definitions.size}`);
    return this.#definitions.get(text)!;
  }

  /** For the user's code alone. */
  macro(name: string, parameters: string, text: string): void {
    this.#macros += `#undef ${name}\n#define ${name}(${parameters}) ${text}\n`;
  }

  atStart(statements: string): void {
    this.#starts.push(statements);
  }

  redirect(access: Access, redirection: Redirection): void {
    this.#redirections.set(access, redirection);
  }

  /** Gives __local memory at least a number of bytes, which may be an expression of its present `size`. */
  resize(cell: Cell, bytes: { more: number } | { exactly: number }): void {
    const { argument, declaration } = cell;
    if (argument) {
      this.#localBytes.set(argument.at, 'more' in bytes ? argument.bytes + bytes.more : bytes.exactly);
      return;
    }
    const { tokens } = this.code.source;
    const [rows, ...others] = declaration ? lengthsOf(declaration) : [];
    const name = declaration && tokenAt(this.code.source, this.code.nextToken(declaration.start, cell.name).start);
    if (!rows || !name || tokens[name + 1].text !== '[') throw new Unsuitable(`${cell.name} is not a plain array`);
    const row = `(sizeof(${elementTypeOf(declaration)}) * ${product(others)})`;
    const [kept, added] = 'more' in bytes ? [rows, bytes.more] : [0, bytes.exactly];
    const brackets = { start: tokens[name + 1].start, end: tokens[closing(tokens, name + 1)].end };
    this.replace(brackets, `[${kept} + (${added} + ${row} - 1) / ${row}]`);
  }

  /** Bounds the accesses that changed values could lead astray, or all of them, and gives the text. */
  finish(taint: Taint | 'all'): Rewritten {
    if (taint === 'all') this.#onStray = NOTE_STRAY;
    for (const access of this.code.accesses) {
      const isMoved = taint !== 'all' && taint.changesAddress(access);
      const isBounded = taint === 'all' || isMoved || taint.exposes(access.node);
      if (this.#redirections.has(access)) this.#reroute(access, isBounded);
      else if (isBounded) this.#bound(access, isMoved);
    }
    this.#passState();
    const definitions = [...this.#definitions].map(
      ([text, name]) => `__attribute__((always_inline)) ${text.replace('NAME', name)}\n`,
    );
    const prelude = `struct zescope_state { ${FIELDS} ${this.#fields.join(' ')} };\n${definitions.join('')}`;
    return {
      text: prelude + this.#macros + applyEdits(this.code.source.text, this.#edits()),
      stepFor: (step, setting = 0) => ({
        ...step,
        args: [
          ...step.args.map((one, at) => (this.#localBytes.has(at) ? { localBytes: this.#localBytes.get(at)! } : one)),
          ...[0, setting].map(uintArgument),
        ],
      }),
    };
  }

  #edits(): Edit[] {
    const innerFirst = this.#wraps.toSorted((a, b) => a.end - a.start - (b.end - b.start));
    return [
      ...innerFirst.map(({ end, after }) => ({ start: end, end, text: after })),
      ...innerFirst.toReversed().map(({ start, before }) => ({ start, end: start, text: before })),
      ...this.#replacements,
    ];
  }

  #bound(access: Access, isMoved: boolean): void {
    const { base, subscripts } = subscriptsOf(access.node);
    const memory = this.code.memoryOf(access);
    const isNamed = base.operator === 'ArrayToPointerDecay' && bare(base).kind === 'DeclRefExpr';
    const isPrivate = memory.every(({ space }) => space === 'private');
    if (!isNamed && !isPrivate) return this.#reroute(access, true);
    const lengths = subscripts.map(({ children }) => lengthsOf(children[0].children[0] ?? children[0])[0]);
    if (isMoved && (subscripts.length === 0 || lengths.includes(undefined!))) throw this.#unbounded(access);
    const within = this.define(
      'uint',
      'uint at, uint last',
      `if (at > last) { ${this.#onStray} } return min(at, last);`,
    );
    for (const [at, { children }] of subscripts.entries())
      if (lengths[at]) this.wrap(children[1], `${within}((uint)(`, `), ${lengths[at] - 1}u, zescope)`);
  }

  #unbounded({ node }: Access): Unsuitable {
    return new Unsuitable(`the access at line ${this.code.tokenAt(node.start).line} could not be kept in bounds`);
  }

  #baseOf(cell: Cell, access: Access): { base: string; size: string } {
    const { name, space, declaration, argument } = cell;
    const known = this.#bases.get(cell);
    if (known) return known;
    if (!declaration || space === 'private' || (argument?.bytes ?? 0) >= 2 ** 32) throw this.#unbounded(access);
    const [base, size] = [this.field(`__${space} char*`), this.field('uint')];
    const bytes = argument?.bytes ?? `sizeof(${elementTypeOf(declaration)}) * ${product(lengthsOf(declaration))}`;
    const setting = ` ${base} = (__${space} char*)${argument ? '' : '&'}${name}; ${size} = ${bytes};`;
    if (argument) this.atStart(setting);
    else this.wrap(declaration.parent!, '', setting);
    this.#bases.set(cell, { base, size });
    return { base, size };
  }

  /** A pointer that may lead into several buffers is tested against each. One that leads into none gets the start of one. */
  #router(access: Access, isBounded: boolean): { name: string; space: string; newSpace: string } {
    const memory = this.code.memoryOf(access);
    const space = memory[0]?.space;
    if (!space || access.form === 'other' || memory.some((cell) => cell.space !== space)) throw this.#unbounded(access);
    const { address = 'at', space: newSpace = space } = this.#redirections.get(access) ?? {};
    const cases = memory.map((cell, at) => {
      const { base, size } = this.#baseOf(cell, access);
      const isInside = `(ulong)(at - ${base}) <= ${size} - bytes`;
      const isLast = at === memory.length - 1;
      const bound = isLast && isBounded ? `if (!(${isInside})) { at = base; ${this.#onStray} }` : '';
      const names = `__${space} char* base = ${base}; ${bound} const uint size = ${size}, offset = at - base;`;
      const then = `{ ${names} return ${address}; }`;
      return isLast ? then : `if (${isInside}) ${then}`;
    });
    return {
      name: this.define(`__${newSpace} char*`, `__${space} char* at, uint bytes`, cases.join(' ')),
      space,
      newSpace,
    };
  }

  #reroute(access: Access, isBounded: boolean): void {
    const { node, pointer, vector } = access;
    const { name, space, newSpace } = this.#router(access, isBounded);
    const element = withoutSpace(pointer ? pointeeOf(pointer) : node.type);
    const bytes = /\bhalf$/.test(element) ? 2 : `sizeof(${element})`;
    const before = `(__${newSpace} ${element}*)${name}((__${space} char*)`;
    const after = `, ${bytes} * ${vector?.length ?? 1}, zescope)`;
    if (!pointer) {
      // The element itself comes first, whatever else is done with its value.
      this.#wraps.unshift({ start: node.start, end: node.end, before: `(*${before}&(`, after: `)${after})` });
      return;
    }
    if (!vector) return this.wrap(pointer, `${before}(`, `)${after}`);
    this.wrap(vector.offset, `0, ${before}((size_t)(`, `) * ${vector.length}`);
    this.replace(this.code.nextToken(vector.offset.end, ','), ' +');
    this.wrap(pointer, '(', `))${after}`);
  }

  #passState(): void {
    const { code } = this;
    const { tokens } = code.source;
    const append = (open: number, isEmpty: boolean, text: string): void => {
      const close = tokens[closing(tokens, open)];
      if (isEmpty) this.replace({ start: tokens[open].end, end: close.end }, `${text})`);
      else this.replace(close, `, ${text})`);
    };
    for (const declaration of code.functions) {
      const { parameters } = code.source.functions.find(({ last }) => tokens[last].end >= declaration.end)!;
      append(
        parameters,
        parametersOf(declaration).length === 0,
        declaration.name === code.kernel.name ? ARGUMENTS : STATE,
      );
    }
    for (const call of code.nodes.filter((node) => code.own.has(calleeOf(node) ?? '')))
      append(tokenAt(code.source, bare(call.children[0]).start) + 1, call.children.length === 1, 'zescope');
    this.#enterAndLeave(bodyOf(code.kernel)!);
  }

  #enterAndLeave(body: Node): void {
    const member = 'get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2))';
    const state = `{zescope_zero, zescope_setting, 0, (uint)(${member}) % ${this.width}, ${member}, zescope_scratch}`;
    const enter = `{ struct zescope_state zescope_own = ${state}; ${STATE} = &zescope_own; ${this.#starts.join(' ')}`;
    const keep = 'if (zescope->sink == 0x9e3779b9 + zescope->zero) zescope->scratch[0] = 1;';
    const leave = `${this.define('void', '', this.#wraps.some(usesSink) ? keep : '')}(zescope)`;
    this.replace({ start: body.start, end: body.start + 1 }, enter);
    this.replace({ start: body.end - 1, end: body.end }, `${leave}; }`);
    for (const { kind, start, end, children } of this.code.nodes)
      if (kind === 'ReturnStmt' && children.length === 0 && start > body.start && end < body.end)
        this.wrap({ start, end: this.code.nextToken(end, ';').end }, `{ ${leave}; `, ' }');
  }
}

const usesSink = ({ before }: { before: string }): boolean => before.includes('zescope->sink');

/** As the user wrote it, before any conversion to the built-in function's parameter. */
function pointeeOf(pointer: Node): string {
  const isConverted = pointer.kind === 'ImplicitCastExpr' && /NoOp|AddressSpace|BitCast/.test(pointer.operator!);
  return isConverted ? pointeeOf(pointer.children[0]) : pointer.plainType.replace(/ ?\*[^*]*$/, '');
}
