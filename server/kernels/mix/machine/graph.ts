// A kernel as the machine runs it: every call inlined, and every value a scalar that is assigned once.
import type { MixAccess } from '../../../../shared/kernels/mix/access.ts';
import type { Place } from '../ir/module.ts';
import { floatBits } from '../ir/syntax.ts';
import { GENERIC_SPACE } from '../ir/types.ts';
import { Refusal } from '../refusal.ts';

/** Far more than any kernel that a GPU's compiler would finish. */
const MAX_OPERATIONS = 3_000_000;

export interface Value {
  /** Its bits, with zeros above them. */
  constant?: bigint;
  block?: Block;
  /** The values that it is a choice between, or for an address the one that it is an offset from. */
  origins?: Value[];
  /** It depends on a work-item's id. */
  varying?: boolean;
}

/** A number stands for a constant. */
export type Input = Value | number | bigint;

/**
 * | Code | Inputs | Outputs |
 * |---|---|---|
 * | `arithmetic` | One to three. native/mix/arithmetic.cc names the kinds | The result |
 * | `load` | Addresses | As many consecutive scalars from each |
 * | `store` | An address and its site's `run` of scalars, any number of times | |
 * | `atomic` | Address, operand, value to compare with | The old value |
 * | `copy`, `fill` | Destination, source or byte, size | |
 * | `group_copy` | Destination, source, count, the step of each, element size | |
 * | `shuffle` | Value, lane | That lane's value |
 * | `ballot` | Condition | A bit for each lane |
 * | `fold`, `group_fold` | Value, identity, cluster size. For a group, the values come from `publish` | The total or scan |
 * | `item`, `group`, `clock` | | The linear local id, a group id, the operations so far |
 * | `fence` | | Nothing: it orders a sub-group's accesses |
 */
export interface Operation {
  code: string;
  arithmetic: string;
  bits: number;
  /** An access's site, a fold's kind or an axis. */
  detail: number;
  inputs: Value[];
  outputs: Value[];
  /** Whether its outputs differ between lanes, if that does not follow from its inputs. */
  varies?: boolean;
  /** The inputs that it follows from, if not all. */
  decidedBy?: Value[];
}

export interface Edge {
  from: Block;
  /** Lanes take the first edge whose value their selector has, or else the last. */
  value?: Value;
  target: Block;
  moves: { to: Value; from: Value }[];
}

/** Its blocks are consecutive, and only the last leads back to the first. */
export interface Loop {
  first: number;
  last: number;
  parent?: Loop;
  /** Lanes may leave it in different iterations. */
  divergent?: boolean;
}

/** One instruction of the source, as it is counted. */
export interface Issue {
  kind: 'alu' | 'branch' | 'barrier' | 'sub-group' | 'matrix';
  line: number;
  /** Its operands and results. */
  values: Value[];
  /** For one lane. */
  work?: { count: 'flops_fp16' | 'flops_fp32' | 'flops_fp64' | 'flops_matrix' | 'matrix_int_ops'; amount: number };
  /** Set if a GPU takes many instructions for each element. */
  slow?: { operation: string; elements: number };
  varying?: boolean;
}

export interface Block {
  index: number;
  loop?: Loop;
  operations: Operation[];
  issues: Issue[];
  ending: 'branch' | 'barrier' | 'await_copies' | 'unreachable';
  /** For a barrier its fences, and for awaited copies their site. */
  selector?: Value;
  edges: Edge[];
  /** Of its ending. */
  line: number;
}

export interface Pointer {
  address: Value;
  /** As the source declares it. */
  space?: number;
}

/** A place in the kernel that reads or writes. */
export interface Site extends Place, Pick<MixAccess, 'direction' | 'form'> {
  pointer: Pointer;
  alignment: number;
  run: number;
  block: Block;
  operation?: Operation;
  /** Its address or stored value is vector. */
  varying?: boolean;
  listsPrivate?: boolean;
}

