import { expect, test } from 'vitest';
import { testApp } from '../../../testing/app.ts';
import { model } from '../../mix/testing/model.ts';
import { describeOnIntelCpu, intelCpuEnv } from '../../testing/intel-cpu.ts';
import { launchOf, run } from '../../testing/launches.ts';

// Multiplies 8 × 16 twos by 16 × 16 threes, so each of the 128 results is 96, and adds them up.
const SOURCE = `short __builtin_IB_ftobf_1(float a) __attribute__((const));
extern ushort8 __builtin_IB_subgroup_block_read_flat_u16_m8k16v1(long, int width, int, int, int2 coord);
uint8 __builtin_IB_subgroup_block_read_flat_transform_u16_k16(long, int, int, int, int2);
float8 __builtin_IB_sub_group16_fdpas_f_f_bf_bf_8_8(float8, short8, int8);
void __builtin_IB_simd_block_write_8_global(__global uint *to, uint8);
float __builtin_IB_atomic_add_global_f32(__global float *, float);
int __builtin_IB_never_called(void);
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global ushort* a, global ushort* b, global float* c, global float* total) {
  ushort8 rows = __builtin_IB_subgroup_block_read_flat_u16_m8k16v1((long)a, 63, 7, 63, (int2)(16, 0));
  uint8 columns = __builtin_IB_subgroup_block_read_flat_transform_u16_k16((long)b, 63, 15, 63, (int2)0);
  float8 sums = __builtin_IB_sub_group16_fdpas_f_f_bf_bf_8_8(0, as_short8(rows), as_int8(columns));
  __builtin_IB_simd_block_write_8_global((global uint*)c, as_uint8(sums));
  if (__builtin_IB_ftobf_1(sums.s7) == 0x42c0) __builtin_IB_atomic_add_global_f32(total, sums.s0);
}`;
const launch = { global: 16, local: 16, args: { a: '256:0x4000', b: '512:0x4040', c: '128', total: '1' } };

test('the mix counts the compiler’s internal functions as the instructions that they are, at their calls', async () => {
  const { stats, at, findings } = await model(SOURCE, launch);
  expect(stats).toMatchObject({ block_accesses: 3, flops_matrix: 2 * 8 * 16 * 16, atomics: 1 });
  expect(at('float8 sums')).toMatchObject({ matrix_insts: 1 });
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
});

describeOnIntelCpu('on Intel’s CPU runtime', () => {
  test('the compiler’s internal functions compute what their extensions do', async () => {
    const { api } = testApp({ env: intelCpuEnv });
    const { buffers } = await run(api, launchOf(SOURCE, launch), { probes: false, warmup: 0, repeats: 1 });
    expect(buffers).toMatchObject({ c: { min: 96, max: 96 }, total: { sum: 16 * 96 } });
  });
});
