// The macros that a device's compiler would have defined, so that the user's #if sees the same.
import type { KernelDevice } from '../../../shared/kernels/device.ts';

export type Target = Pick<KernelDevice, 'dialect' | 'extensions'>;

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

const safeExtensions = (target: Target): string[] => target.extensions.filter((name) => /^\w+$/.test(name));

/** With no target, clang enables every extension that it knows. */
export function extensionOptions(target?: Target): string[] {
  if (!target) return [];
  const has = (name: string): boolean => target.extensions.includes(name);
  // OpenCL C 3.0 wants each of these features to agree with its extension.
  const features = [
    ...['__opencl_c_images', '__opencl_c_int64', '__opencl_c_generic_address_space'],
    ...['__opencl_c_atomic_order_acq_rel', '__opencl_c_atomic_order_seq_cst', '__opencl_c_atomic_scope_device'],
    '__opencl_c_program_scope_global_variables',
    ...(has('cl_khr_fp64') ? ['__opencl_c_fp64'] : []),
    ...(has('cl_khr_3d_image_writes') ? ['__opencl_c_3d_image_writes'] : []),
    ...(has('cl_khr_subgroups') ? ['__opencl_c_subgroups'] : []),
  ];
  return [`-cl-ext=-all,${[...safeExtensions(target), ...features].map((name) => `+${name}`).join(',')}`];
}

export function predefinedMacros(target?: Target): string {
  const hasDouble = target?.extensions.includes('cl_khr_fp64') ?? true;
  const kept = [...LEFT_TO_THE_DEVICE, ...(hasDouble ? CONSTANTS.map((constant) => `M_${constant}`) : [])];
  const macros = [
    ...kept.map((name) => [name, name]),
    ...Object.entries(VALUES),
    ...(target ? safeExtensions(target).map((name) => [name, 1]) : []),
    ...(target?.dialect === 'nvidia' ? [['__NV_CL_C_VERSION', 120]] : []),
  ];
  return macros
    .map(([name, value]) => `#ifndef ${String(name).replace(/\(.*/, '')}\n#define ${name} ${value}\n#endif\n`)
    .join('');
}
