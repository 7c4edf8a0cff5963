// Each kernel computes its values twice, with the extension and with plain loops, and marks those that agree.
import { expect, test } from 'vitest';
import { testApp } from '../../../testing/app.ts';
import { describeOnIntelCpu, intelCpuEnv } from '../../testing/intel-cpu.ts';
import { launchOf, run } from '../../testing/launches.ts';

const ONCE = { probes: false, warmup: 0, repeats: 1 };
const runOn = (env, source, fields) => run(testApp({ env }).api, launchOf(source, fields), ONCE);
const vector = (scalar, length) => scalar + (length > 1 ? length : '');

/** Runs one sub-group. Each check is a block that calls SAME. Gives the names of those that failed in any lane. */
async function failing(width, prelude, checks, args = {}) {
  const names = Object.keys(checks);
  const source = `#pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #define SAME(a, b) (compared++, wrong += (a) != (b))
    ${prelude}
    __attribute__((intel_reqd_sub_group_size(${width})))
    kernel void k(global int* passed, global uchar* memory) {
      const int lane = get_sub_group_local_id();
      ${names.map((name, at) => `{ int compared = 0, wrong = 0; ${checks[name]} passed[${width * at} + lane] = compared && !wrong; if (!compared || wrong) printf("${name}\\n"); }`).join('\n')}
    }`;
  const count = width * names.length;
  const launch = { global: width, local: width, args: { passed: `${count}`, memory: '1', ...args } };
  const { printed, buffers, notes } = await runOn(intelCpuEnv, source, launch);
  expect(notes.join()).toContain('these times are not a GPU’s');
  return { failed: [...new Set(printed.split('\n').filter(Boolean))], lanes: count - buffers.passed.sum };
}
const NONE = { failed: [], lanes: 0 };

// Small whole numbers, which every type holds exactly.
const MATRICES = `
  int value(int i, int j, int bits, int isSigned) {
    return ((i * 37 + j * 11 + i * j * 5) & ((1 << bits) - 1)) - (isSigned << (bits - 1));
  }
  uint bf16(int x) { return as_uint((float)x) >> 16; }
  uint f16(int x) { return as_ushort((half)(float)x); }`;

function product(a, b, width, rows, sumType = a.includes('f') ? 'float' : 'int') {
  const bits = Number(/\d+/.exec(a)[0]);
  const [depth, perLane, perWord] = [256 / bits, 256 / bits / width, 32 / bits];
  const range = sumType === 'float' ? 6 : sumType === 'int' ? bits : 2;
  const at = (type, i, j) => `value(${i}, ${j}, ${range}, ${Number(type[0] !== 'u')})`;
  const coded = (type, x) => (type.includes('f') ? `${type}(${x})` : `(${x} & ${2 ** bits - 1})`);
  const unsigned = (type) => (type[0] === 'u' ? 'u' : '');
  const laneType = unsigned(a) + (width === 8 ? 'int' : 'short');
  const asSum = (x) => (sumType === 'short' ? `(short)bf16(${x})` : `(${sumType})(${x})`);
  return `union { ${vector(laneType, rows)} all; ${laneType} at[${rows}]; } a = {0};
    union { ${unsigned(b)}int8 all; uint at[8]; } b = {(${unsigned(b)}int8)0};
    union { ${vector(sumType, rows)} all; ${sumType} at[${rows}]; } c;
    for (int m = 0; m < ${rows}; m++) {
      c.at[m] = ${asSum('m - lane')};
      for (int e = 0; e < ${perLane}; e++) a.at[m] |= ${coded(a, at(a, 'm', `lane * ${perLane} + e`))} << e * ${bits};
    }
    for (int k = 0; k < ${depth}; k++) b.at[k / ${perWord}] |= ${coded(b, at(b, 'k + 9', 'lane'))} << k % ${perWord} * ${bits};
    c.all = intel_sub_group_${a}_${b}_matrix_mad_k${depth}(a.all, b.all, c.all);
    for (int m = 0; m < ${rows}; m++) {
      int sum = m - lane;
      for (int k = 0; k < ${depth}; k++) sum += ${at(a, 'm', 'k')} * ${at(b, 'k + 9', 'lane')};
      SAME(c.at[m], ${asSum('sum')});
    }`;
}

