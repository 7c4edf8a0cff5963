#define TILE_TRANSPOSE(tile) \
  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32; \
  for (int j = y; j < 32; j += 8) tile[j][x] = in[(top + j) * n + left + x]; \
  barrier(CLK_LOCAL_MEM_FENCE); \
  for (int j = y; j < 32; j += 8) out[(left + j) * n + top + x] = tile[x][j]
kernel void tile(int n, global const float* in, global float* out) {
  local float block[32][32];
  TILE_TRANSPOSE(block);
}
kernel void tile_fixed(int n, global const float* in, global float* out) {
  local float block[32][33];
  TILE_TRANSPOSE(block);
}

// Each work-item keeps 32 running sums in a row of its own.
float rounds(local float* own, int step, float x) {
  for (int k = 0; k < 32; k++) own[k * step] = x + k;
  for (int turn = 0; turn < 256; turn++) own[(turn * 7 & 31) * step] += own[(turn & 31) * step] * 0.01f;
  return own[0];
}
kernel void scratch(int n, global const float* in, global float* out, local float* rows) {
  out[get_global_id(0)] = rounds(rows + get_local_id(0) * 32, 1, in[get_global_id(0)]);
}
kernel void scratch_fixed(int n, global const float* in, global float* out, local float* rows) {
  out[get_global_id(0)] = rounds(rows + get_local_id(0), 64, in[get_global_id(0)]);
}

#define TILED_PRODUCT(INDEX) \
  local float as[16 * 16], bs[16 * 16]; \
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1); \
  float sum = 0; \
  for (int t = 0; t < n; t += 16) { \
    as[y * 16 + x] = a[row * n + t + x]; \
    bs[INDEX(y, x)] = b[(t + y) * n + column]; \
    barrier(CLK_LOCAL_MEM_FENCE); \
    for (int k = 0; k < 16; k++) sum += as[y * 16 + k] * bs[INDEX(k, x)]; \
    barrier(CLK_LOCAL_MEM_FENCE); \
  } \
  out[row * n + column] = sum
#define BY_COLUMN(k, x) (x) * 16 + (k)
#define BY_ROW(k, x) (k) * 16 + (x)
kernel void tiles(int n, global const float* a, global const float* b, global float* out) { TILED_PRODUCT(BY_COLUMN); }
kernel void tiles_fixed(int n, global const float* a, global const float* b, global float* out) { TILED_PRODUCT(BY_ROW); }
