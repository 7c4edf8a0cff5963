// bfloat16 and tf32 are floats with 7 and 10 bits of fraction. Both round to nearest, and ties to even.
import { define, rename, vectorOf, type Supplier } from './supplier.ts';

const LENGTH = '(|2|3|4|8|16)';
const TO_BFLOAT = new RegExp(`^intel_convert_bfloat16${LENGTH}_as_ushort\\1$`);
const FROM_BFLOAT = new RegExp(`^intel_convert_as_bfloat16${LENGTH}_float\\1$`);
const TO_TF32 = new RegExp(`^intel_convert_tfloat32${LENGTH}_as_float\\1$`);

/** Defines `zescope_round(x, dropped)`: the bits of x, rounded so that the lowest `dropped` are 0. */
export function rounding(length: number | string): string {
  const [float, uint] = [vectorOf('float', length), vectorOf('uint', length)];
  return define(
    `${uint} zescope_round(${float} x, uint dropped)`,
    `const ${uint} bits = as_${uint}(x);`,
    `const ${uint} nearest = bits + ((1u << (dropped - 1)) - 1) + (bits >> dropped & 1);`,
    // Rounding could turn a NaN into infinity.
    'return ((bits & 0x7fffffffu) > 0x7f800000u ? bits | 0x400000u : nearest) >> dropped << dropped;',
  );
}

export const bfloat16: Supplier = {
  extension: 'cl_intel_bfloat16_conversions',
  define(name) {
    const length = (TO_BFLOAT.exec(name) ?? FROM_BFLOAT.exec(name))?.[1];
    if (length === undefined) return undefined;
    const [float, ushort, uint] = ['float', 'ushort', 'uint'].map((scalar) => vectorOf(scalar, length));
    return TO_BFLOAT.test(name)
      ? [
          rounding(length),
          rename(name),
          define(`${ushort} ${name}(${float} x)`, `return convert_${ushort}(zescope_round(x, 16) >> 16);`),
        ]
      : [rename(name), define(`${float} ${name}(${ushort} x)`, `return as_${float}(convert_${uint}(x) << 16);`)];
  },
};

export function tf32Conversion(name: string): string[] | undefined {
  const length = TO_TF32.exec(name)?.[1];
  if (length === undefined) return undefined;
  const float = vectorOf('float', length);
  return [
    rounding(length),
    rename(name),
    define(`${float} ${name}(${float} x)`, `return as_${float}(zescope_round(x, 13));`),
  ];
}
