// Declarations of the functions that Intel's compiler has, where clang lacks them or some of their overloads.
import type { Outline } from '../source/outline.ts';

type Overloads = (...captured: string[]) => [result: string, parameters: string][];

const INTEGERS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];
const FLOATS = ['half', 'float', 'double'];
const OPTIONAL_TYPES: Record<string, string> = { half: 'cl_khr_fp16', double: 'cl_khr_fp64' };
const sized = (scalar: string, length: number): string => (length === 1 ? scalar : `${scalar}${length}`);
const vectors = (scalars: string[], lengths = [1, 2, 3, 4, 8, 16]): string[] =>
  scalars.flatMap((scalar) => lengths.map((length) => sized(scalar, length)));
const forAny = (
  parameters: (type: string) => string,
  types = vectors([...INTEGERS, ...FLOATS]),
): ReturnType<Overloads> => types.map((type) => [type, parameters(type)]);
const forScalars = (more = ''): ReturnType<Overloads> => forAny((type) => type + more, [...INTEGERS, ...FLOATS]);

const BLOCK_ELEMENTS: Record<string, string> = { uc: 'uchar', us: 'ushort', ui: 'uint', ul: 'ulong' };

const blockAccess: Overloads = (direction, suffix = 'ui', length = '') => {
  const element = BLOCK_ELEMENTS[suffix];
  const isRead = direction === 'read';
  const places = [
    ...['global', 'local'].map((space) => `${isRead ? 'const ' : ''}${space} ${element} *`),
    `${isRead ? 'read' : 'write'}_only image2d_t, int2`,
  ];
  return places.map((place) => (isRead ? [element + length, place] : ['void', `${place}, ${element}${length}`]));
};

const matrixProduct: Overloads = (formatA, formatB) =>
  [1, 2, 4, 8].flatMap((rows) => {
    const sign = (format: string): string => (format[0] === 'u' ? 'u' : '');
    const overload = (a: string, b: string, sum: string): [string, string] => [
      sized(sum, rows),
      `${a}, ${b}, ${sized(sum, rows)}`,
    ];
    if (formatA === 'tf32') return [overload(sized('float', Math.ceil(rows / 2)), 'float8', 'float')];
    const [narrow, wide] = ['short', 'int'].map((word) => sized(sign(formatA) + word, rows));
    const b = `${sign(formatB)}int8`;
    const sum = formatA.includes('f') ? 'float' : 'int';
    const shortSum = { bf16: 'short', f16: 'half' }[formatA];
    return [overload(narrow, b, sum), overload(wide, b, sum), ...(shortSum ? [overload(narrow, b, shortSum)] : [])];
  });

const dotProduct: Overloads = (accumulates) => [
  ...(accumulates
    ? []
    : FLOATS.flatMap((scalar) =>
        vectors([scalar], [1, 2, 3, 4]).map((type): [string, string] => [scalar, `${type}, ${type}`]),
      )),
  ...['uchar4, uchar4', 'char4, char4', 'uchar4, char4', 'char4, uchar4'].map((pair, at): [string, string] => {
    const sum = at === 0 ? 'uint' : 'int';
    return [sum, accumulates ? `${pair}, ${sum}` : pair];
  }),
];

/** A declared name hides all of clang's own overloads, so each set is whole. */
const FUNCTIONS: [RegExp, Overloads][] = [
  [/^get_(max_sub_group_size|(enqueued_)?num_sub_groups|sub_group_(size|id|local_id))$/, () => [['uint', 'void']]],
  [
    /^(intel_)?sub_group_(shuffle(_xor)?|(non_uniform_)?broadcast)$|^sub_group_shuffle_(up|down)$/,
    () => forAny((type) => `${type}, uint`),
  ],
  [/^intel_sub_group_shuffle_(up|down)$/, () => forAny((type) => `${type}, ${type}, uint`)],
  [/^(intel_)?sub_group_(reduce|scan_(in|ex)clusive)_(add|min|max)$/, () => forScalars()],
  [/^sub_group_(all|any)$/, () => [['int', 'int']]],
  [/^intel_sub_group_block_(read|write)(?:_(u[csil]))?(\d+)?$/, blockAccess],
  [/^intel_sub_group_block_prefetch_(u[csil])\d*$/, (suffix) => [['void', `const global ${BLOCK_ELEMENTS[suffix]} *`]]],
  [/^intel_sub_group_2d_block_prefetch_\w+$/, () => [['void', 'const global void *, int, int, int, int2']]],
  [
    /^intel_sub_group_2d_block_(read|write)_\w+$/,
    () => [['void', 'const global void *, int, int, int, int2, const private void *']],
  ],
  [/^intel_sub_group_([a-z]+\d+)_([a-z]+\d+)_(?:split_)?matrix_mad_k\d+$/, matrixProduct],
  [/^intel_convert_as_bfloat16\d*_float(\d*)$/, (length) => [[`float${length}`, `ushort${length}`]]],
  [/^intel_convert_bfloat16\d*_as_ushort(\d*)$/, (length) => [[`ushort${length}`, `float${length}`]]],
  [/^intel_convert_tfloat32\d*_as_float(\d*)$/, (length) => [[`float${length}`, `float${length}`]]],
  [
    /^intel_work_group_barrier_(arrive|wait)$/,
    () => [
      ['void', 'uint'],
      ['void', 'uint, int'],
    ],
  ],
  [/^dot(_acc_sat)?$/, dotProduct],
  [
    /^dot(_acc_sat)?_4x8packed_\w\w_(u?int)$/,
    (accumulates, sum) => [[sum, accumulates ? `uint, uint, ${sum}` : 'uint, uint']],
  ],
];

/** For those that a source calls and does not itself define. */
export function prototypesFor({ tokens, functions }: Outline, extensions: string[]): string {
  const lacking = Object.keys(OPTIONAL_TYPES).filter((type) => !extensions.includes(OPTIONAL_TYPES[type]));
  const called = new Set(tokens.filter((_, at) => tokens[at + 1]?.text === '(').map(({ text }) => text));
  for (const { name, body } of functions) if (body !== undefined) called.delete(name);
  const declarations = [...called].flatMap((name) =>
    FUNCTIONS.flatMap(([pattern, overloads]) => {
      const match = pattern.exec(name);
      return (match ? overloads(...match.slice(1)) : [])
        .filter(([result]) => !lacking.some((type) => result.startsWith(type)))
        .map(([result, parameters]) => `${result} __attribute__((overloadable, convergent)) ${name}(${parameters});\n`);
    }),
  );
  return declarations.join('');
}
