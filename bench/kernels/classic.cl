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
