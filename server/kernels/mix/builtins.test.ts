// The counts are right only if the kernel computes what it would on a GPU, since values steer branches and addresses.
// Every expected value is from the specifications, worked out on paper.
import { describe, expect, test } from 'vitest';
import { model } from './testing/model.ts';

/** Runs statements, each `? condition` among them as a check, and gives those that fail in any lane. */
async function failing(body: string, { before = '', parameters = '', more = {}, launch = {}, ...settings } = {}) {
  const lines = body.split('\n');
  const statements = lines.map((line) => line.replace(/^\s*\? (.*)/, 'if (!($1)) atomic_inc(failed);'));
  const source = `${before} kernel void k(global int *failed, global uint *data, int one${parameters}) { int id = get_global_id(0); ${statements.join('\n')} }`;
  const args = { failed: 1, data: '1024:iota', one: 1, ...more };
  const mix = await model(source, { options: '-cl-std=CL2.0', args, ...launch }, settings);
  const faults = mix.findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);
  const failed = mix.accesses.filter(({ buffer }) => buffer === 'failed').map(({ line }) => lines[line - 1].trim());
  return { ...mix, failed: [...faults, ...failed] };
}

test('a false check is seen', async () => {
  expect((await failing('\n? id < 15\n? id < 16')).failed).toEqual(['? id < 15']);
});

describe.each([false, true])('optimized: %s', (optimize) => {
  test('integers and control flow', async () => {
    const { failed } = await failing(
      `int m = -one, a = one, b = 2 * one; uint top = 0x80000000u * one; long big = (long)one << 40;
      ? -7 * one / 2 == -3 && -7 * one % 2 == -1 && (m >> 4) == -1 && ((uint)m >> 28) == 15 && (one << 33) == 2
      ? (char)(200 * one) == -56 && (uchar)m == 255 && (ulong)m == ULONG_MAX && big * 3 / 2 == 3L << 39
      ? min(m, 1) == -1 && min((uint)m, 1u) == 1 && clamp(9 * one, 0, 5) == 5 && abs(m) == 1 && abs_diff(m, 5) == 6
      ? add_sat(INT_MAX, one) == INT_MAX && add_sat(INT_MIN, m) == INT_MIN && add_sat(top, top) == UINT_MAX
      ? sub_sat(0u, top) == 0 && sub_sat(INT_MIN, one) == INT_MIN && sub_sat(5, m) == 6
      ? mad_sat(INT_MAX, b, m) == INT_MAX && mad_sat(INT_MIN, b, a) == INT_MIN && mad_sat(m, 3, m) == -4
      ? hadd(INT_MAX, INT_MAX * one) == INT_MAX && rhadd(a, b) == 2 && mul_hi(top, 6u) == 3 && mul_hi(m, 5) == -1
      ? clz(one) == 31 && ctz(big) == 40 && popcount(m) == 32 && rotate(top | 1, 4u) == 24 && mad24(b, 3, 1) == 7
      ? upsample((ushort)one, (ushort)2) == 0x10002 && bitselect(0xf0 * one, 0x0f, 0x3c) == 0xcc
      ? convert_uchar_sat(m) == 0 && convert_char_sat(top) == 127 && convert_int_sat(-big) == INT_MIN
      ? as_uchar4(0x04030201 * one).z == 3 && as_ulong((uint2)(one, 2)) == 0x200000001
      int4 v = (int4)(1, 2, 3, 4) * one; int3 three = v.xyz; three.z = 9;
      ? all(shuffle(v, (uint4)(3, 2, 5, 0)) == (int4)(4, 3, 2, 1)) && !any(v > 4) && v[id & 3] == (id & 3) + 1
      ? all(select(v, -v, (int4)(-1, 1, 0, INT_MIN)) == (int4)(-1, 2, 3, -4)) && three.y + three.z == 11
      ? dot((char4)(1, -2, 3, 4) * (char)one, (uchar4)(200)) == 1200 && dot_4x8packed_ss_int(0xff02 * one, 0x0304) == 5
      for (int i = 0; i < id; i++) { int swapped = a; a = b; b = swapped; }
      ? a == 1 + (id & 1) && b == 2 - (id & 1)
      Pair pair = flipped((Pair){id, {2, 3}});
      ? pair.first == 3 && pair.rest[1] == id && *names[id & 1] == 'a' + 2 * (id & 1)`,
      {
        optimize,
        before:
          'typedef struct { char first; long rest[2]; } Pair; constant char *constant names[] = {"ab", "cd"};' +
          'Pair flipped(Pair p) { long last = p.rest[1]; p.rest[1] = p.first; p.first = last; return p; }',
      },
    );
    expect(failed).toEqual([]);
  });

  test('floating point', async () => {
    const { failed } = await failing(
      `float x = one, whole, cosine; double d = one; half h = one; int exponent; ushort bits[2];
      ? x / 3 == 0x1.555556p-2f && d / 3 == 0x1.5555555555555p-2 && h / 3 == 0x1.554p-2h && fma(x, 2, 3) == 5
      ? (half)(2049 * x) == 2048 && (half)(2051 * x) == 2052 && isinf((half)(65520 * x)) && (half)(0x1p-24f * x) > 0
      ? (int)(-2.7f * x) == -2 && convert_int_rte(2.5f * x) == 2 && convert_int_rtn(-0.5f * x) == -1
      ? convert_uchar_sat(300 * x) == 255 && convert_float_rtz(d / 3) == 0x1.555554p-2f && convert_float((uint)-one) > 0
      ? sqrt(16 * x) == 4 && rsqrt(4 * x) == 0.5f && pow(2 * x, 10) == 1024 && pown(-2 * x, 3) == -8 && exp2(x) == 2
      ? fabs(sin(x) - 0.841471f) < 1e-6f && fabs(native_log(2 * x) - M_LN2_F) < 1e-6f && ldexp(x, 4) == 16
      ? floor(-x / 2) == -1 && round(2.5f * x) == 3 && fmod(7 * x, 4) == 3 && copysign(2 * x, -x) == -2 && sign(-x) == -1
      ? mix(x, 5.0f, 0.25f) == 2 && smoothstep(0, 2, x) == 0.5f && step(2, x) == 0 && maxmag(x, -3) == -3
      ? fract(2.25f * x, &whole) == 0.25f && whole == 2 && frexp(12 * x, &exponent) == 0.75f && exponent == 4
      ? sincos(0 * x, &cosine) == 0 && cosine == 1 && nextafter(x, 2) == 1 + FLT_EPSILON && ilogb(8 * x) == 3
      ? isnan(sqrt(-x)) && !(sqrt(-x) >= 0) && sqrt(-x) != sqrt(-x) && fmin(x, NAN) == 1 && isless((float2)x, 2).y == -1
      ? length((float2)(3, 4) * x) == 5 && dot((float3)x, (float3)(1, 2, 3)) == 6 && normalize((float2)(0, 2 * x)).y == 1
      ? all(cross((float3)(x, 0, 0), (float3)(0, 1, 0)) == (float3)(0, 0, 1))
      vstore_half2((float2)(1.5f, -2) * x, 0, (half *)bits);
      ? bits[0] == 0x3e00 && vload_half(1, (half *)bits) == -2 && vload3(2, data).z == 8
      ? intel_convert_bfloat16_as_ushort(x + 0x3p-8f) == 0x3f82 && intel_convert_as_bfloat16_float(0x4000) == 2`,
      { optimize },
    );
    expect(failed).toEqual([]);
  });
});

