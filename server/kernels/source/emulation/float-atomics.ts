// Each is a loop of compare-and-swap, which is ordered as strongly as any caller can ask.
import { define, type Supplier } from './supplier.ts';

const NAME = /^atomic_fetch_(add|sub|min|max)(_explicit)?$/;
const BITS_OF = { int: 'uint', uint: 'uint', float: 'uint', long: 'ulong', ulong: 'ulong', double: 'ulong' };
const OPERATORS: Record<string, string | undefined> = { add: '+', sub: '-' };

function overload(operation: string, space: string, type: string, bits: string): string {
  const isFloat = type === 'float' || type === 'double';
  const operator = OPERATORS[operation];
  const result = operator
    ? isFloat
      ? `as_${type}(old) ${operator} x`
      : `old ${operator} as_${bits}(x)`
    : `${isFloat ? 'f' : ''}${operation}(as_${type}(old), x)`;
  return define(
    `${type} zescope_fetch_${operation}(volatile ${space} atomic_${type}* object, ${type} x)`,
    `volatile ${space} ${bits}* place = (volatile ${space} ${bits}*)object;`,
    `${bits} old, found = *place;`,
    'do {',
    '  old = found;',
    `  found = __sync_val_compare_and_swap(place, old, as_${bits}(${result}));`,
    '} while (found != old);',
    `return as_${type}(old);`,
  );
}

export const floatAtomics: Supplier = {
  extension: 'cl_ext_float_atomics',
  features: ['fp32', 'fp64'].flatMap((type) =>
    ['global', 'local'].flatMap((space) =>
      ['add', 'min_max'].map((kind) => `__opencl_c_ext_${type}_${space}_atomic_${kind}`),
    ),
  ),
  define(name, { extensions, words }) {
    const operation = NAME.exec(name)?.[1];
    if (!operation || !(words.has('atomic_float') || words.has('atomic_double'))) return undefined;
    // The name then no longer finds the compiler's functions for integers, so those are ours too.
    const types = Object.entries(BITS_OF).filter(
      ([type, bits]) =>
        (bits === 'uint' || extensions.includes('cl_khr_int64_extended_atomics')) &&
        (type !== 'double' || words.has('atomic_double')),
    );
    const inSpace = (space: string): string =>
      types.map(([type, bits]) => overload(operation, space, type, bits)).join('');
    return [
      inSpace('__global') + inSpace('__local'),
      `#ifdef __opencl_c_generic_address_space\n${inSpace('__generic')}#endif\n`,
      `#undef ${name}\n#define ${name}(object, x${name.endsWith('_explicit') ? ', ...' : ''}) zescope_fetch_${operation}(object, x)\n`,
    ];
  },
};
