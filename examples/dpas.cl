// C = A x B for n x n matrices of half, on the matrix engines. n is a multiple of 16, and at least 32.
// A sub-group computes eight rows, and each of its lanes one column of them.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ROWS 8
#define DEPTH 16

#ifdef cl_intel_subgroup_2d_block_io

// Data Center GPU Max, Xe2 and later: one message loads each tile, and pairs up B's rows as DPAS wants them.
#define WIDTH 16

float8 accumulate(int n, __global half* a, __global half* b, int row, int column, int k, float8 sums) {
  const int pitch = n * sizeof(half);
  short8 rows;
  int8 pairs;
  intel_sub_group_2d_block_read_16b_8r16x1c(a, pitch, n, pitch, (int2)(k, row), (__private ushort*)&rows);
  intel_sub_group_2d_block_read_transform_16b_16r16x1c(b, pitch, n, pitch, (int2)(column, k), (__private uint*)&pairs);
  return intel_sub_group_f16_f16_matrix_mad_k16(rows, pairs, sums);
}

#else

// Arc A: a lane holds two neighbours of each row of A, and pairs up B's rows itself.
#define WIDTH 8

float8 accumulate(int n, __global half* a, __global half* b, int row, int column, int k, float8 sums) {
  __global const half* own = b + k * n + column + get_sub_group_local_id();
  int rows[ROWS], pairs[DEPTH / 2];
  for (int i = 0; i < ROWS; i++) rows[i] = intel_sub_group_block_read((__global const uint*)(a + (row + i) * n + k));
  for (int i = 0; i < DEPTH / 2; i++) pairs[i] = as_int((half2)(own[2 * i * n], own[(2 * i + 1) * n]));
  return intel_sub_group_f16_f16_matrix_mad_k16(vload8(0, rows), vload8(0, pairs), sums);
}

#endif

__attribute__((intel_reqd_sub_group_size(WIDTH)))
__kernel void gemm(int n, __global half* a, __global half* b, __global float* c) {
  const int lane = get_sub_group_local_id();
  const int column = get_global_id(0) - lane;
  const int row = get_global_id(1) * ROWS;

  float8 sums = 0;
  for (int k = 0; k < n; k += DEPTH) sums = accumulate(n, a, b, row, column, k, sums);

  float results[ROWS];
  vstore8(sums, 0, results);
  for (int i = 0; i < ROWS; i++) c[(row + i) * n + column + lane] = results[i];
}
