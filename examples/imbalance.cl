// A kernel that times itself with Intel's intrinsics. Every 16th work-group does eight times the work.

ulong __attribute__((overloadable)) intel_get_cycle_counter(void);
uint __attribute__((overloadable)) intel_get_slice_id(void);
uint __attribute__((overloadable)) intel_get_dual_subslice_id(void);
uint __attribute__((overloadable)) intel_get_subslice_id(void);
uint __attribute__((overloadable)) intel_get_eu_id(void);
uint __attribute__((overloadable)) intel_get_eu_thread_id(void);

typedef struct {
  ulong start, end;
  uint slice, dual_subslice, subslice, eu, eu_thread, group;
} Record;

__kernel void imbalance(__global uint* out, __global Record* info, int rounds) {
  const uint group = get_group_id(0);
  const ulong start = intel_get_cycle_counter();
  barrier(CLK_LOCAL_MEM_FENCE);

  const int steps = group % 16 == 15 ? 8 * rounds : rounds;
  uint x = get_global_id(0) + 1;
  for (int i = 0; i < steps; i++) {
    x ^= x << 13;
    x ^= x >> 17;
    x ^= x << 5;
  }
  out[get_global_id(0)] = x;

  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    const Record record = {
      start, intel_get_cycle_counter(),
      intel_get_slice_id(), intel_get_dual_subslice_id(), intel_get_subslice_id(),
      intel_get_eu_id(), intel_get_eu_thread_id(), group,
    };
    info[group] = record;
  }
}