describeOnIntelCpu('on Intel’s CPU runtime', () => {
  test('DPAS multiplies matrices in sub-groups of 8', async () => {
    const checks = {
      bf16: product('bf16', 'bf16', 8, 2),
      f16: product('f16', 'f16', 8, 1),
      u8i8: product('u8', 'i8', 8, 4),
      i4u4: product('i4', 'u4', 8, 1),
    };
    expect(await failing(8, MATRICES, checks)).toEqual(NONE);
  });

  test('DPAS multiplies matrices in sub-groups of 16', async () => {
    const checks = {
      bf16: product('bf16', 'bf16', 16, 8),
      bf16Sum: product('bf16', 'bf16', 16, 2, 'short'),
      f16Sum: product('f16', 'f16', 16, 2, 'half'),
      i8u8: product('i8', 'u8', 16, 1),
      u4i4: product('u4', 'i4', 16, 2),
      // What lies beyond ten bits of fraction does not count.
      tf32: `float b[8], c[4];
        for (int k = 0; k < 8; k++) b[k] = value(k, lane, 6, 1) * (1 + 0x1p-20f);
        const float2 a = (float2)(value(lane / 8, lane % 8, 6, 1), value(2 + lane / 8, lane % 8, 6, 1));
        vstore4(intel_sub_group_tf32_tf32_matrix_mad_k8(a, vload8(0, b), (float4)1), 0, c);
        for (int m = 0; m < 4; m++) {
          int sum = 1;
          for (int k = 0; k < 8; k++) sum += value(m, k, 6, 1) * value(k, lane, 6, 1);
          SAME(c[m], sum);
        }
        SAME(intel_convert_tfloat32_as_float(1 + 0x3p-11f), 1 + 0x1p-9f);`,
    };
    expect(await failing(16, MATRICES, checks)).toEqual(NONE);
  });

  test('2D blocks reach the lanes as specified, and stop at the edges', async () => {
    // 40 rows of 72 bytes, 80 apart. Writes go to a second such region.
    const prelude = `#define READ(shape, T, x, y) T got[128]; intel_sub_group_2d_block_read_##shape(memory, 72, 40, 80, (int2)(x, y), got)
      #define AT(T, x, y) ((x) < 0 || (x) >= (int)(72 / sizeof(T)) || (y) < 0 || (y) >= 40 ? 0u : ((global T*)(memory + (y) * 80))[x])
      #define EACH(i, n) for (int i = 0; i < n; i++)`;
    const checks = {
      twoBlocks: `READ(16b_8r16x2c, ushort, 10, 35);
        EACH(n, 2) EACH(y, 8) SAME(got[8 * n + y], AT(ushort, 10 + 16 * n + lane, 35 + y));`,
      bytePairs: `READ(8b_2r32x2c, ushort, -4, 3);
        EACH(n, 2) EACH(y, 2) EACH(e, 2) SAME(got[2 * n + y] >> 8 * e & 255, AT(uchar, 32 * n - 4 + 2 * lane + e, 3 + y));`,
      bytes: `READ(8b_8r16x4c, uchar, 12, -1);
        EACH(n, 4) EACH(y, 8) SAME(got[8 * n + y], AT(uchar, 12 + 16 * n + lane, y - 1));`,
      narrow: `READ(32b_4r8x2c, uint, 1, 2);
        EACH(n, 2) EACH(i, 2) SAME(got[2 * n + i], AT(uint, 1 + 8 * n + lane % 8, 2 + 2 * i + (lane >= 8)));`,
      transform: `READ(transform_8b_32r16x1c, uint, 60, 10);
        EACH(y, 32) SAME(((uchar*)got)[y], AT(uchar, 60 + lane, 10 + y));`,
      transpose: `READ(transpose_32b_32r8x1c, uint, 12, 9);
        EACH(x, 8) EACH(e, 2) SAME(got[2 * x + e], AT(uint, 12 + x, 9 + 2 * lane + e));`,
      write: `memory += 3200;
        EACH(i, 50) ((global uint*)memory)[16 * i + lane] = 0;
        barrier(CLK_GLOBAL_MEM_FENCE);
        uint values[2] = {100 + lane, 200 + lane};
        intel_sub_group_2d_block_prefetch_32b_2r16x1c(memory, 72, 39, 80, (int2)(4, 38));
        intel_sub_group_2d_block_write_32b_2r16x1c(memory, 72, 39, 80, (int2)(4, 38), values);
        barrier(CLK_GLOBAL_MEM_FENCE);
        EACH(y, 40) EACH(x, 20) SAME(((global uint*)memory)[20 * y + x], y == 38 && x >= 4 && x < 18 ? 96 + x : 0);`,
      sixteenShorts: `global ushort* shorts = (global ushort*)memory;
        intel_sub_group_block_prefetch_us16(shorts);
        intel_sub_group_block_write_us16(shorts + 256, intel_sub_group_block_read_us16(shorts) + (ushort)1);
        intel_work_group_barrier_arrive(CLK_GLOBAL_MEM_FENCE);
        const ushort last = intel_sub_group_block_read_us16(shorts).sf;
        intel_work_group_barrier_wait(CLK_GLOBAL_MEM_FENCE);
        SAME(last, shorts[240 + lane]);
        EACH(i, 256) SAME(shorts[256 + i], (ushort)(shorts[i] + 1));`,
    };
    expect(await failing(16, prelude, checks, { memory: '6400:random(0,256)' })).toEqual(NONE);
  });

  test('a kernel that requires another sub-group size is refused', async () => {
    const source = `__attribute__((intel_reqd_sub_group_size(32)))
      kernel void k(global float* c) { *c = intel_sub_group_f16_f16_matrix_mad_k16(1, (int8)1, *c); }`;
    await expect(runOn(intelCpuEnv, source, { args: { c: '1' } })).rejects.toThrow(
      'needs sub-groups of 8 or 16 on this device, and k requires 32',
    );
  });
});

