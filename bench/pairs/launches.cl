kernel void scale(int n, global const float* in, global float* out) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = 2 * in[i] + 1;
}

kernel void saxpy(int n, global const float* in, global float* out) {
  int i = get_global_id(0);
  if (i < n) out[i] += 2 * in[i];
}

kernel void polynomial(int n, global const float* in, global float* out) {
  int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
  float x = in[i], y = 0;
  for (int k = 0; k < 512; k++) y = y * x + 0.5f;
  out[i] = y;
}

kernel void columns(int n, global const float* in, global float* out) {
  float sum = 0;
  for (int row = 0; row < n; row++) sum += in[row * 1024 + get_global_id(0)];
  out[get_global_id(0)] = sum;
}
kernel void columns_fixed(int n, global const float* in, global float* out) {
  float sum = 0;
  for (int row = get_global_id(1); row < n; row += 128) sum += in[row * 1024 + get_global_id(0)];
  out[get_global_id(1) * 1024 + get_global_id(0)] = sum;
}

#define MIRROR(LENGTH) \
  local float stage[LENGTH]; \
  int me = get_local_id(0); \
  stage[me] = in[get_global_id(0)]; \
  barrier(CLK_LOCAL_MEM_FENCE); \
  out[get_global_id(0)] = stage[get_local_size(0) - 1 - me]
kernel void hoard(int n, global const float* in, global float* out) { MIRROR(11000); }
kernel void hoard_fixed(int n, global const float* in, global float* out) { MIRROR(128); }

float steps(float x, int count) {
  float sum = 0;
  for (int k = 0; k < count; k++) sum = sum * 0.5f + x * k;
  return sum;
}
kernel void heavy(int n, global const float* in, global float* out) {
  out[get_global_id(0)] = steps(in[get_global_id(0)], get_group_id(0) % 512 == 511 ? 102400 : 200);
}
kernel void heavy_fixed(int n, global const float* in, global float* out) {
  out[get_global_id(0)] = steps(in[get_global_id(0)], 400);
}

// The last segment holds as many elements as all the others together.
kernel void segments(int n, global const float* in, global float* out) {
  int group = get_group_id(0), length = n / 2 / get_num_groups(0);
  int end = group == get_num_groups(0) - 1 ? n : (group + 1) * length;
  float sum = 0;
  for (int i = group * length + get_local_id(0); i < end; i += get_local_size(0)) sum += in[i];
  out[get_global_id(0)] = sum;
}
kernel void segments_fixed(int n, global const float* in, global float* out) {
  int group = get_group_id(0), length = n / get_num_groups(0);
  float sum = 0;
  for (int i = group * length + get_local_id(0); i < (group + 1) * length; i += get_local_size(0)) sum += in[i];
  out[get_global_id(0)] = sum;
}