type Traits = Partial<Pick<Operation, 'arithmetic' | 'bits' | 'detail' | 'varies'>>;
type SiteTraits = Partial<Pick<Site, 'form' | 'alignment' | 'run'>>;

const FOLDED: Record<string, (bits: number, ...operands: bigint[]) => bigint> = {
  add: (bits, a, b) => BigInt.asUintN(bits, a + b),
  mad: (bits, a, b, c) => BigInt.asUintN(bits, a * b + c),
  and: (_, a, b) => a & b,
  eq: (_, a, b) => BigInt(a === b),
  sext: (bits, a, mask) => BigInt.asIntN(bits, a) & mask,
};

export const maskOf = (bits: number): bigint => (1n << BigInt(bits)) - 1n;
export const contains = ({ first, last }: Loop, { index }: Block): boolean => first <= index && index <= last;

export class Graph {
  readonly blocks: Block[] = [];
  readonly sites: Site[] = [];
  /** Where operations go. */
  block: Block;
  loop?: Loop;
  place: Place = { line: 0, column: 0 };
  readonly #constants = new Map<bigint, Value>();
  readonly #hoisted = new Map<string, Value>();
  #operations = 0;

  constructor() {
    this.block = this.startBlock();
    this.continueAfter('branch');
  }

  startBlock(): Block {
    const { blocks, loop, place } = this;
    this.block = {
      index: blocks.length,
      loop,
      operations: [],
      issues: [],
      ending: 'branch',
      edges: [],
      line: place.line,
    };
    blocks.push(this.block);
    return this.block;
  }

  /** From the current block. Its target is set once that is known. */
  addEdge(value?: Value): Edge {
    const edge: Edge = { from: this.block, value, target: this.block, moves: [] };
    this.block.edges.push(edge);
    return edge;
  }

  /** Ends the block, and goes on in the next. */
  continueAfter(ending: Block['ending'], selector?: Input): Edge {
    Object.assign(this.block, { ending, selector: this.value(selector ?? 0), line: this.place.line });
    return Object.assign(this.addEdge(), { target: this.startBlock() });
  }

