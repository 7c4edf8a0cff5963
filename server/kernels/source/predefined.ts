// The macros that a device's compiler would have defined, so that the user's #if sees the same.
import type { BuildOptions } from './options.ts';
import type { Target } from './target.ts';

const FLOAT_LIMITS = ['DIG', 'MANT_DIG', 'MAX_10_EXP', 'MAX_EXP', 'MIN_10_EXP', 'MIN_EXP', 'MAX', 'MIN', 'EPSILON'];
const CONSTANTS = 'E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2'.split(' ');

/** Each is defined as itself: it counts as defined, and the device's compiler gives its value. */
const LEFT_TO_THE_DEVICE = [
  ...FLOAT_LIMITS.flatMap((limit) => [`FLT_${limit}`, `DBL_${limit}`]),
  ...CONSTANTS.map((constant) => `M_${constant}_F`),
  ...'FLT_RADIX MAXFLOAT HUGE_VALF INFINITY NAN CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE'.split(' '),
];

const VALUES = {
  __OPENCL_VERSION__: 300,
  CHAR_BIT: 8,
  CHAR_MAX: 127,
  UCHAR_MAX: 255,
  SHRT_MAX: 32_767,
  USHRT_MAX: 65_535,
  INT_MAX: 2_147_483_647,
  INT_MIN: '(-2147483647 - 1)',
  UINT_MAX: '0xffffffff',
  LONG_MAX: '0x7fffffffffffffffL',
  ULONG_MAX: '0xffffffffffffffffUL',
  '__kernel_exec(x, type)': '__kernel',
  'kernel_exec(x, type)': '__kernel',
  ZESCOPE: 1,
  'ZESCOPE_PRAGMA(text)': '_Pragma(#text)',
  'ZESCOPE_BEGIN(name)': 'ZESCOPE_PRAGMA(zescope begin name)',
  'ZESCOPE_END(name)': 'ZESCOPE_PRAGMA(zescope end name)',
};

/** What an #if can work out: integers and operators, or nothing at all. */
const INTEGER_EXPRESSION = /^(\b(0x[\da-f]+|\d+)[ul]*\b|[-+*/%~!<>|&^() ])*$/i;

const safe = (names: string[]): string[] => names.filter((name) => /^\w+$/.test(name));

/** For a driver that lists none. */
const LIKELY_FEATURES = [
  ...['images', 'read_write_images', 'int64', 'generic_address_space', 'program_scope_global_variables'],
  ...['atomic_order_acq_rel', 'atomic_order_seq_cst', 'atomic_scope_device'],
].map((name) => `__opencl_c_${name}`);

/** In OpenCL C 3.0, clang wants these features to agree with their extensions, and no image feature without images. */
function consistentNames({ extensions, features }: Target): string[] {
  const paired = ['fp64', '3d_image_writes', ...(features ? [] : ['subgroups'])];
  const names = [
    ...extensions,
    ...(features ?? LIKELY_FEATURES).filter((name) => !paired.includes(name.replace('__opencl_c_', ''))),
    ...paired.filter((name) => extensions.includes(`cl_khr_${name}`)).map((name) => `__opencl_c_${name}`),
  ];
  return names.includes('__opencl_c_images') ? names : names.filter((name) => !/3d_image|read_write_image/.test(name));
}

/** With no target, clang enables every extension that it knows. */
export function extensionOptions(target?: Target): string[] {
  return target ? [`-cl-ext=${['-all', ...safe(consistentNames(target)).map((name) => `+${name}`)].join()}`] : [];
}

/** These replace clang's own macros too. */
function answeredMacros(macros: NonNullable<Target['macros']>): string {
  const lines = Object.entries(macros).flatMap(([name, value]) => [
    `#undef ${name}`,
    ...(value === null ? [] : [`#define ${name} ${INTEGER_EXPRESSION.test(value) ? value : name}`]),
  ]);
  const quietly = '#pragma clang diagnostic push\n#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"';
  return [quietly, ...lines, '#pragma clang diagnostic pop\n'].join('\n');
}

export function predefinedMacros({ clang }: BuildOptions, target?: Target): string {
  const hasDouble = target?.extensions.includes('cl_khr_fp64') ?? true;
  const kept = [...LEFT_TO_THE_DEVICE, ...(hasDouble ? CONSTANTS.map((constant) => `M_${constant}`) : [])];
  const hasFeatures = clang.findLast((option) => option.startsWith('-cl-std=')) === '-cl-std=CL3.0';
  const present = [...(target?.extensions ?? []), ...((hasFeatures && target?.features) || [])];
  const macros = [
    ...kept.map((name) => [name, name]),
    ...Object.entries(VALUES),
    ...safe(present).map((name) => [name, 1]),
    ...(target?.dialect === 'nvidia' ? [['__NV_CL_C_VERSION', 120]] : []),
  ];
  const assumed = macros.map(
    ([name, value]) => `#ifndef ${String(name).replace(/\(.*/, '')}\n#define ${name} ${value}\n#endif\n`,
  );
  return assumed.join('') + answeredMacros(target?.macros ?? {});
}
