// C = A x B for n x n matrices. A work-item computes a block of ROWS rows and four columns.
// It is slow when n is not a multiple of a work-group's tile: the groups at the edges take the general path.

#ifndef ROWS
#define ROWS 4
#endif

__kernel void gemm(int n, __global const float* a, __global const float* b, __global float* c) {
  const int column = get_global_id(0) * 4;
  const int row = get_global_id(1) * ROWS;
  const bool whole = (get_group_id(0) + 1) * get_local_size(0) * 4 <= n &&
                     (get_group_id(1) + 1) * get_local_size(1) * ROWS <= n;

  if (whole) {
    float4 sums[ROWS] = {0};
    for (int k = 0; k < n; k++) {
      const float4 across = vload4(0, b + k * n + column);
      for (int i = 0; i < ROWS; i++) sums[i] += a[(row + i) * n + k] * across;
    }
    for (int i = 0; i < ROWS; i++) vstore4(sums[i], 0, c + (row + i) * n + column);
    return;
  }

  // One element at a time. Those outside the matrix repeat its last row or column.
  for (int i = 0; i < ROWS; i++) {
    for (int j = 0; j < 4; j++) {
      const int y = min(row + i, n - 1);
      const int x = min(column + j, n - 1);
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
      c[y * n + x] = sum;
    }
  }
}
