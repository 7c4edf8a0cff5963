// Functions of integers, and those that only move bits about.
import { maskOf, type Graph, type Input, type Value } from '../machine/graph.ts';
import { elementwise, pick } from '../machine/instructions.ts';
import { oneOf, type Builtin, type Call, type Lowered } from './call.ts';

/** Arithmetic at one width. A name that starts with `?` takes the operands' sign. */
interface Integers {
  (name: string, ...operands: Input[]): Value;
  graph: Graph;
  bits: number;
  signed: boolean;
}
type Formula = (i: Integers, ...operands: Value[]) => Value;

function integersOf(graph: Graph, bits: number, signed: boolean): Integers {
  const compute = (name: string, ...operands: Input[]): Value =>
    graph.op(name.replace('?', signed ? 's' : 'u'), bits, ...operands);
  return Object.assign(compute, { graph, bits, signed });
}

const half = (i: Integers, x: Value): Value => i(i.signed ? 'ashr' : 'lshr', x, 1);
const isNegative: Formula = (i, x) => i('slt', x, 0);
/** The largest signed value, or the smallest if `x` is negative. */
const limitLike: Formula = (i, x) => i('add', maskOf(i.bits - 1), isNegative(i, x));

const overflowsAdding: Formula = (i, a, b) =>
  i.signed ? i('xor', i('slt', i('add', a, b), a), isNegative(i, b)) : i('ult', i('add', a, b), a);
const overflowsSubtracting: Formula = (i, a, b) =>
  i.signed ? i('xor', i('slt', a, i('sub', a, b)), isNegative(i, b)) : i('ult', a, b);
const overflowsMultiplying: Formula = (i, a, b) =>
  i('ne', i('?mul_hi', a, b), i.signed ? i('ashr', i('mul', a, b), i.bits - 1) : 0);
const OVERFLOWS: Record<string, Formula> = {
  add: overflowsAdding,
  sub: overflowsSubtracting,
  mul: overflowsMultiplying,
};

const addSaturating: Formula = (i, a, b) =>
  i('select', overflowsAdding(i, a, b), i.signed ? limitLike(i, a) : -1, i('add', a, b));

/** The upper half of `high` and `low` side by side, shifted left. */
const funnel: Formula = (i, high, low, count) => {
  const by = i('urem', count, i.bits);
  return i('select', by, i('or', i('shl', high, by), i('lshr', low, i('sub', i.bits, by))), high);
};

const reversed =
  (unit: number): Formula =>
  ({ graph, bits }, x) =>
    graph.repack(graph.repack([x], bits, unit).toReversed(), unit, bits)[0];
const fieldMask: Formula = (i, count) => i('select', i('ult', count, i.bits), i('sub', i('shl', 1, count), 1), -1);

const FORMULAS: Record<string, Formula> = {
  abs: (i, x) => (i.signed ? i('smax', x, i('sub', 0, x)) : x),
  abs_diff: (i, a, b) => i('sub', i('?max', a, b), i('?min', a, b)),
  add_sat: addSaturating,
  sub_sat: (i, a, b) => i('select', overflowsSubtracting(i, a, b), i.signed ? limitLike(i, a) : 0, i('sub', a, b)),
  mad_sat(i, a, b, c) {
    const [product, low] = [i('mul', a, b), i('mad', a, b, c)];
    const upper = i('add', i('?mul_hi', a, b), i('ult', low, product));
    const high = i.signed ? i('sub', upper, isNegative(i, c)) : upper;
    const fits = i('eq', high, i.signed ? i('ashr', low, i.bits - 1) : 0);
    return i('select', fits, low, i.signed ? limitLike(i, high) : -1);
  },
  hadd: (i, a, b) => i('add', i('and', a, b), half(i, i('xor', a, b))),
  rhadd: (i, a, b) => i('sub', i('or', a, b), half(i, i('xor', a, b))),
  min: (i, a, b) => i('?min', a, b),
  max: (i, a, b) => i('?max', a, b),
  clamp: (i, x, low, high) => i('?min', i('?max', x, low), high),
  mul_hi: (i, a, b) => i('?mul_hi', a, b),
  mad_hi: (i, a, b, c) => i('add', i('?mul_hi', a, b), c),
  mul24: (i, a, b) => i('mul', a, b),
  mad24: (i, a, b, c) => i('mad', a, b, c),
  clz: (i, x) => i('clz', x),
  ctz: (i, x) => i('ctz', x),
  popcount: (i, x) => i('popcount', x),
  rotate: (i, x, count) => funnel(i, x, x, count),
  fshl: funnel,
  fshr: (i, high, low, count) => i('select', i('urem', count, i.bits), funnel(i, high, low, i('sub', 0, count)), low),
  bswap: reversed(8),
  bit_reverse: reversed(1),
  upsample: ({ graph, bits }, high, low) => graph.repack([low, high], bits, 2 * bits)[0],
  bitselect: (i, a, b, c) => i('xor', a, i('and', i('xor', a, b), c)),
  bitfield_extract_unsigned: (i, x, offset, count) => i('and', i('lshr', x, offset), fieldMask(i, count)),
  bitfield_extract_signed: (i, x, offset, count) =>
    i('select', count, i('ashr', i('shl', x, i('sub', i.bits, i('add', offset, count))), i('sub', i.bits, count)), 0),
  bitfield_insert: (i, x, field, offset, count) =>
    FORMULAS.bitselect(i, x, i('shl', field, offset), i('shl', fieldMask(i, count), offset)),
};

