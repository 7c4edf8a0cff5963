// Libraries such as oneDNN declare and call the `__builtin_IB_` functions from which Intel's compiler builds its
// extensions. Where that compiler does not run the kernel, each declaration becomes a definition that calls the extension.
import { codeOf, outline, type FunctionOutline, type Outline } from '../outline.ts';
import type { Target } from '../target.ts';
import { applyEdits, before, closing, erase, instead, type Edit, type Token } from '../tokens.ts';
import { vectorOf } from './supplier.ts';

/** Of one length, so that columns stay as they are. */
const [THEIRS, OURS] = ['__builtin_IB_', '__zescope_IB_'];

const ELEMENTS: Record<string, [suffix: string, type: string]> = {
  b: ['_uc', 'uchar'],
  h: ['_us', 'ushort'],
  '': ['', 'uint'],
  l: ['_ul', 'ulong'],
};
const UNSIGNED: Record<string, string> = { 8: 'uchar', 16: 'ushort', 32: 'uint' };
const MATRIX_TYPES: Record<string, string> = { s8: 'i8', u8: 'u8', s4: 'i4', u4: 'u4', bf: 'bf16', hf: 'f16' };

/** The parameters are p0, p1 and so on, and the result has the type R. */
type Body = (...captured: string[]) => string;

const returning = (value: string): string => `return __builtin_astype(${value}, R);`;
const lengthIn = (count: string): string => (count === '1' ? '' : count);

/** The internal functions take the region's sizes less one. */
const tile = (operation: string, shape: string, data = ''): string =>
  `intel_sub_group_2d_block_${operation}_${shape}c((__global void*)p0, p1 + 1, p2 + 1, p3 + 1, p4${data});`;
const readTile = (operation: string, shape: string, bits: string): string =>
  `R r; ${tile(operation, shape, `, (__private ${UNSIGNED[bits]}*)&r`)} return r;`;

function matrixProduct(wide: string, formatA: string, formatB: string, rows: string): string {
  const [a, b] = [MATRIX_TYPES[formatA], MATRIX_TYPES[formatB]];
  const sign = (format: string): string => (format[0] === 'u' ? 'u' : '');
  const depth = 256 / Number(/\d+/.exec(a)![0]);
  const operands = [
    `as_${vectorOf(sign(a) + (wide ? 'short' : 'int'), rows)}(p1)`,
    `as_${sign(b)}int8(p2)`,
    `as_${vectorOf(a.includes('f') ? 'float' : 'int', rows)}(p0)`,
  ];
  return returning(`intel_sub_group_${a}_${b}_matrix_mad_k${depth}(${operands.join(', ')})`);
}

const BODIES: [RegExp, Body][] = [
  [/^ftobf_(\d+)$/, (count) => returning(`intel_convert_bfloat16${lengthIn(count)}_as_ushort${lengthIn(count)}(p0)`)],
  [
    /^bftof_(\d+)$/,
    (count, length = lengthIn(count)) =>
      `return intel_convert_as_bfloat16${length}_float${length}(as_ushort${length}(p0));`,
  ],
  [
    /^simd_block_(read|write)_(\d+)_(global|local)(?:_([bhl]))?$/,
    (direction, count, space, size = '') => {
      const [suffix, type] = ELEMENTS[size];
      const call = `intel_sub_group_block_${direction}${suffix}${lengthIn(count)}((__${space} ${type}*)p0`;
      return direction === 'read' ? returning(`${call})`) : `${call}, as_${vectorOf(type, count)}(p1));`;
    },
  ],
  [
    /^subgroup_block_read_flat_u(8|16|32)_m(\d+)k(\d+)v(\d)$/,
    (bits, rows, columns, blocks) =>
      readTile('read', `${bits}b_${rows}r${columns}x${blocks}`, bits === '8' && columns === '32' ? '16' : bits),
  ],
  [
    /^subgroup_block_read_flat_transform_u(8|16)_k(\d+)(?:v(\d))?$/,
    (bits, rows, blocks = '1') => readTile('read_transform', `${bits}b_${rows}r16x${blocks}`, '32'),
  ],
  [/^subgroup_block_read_flat_transpose_u32_k8$/, () => readTile('read_transpose', '32b_16r8x1', '32')],
  [
    /^subgroup_block_write_flat_u(8|16|32)_m(\d+)k(\d+)v1$/,
    (bits, rows, columns) =>
      tile('write', `${bits}b_${rows}r${columns}x1`, `, (__private ${UNSIGNED[columns === '32' ? 16 : bits]}*)&p5`),
  ],
  [/^(subgroup_block_read|lsc)_prefetch_\w+$/, () => ''],
  [/^sub_group(16)?_idpas_([su][48])_([su][48])_8_([1248])$/, matrixProduct],
  [/^sub_group(16)?_fdpas_(?:f_f_)?(bf|hf)_(\2)_8_([1248])$/, matrixProduct],
];