  value(input: Input, bits = 64): Value {
    if (typeof input === 'object') return input;
    const constant = BigInt.asUintN(bits, BigInt(input));
    if (!this.#constants.has(constant)) this.#constants.set(constant, { constant });
    return this.#constants.get(constant)!;
  }

  /** Computed once, as a work-item starts. */
  hoisted(key: string, make: () => Value): Value {
    if (!this.#hoisted.has(key)) {
      const { block } = this;
      this.block = this.blocks[0];
      this.#hoisted.set(key, make());
      this.block = block;
    }
    return this.#hoisted.get(key)!;
  }

  /** Throws once the kernel has grown past the limit. */
  grow(): void {
    if (++this.#operations > MAX_OPERATIONS) throw new Refusal('it is too large once its calls are inlined');
  }

  emit(code: string, inputs: Input[], outputs = 1, traits: Traits = {}): Operation {
    this.grow();
    const { block } = this;
    const { arithmetic = 'move', bits = 64, detail = 0, varies } = traits;
    if (bits > 64) throw new Refusal(`it computes on integers of ${bits} bits`);
    const operation: Operation = {
      code,
      arithmetic,
      bits,
      detail,
      varies,
      inputs: inputs.map((input) => this.value(input)),
      outputs: Array.from({ length: outputs }, () => ({ block })),
    };
    block.operations.push(operation);
    return operation;
  }

  /** Arithmetic on operands of that many bits. */
  op(arithmetic: string, bits: number, ...inputs: Input[]): Value {
    const values = inputs.map((input) => this.value(input, bits));
    const constants = values.flatMap(({ constant }) => constant ?? []);
    if (arithmetic in FOLDED && constants.length === values.length)
      return this.value(FOLDED[arithmetic](bits, ...constants));
    return this.emit('arithmetic', values, 1, { arithmetic, bits }).outputs[0];
  }

  /** Arithmetic on doubles, where a number stands for its own value. */
  readonly real = (arithmetic: string, ...inputs: (Value | number)[]): Value =>
    this.op(arithmetic, 64, ...inputs.map((input) => (typeof input === 'number' ? floatBits(input, 64) : input)));

  widen(value: Value, bits: number): Value {
    return bits === 64 ? value : this.op('widen', bits, value);
  }

  /** From a double. `rounding` counts from 0 through OpenCL's _rte, _rtz, _rtp and _rtn. */
  narrow(value: Value, bits: number, rounding = 0): Value {
    return bits === 64 ? value : this.op('narrow', bits, value, rounding);
  }

  resize(value: Value, from: number, to: number, signed = false): Value {
    if (to < from) return this.op('and', 64, value, maskOf(to));
    return signed && to > from ? this.op('sext', from, value, this.value(maskOf(to))) : value;
  }

  select(condition: Value, yes: Input, no: Input): Value {
    const origins = [this.value(yes), this.value(no)];
    if (condition.constant !== undefined) return origins[condition.constant ? 0 : 1];
    return Object.assign(this.op('select', 64, condition, ...origins), { origins });
  }

  /** `index` has 64 bits. */
  offset(address: Value, index: Input, step: Input = 1): Value {
    if (this.value(index).constant === 0n) return address;
    const moved = this.op('mad', 64, index, step, address);
    if (moved.constant === undefined) moved.origins = address.origins?.length === 1 ? address.origins : [address];
    return moved;
  }

  /** The same bits in scalars of another size, lowest first. */
  repack(values: Value[], from: number, to: number): Value[] {
    if (from === to) return values;
    return Array.from({ length: Math.floor((values.length * from) / to) }, (_, at) => {
      const first = Math.floor((at * to) / from);
      if (to < from) return this.resize(this.op('lshr', from, values[first], (at * to) % from), from, to);
      const parts = values.slice(first, first + to / from);
      return parts.reduce((low, part, index) => this.op('or', to, low, this.op('shl', to, part, index * from)));
    });
  }

  count(kind: Issue['kind'], values: Value[] = [], work?: Issue['work'], slow?: Issue['slow']): void {
    this.block.issues.push({ kind, line: this.place.line, values, work, slow });
  }

  /** Returns its number. */
  addSite(direction: Site['direction'], pointer: Pointer, traits: SiteTraits = {}): number {
    const { form = pointer.space === GENERIC_SPACE ? 'generic' : 'plain', alignment = 1, run = 1 } = traits;
    return this.sites.push({ ...this.place, direction, pointer, form, alignment, run, block: this.block }) - 1;
  }

  /** An operation on memory, at the sites that were added for it: `traits.detail` and any after it. */
  access(code: string, inputs: Input[], outputs: number, traits: Traits & { detail: number }): Value[] {
    const operation = this.emit(code, inputs, outputs, traits);
    for (const site of this.sites.slice(traits.detail)) site.operation = operation;
    return operation.outputs;
  }

  /** One access, for `run` scalars at each address. */
  load(pointer: Pointer, bits: number, traits: SiteTraits, addresses = [pointer.address]): Value[] {
    const detail = this.addSite('read', pointer, traits);
    return this.access('load', addresses, addresses.length * (traits.run ?? 1), { bits, detail });
  }

  /** One access, which shares the values out among the addresses. */
  store(pointer: Pointer, bits: number, values: Value[], traits: SiteTraits = {}, addresses = [pointer.address]): void {
    const run = values.length / addresses.length;
    const inputs = addresses.flatMap((address, at) => [address, ...values.slice(at * run, (at + 1) * run)]);
    this.access('store', inputs, 0, { bits, detail: this.addSite('write', pointer, { ...traits, run }) });
  }

  copy(to: Pointer, from: Pointer, size: Input): void {
    const detail = this.addSite('read', from);
    this.addSite('write', to);
    this.access('copy', [to.address, from.address, size], 0, { detail });
  }
}
