// Blocks of sixteen shorts came late to their extension, and Intel's CPU runtime lacks them. Each is two of eight.
import { define, rename, type Supplier } from './supplier.ts';

const SECOND = 'at + 8 * get_max_sub_group_size()';

export const longBlocks: Supplier = {
  extension: 'cl_intel_subgroups_short',
  completes: true,
  define(name) {
    const direction = /^intel_sub_group_block_(read|write)_us16$/.exec(name)?.[1];
    if (!direction) return undefined;
    const half = `intel_sub_group_block_${direction}_us8`;
    return [
      rename(name),
      direction === 'read'
        ? define(`ushort16 ${name}(const __global ushort* at)`, `return (ushort16)(${half}(at), ${half}(${SECOND}));`)
        : define(`void ${name}(__global ushort* at, ushort16 x)`, `${half}(at, x.lo);`, `${half}(${SECOND}, x.hi);`),
    ];
  },
};