/** The instruction mix has these itself, since a loop of compare-and-swap would count as many atomics. */
const ONLY_ON_CPU: [RegExp, Body][] = [
  [
    /^atomic_(add|min|max)_(global|local)_f32$/,
    (operator, space) => {
      const result = operator === 'add' ? 'as_float(old) + p1' : `f${operator}(as_float(old), p1)`;
      return (
        `volatile __${space} uint* at = (volatile __${space} uint*)p0; uint old, found = atomic_or(at, 0); ` +
        `do found = atomic_cmpxchg(at, old = found, as_uint(${result})); while (found != old); return as_float(old);`
      );
    },
  ],
];

function bodyOf(name: string, { runsOnCpu }: Target): string | undefined {
  if (!name.startsWith(THEIRS)) return undefined;
  for (const [pattern, body] of runsOnCpu ? [...BODIES, ...ONLY_ON_CPU] : BODIES) {
    const match = pattern.exec(name.slice(THEIRS.length));
    if (match) return body(...match.slice(1));
  }
  return undefined;
}

/** Without attributes and `extern`. */
function typeIn(tokens: Token[]): string {
  const words: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (tokens[at].text.startsWith('__attribute')) at = closing(tokens, at + 1);
    else if (tokens[at].text !== 'extern') words.push(tokens[at].text);
  }
  return words.join(' ');
}

/** The source's own types are kept, since sources differ in their signs. */
function definitionOf({ tokens }: Outline, { name, first, parameters }: FunctionOutline, body: string): string {
  const result = typeIn(tokens.slice(first, parameters - 1));
  const declared = typeIn(tokens.slice(parameters + 1, closing(tokens, parameters))).split(' , ');
  // A parameter's name is a last word that follows a whole type.
  const named =
    /^(.*(?:\*|\b(?!(?:const|volatile|enum|(?:un)?signed|_*(?:global|local|private))\b)\w+)) (?!(?:const|restrict|int|long)$)\w+$/;
  const list = declared.map((parameter, at) => `${named.exec(parameter)?.[1] ?? parameter} p${at}`);
  const head = `static __attribute__((nodebug)) ${result} ${name.replace(THEIRS, OURS)}(${list.join(', ')})`;
  return `${head} { typedef ${result} R; ${body} }`;
}

/** Defines those that these kernels reach, or that any kernel does if none is named. The others stay as they are. */
export function withInternalBuiltins(source: Outline, wanted: string[], target?: Target): Outline {
  const { text, tokens, functions } = source;
  if (!(target?.runsOnCpu || target?.prelude) || !text.includes(THEIRS)) return source;
  const kernels = wanted.length > 0 ? wanted : functions.filter(({ isKernel }) => isKernel).map(({ name }) => name);
  const reached = new Set(kernels.flatMap((kernel) => codeOf(source, kernel)));
  const defined = new Set<string>();
  const edits: Edit[] = [];
  const declarations = new Set<Token>();
  for (const one of functions) {
    const body = one.body === undefined && reached.has(one.name) ? bodyOf(one.name, target) : undefined;
    if (body === undefined) continue;
    if (!defined.has(one.name)) edits.push(before(tokens[one.first], definitionOf(source, one, body)));
    edits.push(erase(text, tokens[one.first], tokens[one.last]));
    defined.add(one.name);
    declarations.add(tokens[one.parameters - 1]);
  }
  const calls = tokens.filter((token) => defined.has(token.text) && !declarations.has(token));
  return outline(applyEdits(text, [...edits, ...calls.map((call) => instead(call, call.text.replace(THEIRS, OURS)))]));
}