/** What the optimizer calls some of them. */
const LLVM_NAMES: Record<string, string> = {
  ctlz: 'clz',
  cttz: 'ctz',
  ctpop: 'popcount',
  bitreverse: 'bit_reverse',
  'add.sat': 'add_sat',
  'sub.sat': 'sub_sat',
};

function apply({ graph, args, types }: Call, formula: Formula, signed: boolean): Value[] {
  return elementwise(args, (...operands) => formula(integersOf(graph, types[0].bits, signed), ...operands));
}

/** `signs` is as in the packed functions' names, such as `us`. */
function dotProduct({ graph, args, types, unsigned }: Call, signs?: string): Value[] {
  const isSigned = (at: number): boolean => (signs ? signs[at] === 's' : !unsigned[at]);
  const [a, b] = [0, 1].map((at) =>
    graph.repack(args[at], types[at].bits, 8).map((x) => graph.resize(x, 8, 32, isSigned(at))),
  );
  const sum = a.reduce((total, x, at) => graph.op('mad', 32, x, b[at], total), graph.value(0));
  return [args[2] ? addSaturating(integersOf(graph, 32, isSigned(0) || isSigned(1)), sum, args[2][0]) : sum];
}

export const integers: Builtin[] = [
  { name: oneOf(Object.keys(FORMULAS)), lower: (call, name) => apply(call, FORMULAS[name], !call.unsigned[0]) },
  {
    name: /^llvm\.(?:([su])(?=min|max|add|sub))?(min|max|abs|add\.sat|sub\.sat|ctlz|cttz|ctpop|fshl|fshr|bswap|bitreverse)$/,
    lower: (call, sign, name) => apply(call, FORMULAS[LLVM_NAMES[name] ?? name], sign !== 'u'),
  },
  {
    name: /^llvm\.([su])(add|sub|mul)\.with\.overflow$/,
    lower: (call, sign, name) =>
      [(i: Integers, a: Value, b: Value) => i(name, a, b), OVERFLOWS[name]].flatMap((one) =>
        apply(call, one, sign === 's'),
      ),
  },
  {
    name: /^llvm\.([su])cmp$/,
    lower: (call, sign) =>
      apply(call, (i, a, b) => i.graph.op('sub', call.result.bits, i('?lt', b, a), i('?lt', a, b)), sign === 's'),
  },
  { name: /^dot(?:_acc_sat)?(?:_4x8packed_(\w\w)_u?int)?$/, lower: dotProduct },
  {
    name: /^select$/,
    // In a vector only the condition's top bit counts.
    lower: ({ graph, args, types: [, , { bits, length }] }) =>
      elementwise(args, (no, yes, condition) =>
        graph.select(length > 1 ? graph.op('slt', bits, condition, 0) : condition, yes, no),
      ),
  },
  {
    name: /^(any|all)$/,
    lower: ({ graph, args, types: [{ bits }] }, name) => [
      graph.op(
        'slt',
        bits,
        args[0].reduce((a, b) => graph.op(name === 'any' ? 'or' : 'and', bits, a, b)),
        0,
      ),
    ],
  },
  {
    name: /^shuffle2?$/,
    lower({ graph, args }: Call): Lowered {
      const elements = args.slice(0, -1).flat();
      return args.at(-1)!.map((index) => pick(graph, elements, graph.op('and', 64, index, elements.length - 1)));
    },
  },
];
