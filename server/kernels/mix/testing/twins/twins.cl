// Kernels that twins.cu also compiles as CUDA. Each runs 256 × 256 work-items in groups of 32 × 32, on two zeroed
// buffers of 2^20 floats.
#define N 256
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define LX ((int)get_local_id(0))
#define LY ((int)get_local_id(1))
#define ID (Y * N + X)
#define HASH(x) (((unsigned)(x) * (unsigned)(x) * 2654435761u + 12345u) >> 12)
#define TWIN(name) __kernel void name(__global float *a, __global float *b)

TWIN(transpose_unpadded) {
  __local float tile[32][32];
  tile[LY][LX] = a[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  b[(X - LX + LY) * N + Y - LY + LX] = tile[LX][LY];
}

TWIN(transpose_padded) {
  __local float tile[32][33];
  tile[LY][LX] = a[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  b[(X - LX + LY) * N + Y - LY + LX] = tile[LX][LY];
}

TWIN(transpose_direct) { b[X * N + Y] = a[ID]; }

TWIN(shifted_copy) { b[ID] = a[ID + 1]; }

TWIN(one_field_of_three) { b[ID] = a[3 * ID]; }

TWIN(gather) { b[ID] = a[HASH(ID) % 1024]; }

TWIN(strided_reduction) {
  __local float part[1024];
  int t = LY * 32 + LX;
  part[t] = a[ID];
  for (int d = 1; d < 1024; d *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (2 * d * t < 1024) part[2 * d * t] += part[2 * d * t + d];
  }
  if (t == 0) b[ID] = part[0];
}

TWIN(table_lookup) {
  __local float table[1024];
  table[LY * 32 + LX] = a[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  b[ID] = table[HASH(ID) % 1024];
}

TWIN(double_lookup) {
  __local double table[1024];
  table[LY * 32 + LX] = a[ID];
  barrier(CLK_LOCAL_MEM_FENCE);
  b[ID] = table[HASH(ID) % 1024];
}

TWIN(uneven_loop) {
  float x = a[ID];
  int trips = HASH(ID) % 20;
#pragma unroll 1
  for (int i = 0; i < trips; i++) x = x * x + 0.25f;
  b[ID] = x;
}

TWIN(double_polynomial) {
  double x = a[ID], sum = b[ID];
  for (int i = 0; i < 8; i++) sum = sum * x + 0.5;
  b[ID] = sum;
}

TWIN(histogram) { atomic_add((__global int *)b + HASH(ID) % 256, 1); }

TWIN(tiled_product) {
  __local float rows[32][32], columns[32][32];
  float sum = 0;
  for (int t = 0; t < N; t += 32) {
    rows[LY][LX] = a[Y * N + t + LX];
    columns[LY][LX] = a[(t + LY) * N + X];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 32; k++) sum += rows[LY][k] * columns[k][LX];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  b[ID] = sum;
}
