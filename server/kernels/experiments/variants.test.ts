// The mix's interpreter runs each variant: it reports any access out of bounds, and counts the flaw and the work.
import { expect, test } from 'vitest';
import type { MixResult } from '../../../shared/kernels/mix/result.ts';
import { variantsOf } from './testing/variants.ts';
import { atomics } from './variants/atomics.ts';
import { banks } from './variants/banks.ts';
import { contiguous } from './variants/contiguous.ts';
import { fastMath, singlePrecision } from './variants/edits.ts';
import { lessLocalMemory } from './variants/local-memory.ts';
import { folded, inRegisters } from './variants/registers.ts';
import { localSizes } from './variants/sizes.ts';
import { split } from './variants/split.ts';
import { splitStragglers } from './variants/stragglers.ts';
import { together } from './variants/together.ts';

/** The original's counts and its first variant's, which must have no fault but races, as its outputs are not used. */
async function compared(...given: Parameters<typeof variantsOf>) {
  const { original, variants, count } = await variantsOf(...given);
  const varied = await count(variants[0]);
  expect(varied.findings.filter(({ severity, kind }) => severity === 'error' && kind !== 'data-race')).toEqual([]);
  return { original, varied, variant: variants[0] };
}

const accessesTo = ({ accesses }: MixResult, name: string) => accesses.filter(({ buffer }) => buffer === name);

test('strided accesses become contiguous through macros, helpers, members and vectors, and changed indices are bounded', async () => {
  const source = `#define AT(p, i) (*((p) + (i)))
    typedef struct { int index; float huge, rest[6]; } Item;
    float fetch(global const float* from, int i);
    kernel void k(global const Item* items, global const float* a, global const float* b, global float* out) {
      int i = get_global_id(0);
      float sum = fetch(a, i) + fetch(b, i) + as_float(as_int(a[items[i].index])); // é
      vstore2((float2)(sum, items[i].huge), i * 8, out);
    }
    float fetch(global const float* from, int i) { return AT(from, i * 16); }`;
  const args = { items: '64:{"index":3,"huge":1e9,"rest":[0,0,0,0,0,0]}', a: 1024, b: 1024, out: 1024 };
  const { original, varied } = await compared(contiguous, 'uncoalesced', source, { global: 64, args });
  // Each of four sub-groups: 16 lines for a, b and out, 8 for each member, and 1 for the gather.
  expect(original.stats.cache_lines).toBe(4 * (3 * 16 + 2 * 8 + 1));
  // Then 1 for each, but 2 for 16 pairs of floats.
  expect(varied.stats.cache_lines).toBe(4 * 7);
  expect(varied.stats).toMatchObject({ flops: original.stats.flops, global_accesses: original.stats.global_accesses });
});

test('an index that a variant makes wild is bounded', async () => {
  // Transposed, the buffer gives its even places to the first half of the lanes, and its odd ones to the others.
  const source = `kernel void k(global const int* pairs, global float* out) {
      int i = get_global_id(0);
      float table[4] = {1, 2, 3, 4};
      int at = pairs[i * 16] - i * 16000;
      out[at + i] = table[at];
    }`;
  const args = { pairs: '256:iota(1000)', out: 16 };
  const { varied } = await compared(contiguous, 'uncoalesced', source, { global: 16, args });
  expect(accessesTo(varied, 'pairs')).toMatchObject([{ cacheLines: 1 }]);
});

test('no variant is made whose changed values would decide when a loop ends', async () => {
  const source = `kernel void k(global const int* next, global int* out) {
      int at = get_global_id(0) * 16 + 1;
      while (true) { at = next[at]; if (at == 0) break; }
      out[get_global_id(0)] = at;
    }`;
  await expect(
    variantsOf(contiguous, 'uncoalesced', source, { global: 16, args: { next: 256, out: 16 } }),
  ).rejects.toThrow('the changed values would decide when the loop ends at line 3');
});

