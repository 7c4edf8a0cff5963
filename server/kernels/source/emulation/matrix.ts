// DPAS. A row of A and a column of B each fill eight 32-bit words. A work-item holds one column of B and of the result,
// and each row of A is spread over the sub-group, lowest columns first.
import { times } from '../../../../shared/base/times.ts';
import { rounding, tf32Conversion } from './conversions.ts';
import { define, rename, vectorOf, type Means, type Supplier } from './supplier.ts';

const NAME =
  /^intel_sub_group_(?:([iu]8)_([iu]8)_matrix_mad_k32|([iu]4)_([iu]4)_matrix_mad_k64|(b?f16)_(\5)_matrix_mad_k16)$/;
const TF32_NAME = 'intel_sub_group_tf32_tf32_matrix_mad_k8';
const ROWS = [1, 2, 4, 8];

const bitsOf = (type: string): number => Number(/\d+/.exec(type)![0]);
const sumTypeOf = (type: string): string => (type.includes('f') ? 'float' : 'int');
const component = (vector: string, length: number, at: number): string => (length > 1 ? `${vector}.s${at}` : vector);

/** The element at one place of a word. */
function element(type: string, word: string, at: number): string {
  const bits = bitsOf(type);
  if (type === 'tf32') return `as_float(${word} & 0xffffe000u)`;
  if (type === 'bf16') return `as_float(${word} >> ${16 * at} << 16)`;
  if (type === 'f16') return `vload_half(${at}, (const __private half*)&${word})`;
  const atTop = `${word} << ${32 - bits * (at + 1)}`;
  return type.startsWith('i') ? `(as_int(${atTop}) >> ${32 - bits})` : `(int)(${atTop} >> ${32 - bits})`;
}

function wordProduct(a: string, b: string): string {
  const type = sumTypeOf(a);
  const steps = times(32 / bitsOf(a), (at) => {
    const [x, y] = [element(a, 'a', at), element(b, 'b', at)];
    // Unsigned sums wrap, as the hardware's do.
    return type === 'float' ? `sum = fma(${x}, ${y}, sum);` : `sum = as_int(as_uint(sum) + as_uint(${x} * ${y}));`;
  });
  return define(`${type} zescope_dot_${a}_${b}(uint a, uint b, ${type} sum)`, ...steps, 'return sum;');
}

/** One row of A, of which each lane from `first` on holds `laneBits`, times this work-item's column. */
function rowProduct(a: string, b: string, laneBits: number): string {
  const type = sumTypeOf(a);
  const lane = (at: string): string => `sub_group_broadcast(a, first + ${at})`;
  const word = laneBits === 32 ? lane('i') : `${lane('2 * i')} | ${lane('2 * i + 1')} << 16`;
  return define(
    `${type} zescope_row${laneBits}_${a}_${b}(uint a, uint first, uint8 b, ${type} sum)`,
    // Unrolled, it takes several times as long to compile.
    '#pragma nounroll',
    `for (uint i = 0; i < 8; i++, b = b.s12345670) sum = zescope_dot_${a}_${b}(${word}, b.s0, sum);`,
    'return sum;',
  );
}

function overload(name: string, a: string, b: string, width: number, rows: number): string {
  const laneBits = 256 / width;
  const lane = laneBits === 32 ? 'int' : 'short';
  const signed = (type: string, scalar: string): string => (type.startsWith('u') ? `u${scalar}` : scalar);
  const sum = vectorOf(sumTypeOf(a), rows);
  const results = times(
    rows,
    (row) =>
      `zescope_row${laneBits}_${a}_${b}(as_u${lane}(${component('a', rows, row)}), 0, as_uint8(b), ${component('sum', rows, row)})`,
  );
  return define(
    `${sum} ${name}(${vectorOf(signed(a, lane), rows)} a, ${signed(b, 'int')}8 b, ${sum} sum)`,
    `return (${sum})(${results.join(',\n    ')});`,
  );
}

/** With sub-groups of 16 the sum may have the matrices' own type. It is rounded once, at the end. */
function narrowSums(name: string, type: string, { extensions }: Means): string[] {
  if (type === 'f16' && !extensions.includes('cl_khr_fp16')) return [];
  return ROWS.flatMap((rows) => {
    const [short, ushort, uint, half, float] = ['short', 'ushort', 'uint', 'half', 'float'].map((scalar) =>
      vectorOf(scalar, rows),
    );
    return type === 'f16'
      ? [
          '#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n',
          define(
            `${half} ${name}(${short} a, int8 b, ${half} sum)`,
            `return convert_${half}(${name}(a, b, convert_${float}(sum)));`,
          ),
        ]
      : [
          rounding(rows),
          define(
            `${short} ${name}(${short} a, int8 b, ${short} sum)`,
            `const ${float} wide = ${name}(a, b, as_${float}(convert_${uint}(as_${ushort}(sum)) << 16));`,
            `return as_${short}(convert_${ushort}(zescope_round(wide, 16) >> 16));`,
          ),
        ];
  });
}

export const matrixProducts: Supplier = {
  extension: 'cl_intel_subgroup_matrix_multiply_accumulate',
  widths: [8, 16],
  define(name, means) {
    const [a, b] = NAME.exec(name)?.slice(1).filter(Boolean) ?? [];
    if (!a) return undefined;
    return [
      wordProduct(a, b),
      rename(name),
      ...means.widths.flatMap((width) => [
        rowProduct(a, b, 256 / width),
        ...ROWS.map((rows) => overload(name, a, b, width, rows)),
        ...(width === 16 && a.includes('f') ? narrowSums(name, a, means) : []),
      ]),
    ];
  },
};

/** A row of eight fills half a sub-group, so the lower lanes hold the even rows and the upper lanes the odd. */
export const tf32Products: Supplier = {
  extension: 'cl_intel_subgroup_matrix_multiply_accumulate_tf32',
  widths: [16],
  define(name) {
    if (name !== TF32_NAME) return tf32Conversion(name);
    const overloads = ROWS.map((rows) => {
      const sum = vectorOf('float', rows);
      const results = times(
        rows,
        (row) =>
          `zescope_row32_tf32_tf32(as_uint(${component('a', rows / 2, row >> 1)}), ${8 * (row % 2)}, as_uint8(b), ${component('sum', rows, row)})`,
      );
      return define(
        `${sum} ${name}(${vectorOf('float', rows / 2)} a, float8 b, ${sum} sum)`,
        `return (${sum})(${results.join(',\n    ')});`,
      );
    });
    return [wordProduct('tf32', 'tf32'), rowProduct('tf32', 'tf32', 32), rename(name), ...overloads];
  },
};
