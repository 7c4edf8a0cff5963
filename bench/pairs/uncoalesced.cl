kernel void transpose(int n, global const float* in, global float* out) {
  int x = get_global_id(0), y = get_global_id(1);
  out[x * n + y] = in[y * n + x];
}
kernel void transpose_fixed(int n, global const float* in, global float* out) {
  local float tile[16][17];
  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  tile[y][x] = in[(top + y) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(left + y) * n + top + x] = tile[x][y];
}

#define AT(matrix, row, column) matrix[(row) * n + (column)]
kernel void product(int n, global const float* a, global const float* b, global float* out) {
  int row = get_global_id(0), column = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += AT(a, row, k) * AT(b, k, column);
  AT(out, row, column) = sum;
}
kernel void product_fixed(int n, global const float* a, global const float* b, global float* out) {
  int row = get_global_id(1), column = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += AT(a, row, k) * AT(b, k, column);
  AT(out, row, column) = sum;
}

typedef struct { float x, y, z, mass, vx, vy, vz, charge; } Particle;
kernel void particles(int n, global Particle* out) {
  global Particle* p = out + get_global_id(0);
  p->x += 0.5f * p->vx;
  p->y += 0.5f * p->vy;
  p->z += 0.5f * p->vz;
}
kernel void particles_fixed(int n, global float* out) {
  int i = get_global_id(0);
  for (int axis = 0; axis < 3; axis++) out[axis * n + i] += 0.5f * out[(axis + 4) * n + i];
}

float sum_of(global const float* from, int count, int step) {
  float sum = 0;
  for (int k = 0; k < count; k++, from += step) sum += *from;
  return sum;
}
kernel void chunks(int n, global const float* in, global float* out) {
  out[get_global_id(0)] = sum_of(in + get_global_id(0) * 64, 64, 1);
}
kernel void chunks_fixed(int n, global const float* in, global float* out) {
  out[get_global_id(0)] = sum_of(in + get_global_id(0), 64, n);
}

kernel void vectors(int n, global const float* in, global float* out) {
  for (int k = 0; k < 16; k++) vstore4(2 * vload4(get_global_id(0) * 16 + k, in), get_global_id(0) * 16 + k, out);
}
kernel void vectors_fixed(int n, global const float* in, global float* out) {
  for (int k = 0; k < 16; k++) vstore4(2 * vload4(get_global_id(0) + k * n, in), get_global_id(0) + k * n, out);
}