test('conflicting accesses to an array and to a __local argument are spread over the banks', async () => {
  const source = `kernel void k(local float* shared, global float* out) {
      local float tile[16][16];
      int i = get_local_id(0);
      tile[i][15] = i; shared[i * 4 + 3] = i;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = tile[15 - i][15] + shared[i * 4 + 3];
    }`;
  const { original, varied } = await compared(banks, 'bank-conflicts', source, {
    global: 16,
    args: { shared: 64, out: 16 },
  });
  expect(original.stats.lds_bank_conflicts).toBe(2 * 15 + 2 * 3);
  expect(varied.stats).toMatchObject({ lds_bank_conflicts: 0, lds_no_flat_insts: 4 });
});

test('contended atomics, in a retry loop too, leave one atomic in global memory for each work-group', async () => {
  const source = `kernel void k(global uint* total) {
      uint old;
      do old = *total; while (atomic_cmpxchg(total, old, old + 2) != old);
    }`;
  const { varied } = await compared(atomics, 'atomics', source, { global: 64, local: 32, args: { total: 1 } });
  const made = varied.accesses.filter(({ direction }) => direction === 'atomic');
  expect(made.map(({ space, lanes, contention }) => [space, lanes, contention!.lanesPerAddress]).sort()).toEqual([
    ['global', 2, 1],
    ['local', 64, 1],
  ]);
  await expect(variantsOf(together, 'divergence', source, { global: 16, args: { total: 1 } })).rejects.toThrow(
    'when the loop ends at line 3',
  );
});

test('lanes follow one of them through branches and loops, within bounds, and do about the same work', async () => {
  const source = `kernel void k(global const float* in, global float* out) {
      int i = get_global_id(0), k;
      float x = 1;
      if (i % 2) for (k = 0; k < 4; k++) x += in[i - 1]; else x += in[i + 1];
      for (k = 0; k <= i % 8; k++) x *= 2;
      out[i] = x;
    }`;
  const { original, varied } = await compared(together, 'divergence', source, {
    global: 4096,
    args: { in: 4096, out: 4096 },
  });
  expect(
    varied.accesses.filter(({ buffer }) => buffer === 'in').every(({ lanes, issues }) => lanes === 16 * issues),
  ).toBe(true);
  expect(original.stats.flops).toBe(4096 * (2.5 + 4.5));
  expect(varied.stats.flops / original.stats.flops).toBeCloseTo(1, 1);
});

test.each([
  ['while (left-- > 0) x *= 2;', false],
  ['while (left > 0) { x *= 2; if (x) left--; }', true],
])('in %s lanes stay together, and an exchange in each turn cannot clear the finding', async (loop, isPartial) => {
  const source = `kernel void k(global float* out) {
      int left = get_global_id(0) % 8; float x = 1;
      ${loop}
      out[get_global_id(0)] = x;
    }`;
  const { varied, variant } = await compared(together, 'divergence', source, { global: 64, args: { out: 64 } });
  expect([varied.stats.idle_cycles_valu, variant.isPartial]).toEqual([0, isPartial]);
});

test('a loop is shared among more work-groups, which together make its turns once', async () => {
  const source = `kernel void k(int n, global const float* in, global float* out) {
      float sum = 0;
      for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
      out[get_global_id(0)] = sum;
    }`;
  const args = { n: 1001, in: 1001, out: 32 };
  const { varied } = await compared(split, 'small-launch', source, { global: 32, local: 16, args });
  expect(varied.workGroups.total).toBe(8);
  expect([varied.stats.flops, accessesTo(varied, 'in')[0].lanes]).toEqual([1001, 1001]);
});

test('only the slow work-group is shared, and a falling loop still makes each turn once', async () => {
  const source = `kernel void k(global const float* in, global float* out) {
      float sum = 0;
      for (int i = get_group_id(0) == get_num_groups(0) - 2 ? 100 : 2; i >= 0; i -= 2) sum += in[i];
      out[get_global_id(0)] = sum;
    }`;
  const launch = { global: 64, local: 16, args: { in: 101, out: 64 } };
  const { varied } = await compared(splitStragglers, 'stragglers', source, launch, [2]);
  expect([varied.workGroups.total, varied.stats.flops]).toEqual([4 + 8, 16 * (51 + 3 * 2)]);
});