test('ids, atomics and functions of sub-groups and work-groups', async () => {
  const { failed } = await failing(
    `uint lane = get_sub_group_local_id(), size = id < 16 ? 16 : 8, first = id - lane; local atomic_int count; int seen = 0;
    ? get_sub_group_size() == size && get_sub_group_id() == id / 16 && get_num_sub_groups() == 2 && lane == id % 16
    ? get_global_size(one) == 1 && get_local_size(one - 1) == 24 && get_global_linear_id() == id && get_group_id(7) == 0
    ? sub_group_reduce_add(1.0f) == size && sub_group_reduce_min(-id) == 1 - (int)(first + size)
    ? sub_group_scan_inclusive_add(2) == 2 * lane + 2 && sub_group_scan_exclusive_max(id) == (lane ? id - 1 : INT_MIN)
    ? sub_group_broadcast(id, 3) == first + 3 && intel_sub_group_shuffle_xor((float2)id, 1).y == (id ^ 1)
    ? id >= 16 || intel_sub_group_shuffle_down(id, id + 16, 3) == id + 3 && intel_sub_group_shuffle_up(id - 16, id, 3) == id - 3
    ? sub_group_any(lane == 2) && !sub_group_all(lane) && sub_group_ballot(lane & 1).x == (0xaaaa >> (16 - size))
    ? lane < 4 || sub_group_non_uniform_reduce_add(1) == size - 4 && sub_group_elect() == (lane == 4)
    ? sub_group_clustered_reduce_add(lane, 2) == 2 * (lane & ~1) + 1 && get_sub_group_lt_mask().x == (1 << lane) - 1
    ? work_group_reduce_add(id) == 276 && work_group_scan_exclusive_add(1) == id && work_group_broadcast(id, 20) == 20
    int ticket = atomic_fetch_add(&count, 1); atomic_max(data, id); barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    ? work_group_reduce_add(ticket) == 276 && data[0] == 23 && !atomic_compare_exchange_strong(&count, &seen, 5) && seen == 24`,
    { launch: { global: 24, local: 24 } },
  );
  expect(failed).toEqual([]);
});

