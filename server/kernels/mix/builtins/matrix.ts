// DPAS: a sub-group multiplies A (M × K) by B (K × its width) and adds the result to C. Each lane holds one column of
// B, C and the result. The elements of A lie row by row across the lanes.
import { times } from '../../../../shared/base/times.ts';
import type { Value } from '../machine/graph.ts';
import { Refusal } from '../refusal.ts';
import { type Builtin, type Call } from './call.ts';
import { fromBfloat16, toBfloat16 } from './conversions.ts';
import { shuffle } from './sub-groups.ts';

const bitsOf = (format: string): number => Number(/\d+/.exec(format)![0]);

/** As 32-bit integers or floats. */
function elementsOf({ graph }: Call, words: Value[], wordBits: number, format: string): Value[] {
  return graph.repack(words, wordBits, bitsOf(format)).map((x) => {
    if (format === 'bf16') return fromBfloat16(graph, x);
    if (format === 'f16') return graph.narrow(graph.widen(x, 16), 32);
    return format === 'tf32'
      ? graph.op('and', 32, x, 0xffffe000)
      : graph.resize(x, bitsOf(format), 32, format[0] === 'i');
  });
}

function multiply(call: Call, split: string | undefined, formatA: string, formatB: string, depth: string): Value[] {
  const { graph, args, types, result, width } = call;
  const needed = types[0].bits === 32 && formatA !== 'tf32' ? 8 : 16;
  if (split) throw new Refusal(`the model lacks ${call.name}, in which two sub-groups share a matrix`);
  if (width !== needed)
    throw new Refusal(`this ${call.name} needs sub-groups of ${needed} lanes, and these have ${width}`);
  const words = args[0].flatMap((word) => times(width, (lane) => shuffle(graph, word, lane)));
  const a = elementsOf(call, words, types[0].bits, formatA);
  const b = elementsOf(call, args[1], 32, formatB);
  const arithmetic = formatA.includes('f') ? 'fma' : 'mad';
  const isNarrow = result.bits === 16;
  return (isNarrow ? elementsOf(call, args[2], 16, formatA) : args[2]).map((start, row) => {
    const sum = b.reduce((total, x, k) => graph.op(arithmetic, 32, a[row * Number(depth) + k], x, total), start);
    if (!isNarrow) return sum;
    return formatA === 'bf16' ? toBfloat16(graph, sum) : graph.narrow(graph.widen(sum, 32), 16);
  });
}

export const matrix: Builtin[] = [
  {
    name: /^intel_sub_group_(?=\w+?_\w+?_(split_)?matrix)([iu][48]|bf16|f16|tf32)_([a-z]+\d+)_(?:split_)?matrix_mad_k(\d+)$/,
    counts: 'matrix',
    lower: multiply,
    work: ({ result }, ...[, format, , depth]) => ({
      count: format.includes('f') ? 'flops_matrix' : 'matrix_int_ops',
      amount: 2 * result.length * Number(depth),
    }),
  },
];
