// LLVM's instructions that only compute, on scalars.
import type { Instruction } from '../ir/syntax.ts';
import { PRIVATE_SPACE, memberOf, scalarsIn, type Type } from '../ir/types.ts';
import { Refusal } from '../refusal.ts';
import type { Graph, Issue, Value } from './graph.ts';

type Lowering = (graph: Graph, operands: Value[][], instruction: Instruction) => Value[];

/** The same for each element, where a scalar operand goes with all of them. */
export function elementwise(operands: Value[][], compute: (...elements: Value[]) => Value): Value[] {
  const length = Math.max(...operands.map((operand) => operand.length));
  return Array.from({ length }, (_, at) => compute(...operands.map((operand) => operand[at] ?? operand[0])));
}

export function flopsIn({ bits }: Type, amount: number): Issue['work'] {
  return { count: bits === 16 ? 'flops_fp16' : bits === 32 ? 'flops_fp32' : 'flops_fp64', amount };
}

function compareIntegers(graph: Graph, predicate: string, bits: number, a: Value, b: Value): Value {
  return predicate[1] === 'g' ? graph.op(predicate.replace('g', 'l'), bits, b, a) : graph.op(predicate, bits, a, b);
}

const OPPOSITES: Record<string, string> = {
  ueq: 'one',
  une: 'oeq',
  ult: 'oge',
  ule: 'ogt',
  ugt: 'ole',
  uge: 'olt',
  uno: 'ord',
};

export function compareFloats(graph: Graph, predicate: string, bits: number, a: Value, b: Value): Value {
  const holds = (other: string, x = a, y = b): Value => compareFloats(graph, other, bits, x, y);
  if (predicate in OPPOSITES) return graph.op('xor', 1, holds(OPPOSITES[predicate]), 1);
  if (predicate === 'one') return graph.op('or', 1, holds('olt'), holds('ogt'));
  if (predicate === 'ord') return graph.op('and', 1, holds('oeq', a, a), holds('oeq', b, b));
  if (predicate === 'true' || predicate === 'false') return graph.value(Number(predicate === 'true'));
  return compareIntegers(graph, `f${predicate.slice(1)}`, bits, a, b);
}

const CASTS: Record<string, (graph: Graph, value: Value, from: number, to: number) => Value> = {
  trunc: (graph, value, from, to) => graph.resize(value, from, to),
  zext: (_, value) => value,
  sext: (graph, value, from, to) => graph.resize(value, from, to, true),
  fpext: (graph, value, from, to) => graph.narrow(graph.widen(value, from), to),
  fptrunc: (graph, value, from, to) => graph.narrow(graph.widen(value, from), to),
  fptosi: (graph, value, from, to) => graph.op('to_signed', to, graph.widen(value, from)),
  fptoui: (graph, value, from, to) => graph.op('to_unsigned', to, graph.widen(value, from)),
  sitofp: (graph, value, from, to) => graph.narrow(graph.op('from_signed', from, value), to),
  uitofp: (graph, value, from, to) => graph.narrow(graph.op('from_unsigned', from, value), to),
  fneg: (graph, value, bits) => graph.op('xor', bits, value, 1n << BigInt(bits - 1)),
};

function address(graph: Graph, [[base], ...indices]: Value[][], { element, operands }: Instruction): Value[] {
  let type = element!;
  let fixed = 0n;
  indices.forEach(([index], at) => {
    if (at > 0 && type.fields) {
      const member = memberOf(type, Number(index.constant));
      fixed += BigInt(member.offset);
      type = member.type;
      return;
    }
    if (at > 0) type = type.element!;
    const wide = graph.resize(index, operands[at + 1].type.bits, 64, true);
    if (wide.constant === undefined) base = graph.offset(base, wide, type.size);
    else fixed += wide.constant * BigInt(type.size);
  });
  return [graph.offset(base, fixed)];
}

/** Where a member's scalars start among those of an aggregate, and how many it has. */
function extentOf(type: Type, indices: number[]): [number, number] {
  let start = 0;
  for (const index of indices) {
    for (let before = 0; before < index; before++) start += scalarsIn(memberOf(type, before).type);
    type = memberOf(type, index).type;
  }
  return [start, scalarsIn(type)];
}