test('an array of vectors in a private struct is kept in registers too', async () => {
  const source = `typedef struct { int4 bins[64]; } Tally;
    void add(Tally* tally, int at) { tally->bins[at] = (int4)(at + 1); }
    kernel void k(global int* out) { Tally all = {{0}}; add(&all, get_global_id(0)); out[get_global_id(0)] = all.bins[3].x; }`;
  const { original, varied } = await compared(inRegisters, 'private-memory', source, { global: 16, args: { out: 16 } });
  const isIndexed = ({ accesses }: MixResult) => accesses.some(({ space }) => space === 'private');
  expect([isIndexed(original), isIndexed(varied)]).toEqual([true, false]);
});

test('less exact math is a change of options, unless an address depends on it', async () => {
  const tried = (body: string) =>
    variantsOf(fastMath, 'slow-math', `kernel void k(global float* out) { int i = get_global_id(0); ${body} }`, {
      global: 16,
      args: { out: 16 },
    });
  expect((await tried('out[i] = sin(out[i]);')).variants).toMatchObject([
    { fix: { options: '-cl-fast-relaxed-math' } },
  ]);
  await expect(tried('out[i + (int)sin(out[i])] = 0;')).rejects.toThrow('an address depends on the rounding');
});

test.each([
  ['private-memory', inRegisters, 0],
  ['spills', folded, 2],
])('for %s, a private array’s indices stay small and the arithmetic stays', async (kind, design, indexed) => {
  const source = `kernel void k(global const int* in, global float* out) {
      float seen[64];
      for (int b = 0; b < 64; b++) seen[b] = b * 0.5f;
      if (get_global_id(0) > 99) return;
      seen[in[get_global_id(0)]] += 1;
      out[get_global_id(0)] = seen[7];
    }`;
  const { original, varied, variant } = await compared(design, kind, source, {
    global: 16,
    args: { in: '16:iota(4)', out: 16 },
  });
  expect(varied.stats.flops).toBe(original.stats.flops);
  expect(variant.text).toContain(indexed ? ') % 16]' : '*first ^= index');
});

test('a large __local array shrinks, and its accesses wrap', async () => {
  const source = `kernel void k(global float* out) {
      local float big[8192];
      big[8191 - get_local_id(0)] = 1;
      out[get_global_id(0)] = big[8191 - get_local_id(0)];
    }`;
  const { variant } = await compared(lessLocalMemory, 'occupancy', source, { global: 16, args: { out: 16 } });
  expect(variant.change).toBe('Shrink big to 2 KiB');
});

test('a kernel that counts on its local size is bounded when another is tried', async () => {
  const source = `kernel void k(global float* out) {
      local float part[8];
      part[get_local_id(0)] = 1;
      out[get_group_id(0) * 8 + get_local_id(0) * 2] = part[get_local_id(0)];
    }`;
  const { variant } = await compared(localSizes, 'simd-lanes', source, { global: 256, local: 8, args: { out: 264 } });
  expect(variant).toMatchObject({ fix: { local: [256] }, needsSameOutputs: true });
});

test('single precision is a change to the user’s text that spares comments and other kernels', async () => {
  const other = 'kernel void other(global double* d) { *d = 0.1; }';
  const source = (ending: string, type: string) => `#define HALF 0.5${ending}
    ${other}
    kernel void k(global float* out) { ${type} x = out[0] * HALF + 1e-3${ending}; out[0] = x * 2.f; } // 1.5 double`;
  const { variants } = await variantsOf(singlePrecision, 'fp64', source('', 'double'), {
    kernel: 'k',
    global: 1,
    args: { out: 1 },
  });
  expect(variants[0].fix).toEqual({ files: { 'k.cl': source('f', 'float') } });
});
