// Kernels in their textbook form, with one output for each work-item.

#define TILE 16

__kernel void tiled_gemm(int n, __global const float* a, __global const float* b, __global float* c) {
  __local float tile_a[TILE][TILE];
  __local float tile_b[TILE][TILE];
  const int x = get_local_id(0), y = get_local_id(1);
  const int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int base = 0; base < n; base += TILE) {
    tile_a[y][x] = a[row * n + base + x];
    tile_b[y][x] = b[(base + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

// The probes' worst case: a thread lives for one load and one store.
__kernel void scale(float factor, __global const float* in, __global float* out) {
  out[get_global_id(0)] = factor * in[get_global_id(0)];
}

// Compressed rows of one length, with 32 work-items for each row.
__kernel void vector_spmv(int length, __global const int* columns, __global const float* values,
                          __global const float* x, __global float* y) {
  __local float sums[256];
  const int item = get_local_id(0), lane = item % 32, row = get_global_id(0) / 32;
  float sum = 0;
  for (int at = row * length + lane; at < (row + 1) * length; at += 32) sum += values[at] * x[columns[at]];
  sums[item] = sum;
  for (int active = 16; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < active) sums[item] += sums[item + active];
  }
  if (lane == 0) y[row] = sums[item];
}

// Through a padded tile, so that both the reads and the writes are coalesced.
__kernel void transpose(int n, __global const float* in, __global float* out) {
  __local float tile[TILE][TILE + 1];
  const int x = get_local_id(0), y = get_local_id(1);
  const int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

// Saxpy, in which one work-group in every `period` does more.
__kernel void planted(int period, int steps, __global const float* x, __global float* y) {
  float value = x[get_global_id(0)];
  if ((uint)get_group_id(0) % period == period / 2)
    for (int step = 0; step < steps; step++) value = 0.5f * value + 1;
  y[get_global_id(0)] += 2 * value;
}
