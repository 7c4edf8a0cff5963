kernel void volume(int n, global const float* in, global float* out) {
  size_t i = (get_global_id(0) * 64 + get_global_id(1)) * 64 + get_global_id(2);
  out[i] = 3 * in[i];
}
kernel void volume_fixed(int n, global const float* in, global float* out) {
  size_t i = (get_global_id(2) * 64 + get_global_id(1)) * n + get_global_id(0);
  out[i] = 3 * in[i];
}

#define BLEND(STEP) \
  local float2 ring[128 * 9]; \
  int me = get_local_id(0); \
  ring[me * STEP] = in[get_global_id(0)]; \
  barrier(CLK_LOCAL_MEM_FENCE); \
  float2 sum = 0; \
  for (int k = 0; k < 128; k++) sum += ring[(me + k) % 128 * STEP]; \
  out[get_global_id(0)] = sum.x + sum.y
kernel void blend(int n, global const float* in, global float* out) { BLEND(8); }
kernel void blend_fixed(int n, global const float* in, global float* out) { BLEND(1); }

kernel void matches(int n, global const uint* in, global uint* out) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(out + (in[i] & 3), in[i]);
}
kernel void matches_fixed(int n, global const uint* in, global uint* out) {
  local uint sums[4];
  if (get_local_id(0) < 4) sums[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_add(sums + (in[i] & 3), in[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) < 4) atomic_add(out + get_local_id(0), sums[get_local_id(0)]);
}

#define SETTLE(INDEX) \
  int left = in[INDEX] > 0.9f ? 3000 : 30; \
  float x = get_global_id(0); \
  while (left-- > 0) x = x * 0.99f + 1; \
  out[get_global_id(0)] = x
kernel void settle(int n, global const float* in, global float* out) { SETTLE(get_global_id(0)); }
kernel void settle_fixed(int n, global const float* in, global float* out) { SETTLE(get_group_id(0)); }
