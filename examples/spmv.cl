// y = A x for a sparse matrix in compressed rows, with a work-item for each row.

// Makes the matrix: its first rows/32 rows hold `dense` entries each, and the rest `sparse`.
__kernel void make_rows(int rows, int sparse, int dense, __global int* starts) {
  const int row = get_global_id(0);
  const int dense_before = min(row, rows / 32);
  starts[row] = dense_before * dense + (row - dense_before) * sparse;
}

__kernel void spmv(int rows, __global const int* starts, __global const int* columns, __global const float* values,
                   __global const float* x, __global float* y) {
  const int row = get_global_id(0);
  if (row >= rows) return;

  float sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; at++) sum += values[at] * x[columns[at]];
  y[row] = sum;
}
