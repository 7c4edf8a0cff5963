// These let a GPU's thread work while it waits. Leaving the head start out changes no result.
import { define, rename, type Supplier } from './supplier.ts';

export const splitBarrier: Supplier = {
  extension: 'cl_intel_split_work_group_barrier',
  define(name) {
    const half = /^intel_work_group_barrier_(arrive|wait)$/.exec(name)?.[1];
    if (!half) return undefined;
    const body = half === 'wait' ? ['barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);'] : [];
    return [rename(name), ...['', ', int scope'].map((scope) => define(`void ${name}(uint flags${scope})`, ...body))];
  },
};

export const bufferPrefetch: Supplier = {
  extension: 'cl_intel_subgroup_buffer_prefetch',
  define: (name) =>
    /^intel_sub_group_block_prefetch_u[csil](|2|4|8|16)$/.test(name)
      ? [rename(name), define(`void ${name}(const __global void* from)`)]
      : undefined,
};