/** The element that an index names. */
export function pick(graph: Graph, elements: Value[], index: Value): Value {
  return elements.reduce((chosen, element, at) => graph.select(graph.op('eq', 64, index, at), element, chosen));
}

const unchanged: Lowering = (_, [value]) => value;
const resized: Lowering = (graph, [values], { operands, type }) =>
  values.map((value) => graph.resize(value, operands[0].type.bits, type.bits));

/** These cost nothing on a GPU. */
const FREE: Record<string, Lowering> = {
  addrspacecast: unchanged,
  freeze: unchanged,
  ptrtoint: resized,
  inttoptr: resized,
  bitcast: (graph, [value], { operands, type }) => graph.repack(value, operands[0].type.bits, type.bits),
  extractelement: (graph, [vector, [index]]) => [pick(graph, vector, index)],
  insertelement: (graph, [vector, [value], [index]]) =>
    vector.map((old, at) => graph.select(graph.op('eq', 64, index, at), value, old)),
  shufflevector: (_, [first, second, mask]) => mask.map(({ constant }) => [...first, ...second][Number(constant)]),
  extractvalue(_, [whole], { type, indices }) {
    const [start, length] = extentOf(type, indices!);
    return whole.slice(start, start + length);
  },
  insertvalue: (_, [whole, part], { type, indices }) => whole.toSpliced(...extentOf(type, indices!), ...part),
};

const INTEGER_ARITHMETIC = /^(add|sub|mul|[su]div|[su]rem|and|or|xor|shl|[la]shr)$/;
const FLOAT_ARITHMETIC = /^f(add|sub|mul|div|rem)$/;

function onElements(graph: Graph, { opcode, type, operands, name }: Instruction): (...elements: Value[]) => Value {
  const { bits } = operands[0].type;
  if (opcode === 'frem')
    return (a, b) => graph.narrow(graph.real('fmod', graph.widen(a, bits), graph.widen(b, bits)), bits);
  if (INTEGER_ARITHMETIC.test(opcode) || FLOAT_ARITHMETIC.test(opcode)) return (a, b) => graph.op(opcode, bits, a, b);
  if (opcode === 'icmp') return (a, b) => compareIntegers(graph, name!, bits, a, b);
  if (opcode === 'fcmp') return (a, b) => compareFloats(graph, name!, bits, a, b);
  if (opcode === 'select') return (condition, yes, no) => graph.select(condition, yes, no);
  if (opcode in CASTS) return (value) => CASTS[opcode](graph, value, bits, type.bits);
  throw new Refusal(`the model lacks LLVM’s instruction ${opcode}`);
}

export function compute(graph: Graph, instruction: Instruction, operands: Value[][]): Value[] {
  if (instruction.opcode in FREE) return FREE[instruction.opcode](graph, operands, instruction);
  if (instruction.opcode === 'getelementptr') return address(graph, operands, instruction);
  return elementwise(operands, onElements(graph, instruction));
}

/** `isPrivate` says whether a pointer is known to lead to a private variable, whose elements are registers. */
export function countComputation(
  graph: Graph,
  { opcode, type, operands }: Instruction,
  values: Value[][],
  isPrivate: (address: Value) => boolean,
): void {
  if (opcode in FREE) return;
  if (opcode === 'getelementptr') {
    const staysPut = operands.slice(1).every((index) => index.kind === 'number' && index.bits === 0n);
    if (staysPut || type.space === PRIVATE_SPACE || isPrivate(values[0][0])) return;
  }
  const work = FLOAT_ARITHMETIC.test(opcode) ? flopsIn(type, type.length) : undefined;
  // A compiler turns a division by a constant into a multiplication.
  const divides = /^[fsu](div|rem)$/.test(opcode) && operands[1].kind !== 'number';
  const operation = opcode[0] === 'f' ? 'division' : 'integer division';
  graph.count('alu', values.flat(), work, divides ? { operation, elements: type.length } : undefined);
}