test('block reads and writes', async () => {
  const { failed, stats } = await failing(
    `uint rows[8], narrow[2], turned[8], packed[8];
    ? all(intel_sub_group_block_read2(data + 32) == (uint2)(32, 48) + id)
    intel_sub_group_2d_block_read_32b_8r16x1c(data, 128, 32, 128, (int2)(24, 2), rows);
    ? rows[3] == (id < 8 ? 5 * 32 + 24 + id : 0)
    intel_sub_group_2d_block_read_32b_4r8x1c(data, 128, 32, 128, (int2)(0, 0), narrow);
    ? narrow[1] == (2 + id / 8) * 32 + id % 8
    intel_sub_group_2d_block_read_transpose_32b_16r8x1c(data, 128, 32, 128, (int2)(0, 0), turned);
    ? turned[5] == id * 32 + 5
    intel_sub_group_2d_block_read_transform_16b_16r16x1c(data, 128, 32, 128, (int2)(0, 0), packed);
    ? packed[1] == (id & 1 ? 0 : (3 * 32 + id / 2) << 16 | (2 * 32 + id / 2))
    barrier(CLK_GLOBAL_MEM_FENCE);
    intel_sub_group_2d_block_write_32b_8r16x1c(data, 128, 32, 128, (int2)(16, 8), turned);
    intel_sub_group_block_write(data, 7);
    ? data[10 * 32 + 16 + id] == id * 32 + 2 && data[id] == 7`,
  );
  expect(failed).toEqual([]);
  // The first 2D block is half outside its matrix.
  expect(stats).toMatchObject({ block_accesses: 7, global_bytes_read: 128 + 256 + 128 + 512 + 512 + 2 * 64 });
});

test.each([8, 16])('DPAS at %i lanes agrees with a plain product', async (width) => {
  const word = width === 8 ? 'int' : 'short';
  const { failed, stats } = await failing(
    `union { ${word}2 all; ushort bf16[2][16 / ${width}]; char bytes[2][32 / ${width}]; } a;
    union { int8 all; ushort bf16[16]; uchar bytes[32]; uint8 plain; } b;
    float2 real = 1; int2 whole = 1;
    for (int m = 0; m < 2; m++) for (int j = 0; j < 16 / ${width}; j++) a.bf16[m][j] = as_uint((float)A(m, id * 16 / ${width} + j)) >> 16;
    for (int k = 0; k < 16; k++) b.bf16[k] = as_uint((float)B(k, id)) >> 16, real += (float2)(A(0, k), A(1, k)) * B(k, id);
    ? all(intel_sub_group_bf16_bf16_matrix_mad_k16(a.all, b.all, (float2)1) == real)
    for (int m = 0; m < 2; m++) for (int j = 0; j < 32 / ${width}; j++) a.bytes[m][j] = A(m, id * 32 / ${width} + j);
    for (int k = 0; k < 32; k++) b.bytes[k] = B(k, id), whole += (int2)(A(0, k), A(1, k)) * B(k, id);
    ? all(intel_sub_group_i8_u8_matrix_mad_k32(a.all, b.plain, (int2)1) == whole)`,
    {
      width,
      launch: { global: width },
      before: 'int A(int m, int k) { return 5 * m - k; } int B(int k, int n) { return 7 * k + n; }',
    },
  );
  expect(failed).toEqual([]);
  expect(stats).toMatchObject({
    matrix_insts: 2,
    flops_matrix: 2 * 2 * width * 16,
    matrix_int_ops: 2 * 2 * width * 32,
  });
});

test('FLOPs are counted by precision, and a reduction’s result is scalar', async () => {
  const mix = await model(
    `kernel void k(global half2 *h, global float *f, global double *d) {
      size_t id = get_global_id(0);
      h[id] = h[id] * h[id] + 1;
      d[id] /= 3;
      f[get_group_id(0)] = sub_group_reduce_add(f[id + 1]);
    }`,
    { args: { h: 16, f: 17, d: 16 } },
  );
  expect(mix.stats).toMatchObject({ flops_fp16: 64, flops_fp32: 16, flops_fp64: 16, flops: 96 });
  expect(mix.at('reduce')).toMatchObject({ sub_group_insts: 1, scalar_mem_writes: 1 });
});

test('images and samplers', async () => {
  const { failed, stats } = await failing(
    `const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
    ? all(read_imagef(grey, (int2)(id, 1)) == (float4)(16 + id, 0, 0, 1)) && get_image_dim(grey).y == 2
    ? read_imagef(grey, edge, (int2)(id - 1, 5)).x == 16 + max(id - 1, 0)
    ? read_imagef(grey, border, (int2)(id + 1, 1)).x == (id < 15 ? 17 + id : 0)
    ? read_imagef(grey, tiled, (float2)(1 + id / 16.0f, -0.25f)).x == 16 + id
    ? read_imagef(grey, smooth, (float2)(3.75f, 1)).x == 3.25f + 8
    write_imagef(colour, (int2)(id, 0), (float4)(2, -1, 0.2f, 1));
    ? all(read_imagef(colour, (int2)(id, 0)) == (float4)(1, 0, 51 / 255.0f, 1))`,
    {
      parameters: ', read_only image2d_t grey, read_write image2d_t colour, sampler_t smooth',
      more: { grey: '16x2:r_float:iota', colour: '16x1:bgra_unorm8', smooth: 'linear' },
    },
  );
  expect(failed).toEqual([]);
  expect(stats).toMatchObject({ image_accesses: 7, global_bytes_written: 64 });
});