test('on PoCL, bfloat16 rounds ties to even, and floats add atomically beside integers', async () => {
  const source = `kernel void k(global int* same, global float* total, global float* least, global int* count) {
    atomic_fetch_add_explicit((global atomic_float*)total, 0.5f, memory_order_relaxed, memory_scope_device);
    atomic_fetch_min((global atomic_float*)least, -(float)get_global_id(0));
    atomic_fetch_add_explicit((global atomic_int*)count, -1, memory_order_relaxed);
    if (get_global_id(0)) return;
    const ushort4 rounded = intel_convert_bfloat164_as_ushort4((float4)(1 + 0x1p-8f, 1 + 0x3p-8f, -2, FLT_MAX));
    same[0] = all(rounded == (ushort4)(0x3f80, 0x3f82, 0xc000, 0x7f80));
    same[1] = isnan(intel_convert_as_bfloat16_float(intel_convert_bfloat16_as_ushort(as_float(0x7f800001))));
    same[2] = intel_convert_as_bfloat16_float(0x4049) == 3.140625f;
  }`;
  const args = { same: '3', total: '1', least: '1', count: '1' };
  const { buffers } = await runOn({}, source, { global: 4096, local: 16, options: '-cl-std=CL3.0', args });
  expect(buffers).toMatchObject({
    same: { sum: 3 },
    total: { sum: 2048 },
    least: { sum: -4095 },
    count: { sum: -4096 },
  });
});
