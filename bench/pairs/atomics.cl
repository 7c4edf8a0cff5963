kernel void histogram(int n, global const uint* in, global uint* out) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&out[in[i] % 16]);
}
kernel void histogram_fixed(int n, global const uint* in, global uint* out) {
  local uint bins[16];
  int me = get_local_id(0);
  if (me < 16) bins[me] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&bins[in[i] % 16]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 16) atomic_add(&out[me], bins[me]);
}

#define REDUCE(part, value) \
  part[get_local_id(0)] = value; \
  for (int half_of = get_local_size(0) / 2; half_of > 0; half_of /= 2) { \
    barrier(CLK_LOCAL_MEM_FENCE); \
    if (get_local_id(0) < half_of) part[get_local_id(0)] += part[get_local_id(0) + half_of]; \
  }

kernel void total(int n, global const uint* in, global uint* out) {
  atomic_add(out, in[get_global_id(0)]);
}
kernel void total_fixed(int n, global const uint* in, global uint* out) {
  local uint part[256];
  REDUCE(part, in[get_global_id(0)]);
  if (get_local_id(0) == 0) atomic_add(out, part[0]);
}

void add_float(volatile global float* to, float value) {
  uint old;
  do old = as_uint(*to);
  while (atomic_cmpxchg((volatile global uint*)to, old, as_uint(as_float(old) + value)) != old);
}
kernel void exchange(int n, global const float* in, global float* out) {
  add_float(out, in[get_global_id(0)]);
}
kernel void exchange_fixed(int n, global const float* in, global float* out) {
  local float part[256];
  REDUCE(part, in[get_global_id(0)]);
  if (get_local_id(0) == 0) add_float(out, part[0]);
}
