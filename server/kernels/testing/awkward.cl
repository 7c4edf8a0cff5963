// A kernel with most of what makes probes hard to add. out[i] is 2 * (i ^ 1) + 3 below n, and stays as it was above.
#define GIVE_UP(condition) if (condition) return
#define KERNEL(name) __kernel __attribute__((reqd_work_group_size(16, 1, 1))) void name

__constant int two = 2;

static inline int count_to(int limit) {
  ZESCOPE_BEGIN("helper");
  for (int i = 0;; i++)
    if (i == limit) return i;
  ZESCOPE_END("helper");
}

__kernel void put(__global int* out, int value) {
  GIVE_UP(value < 0);
  out[get_global_id(0)] = value;
}

KERNEL(awkward)(int n, __global int* out);

KERNEL(awkward)(int n, __global int* out) {
  __local int tile[16];
  tile[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  GIVE_UP(get_global_id(0) >= n);

  int value = two * tile[get_local_id(0) ^ 1];
#pragma unroll 2
  for (int i = 0; i < 100; i++) {
    if (i == 4) break;
    if (i == 0) continue;
    value += count_to(1);
  }
#if !defined(NEVER)
  return put(out, value);
#endif
}

__kernel void caller(__global int* out) { out[0] = count_to(2); }
