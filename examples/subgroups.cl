// Sums an array with no tree in local memory: each sub-group adds its lanes' sums in one step, and a second step adds
// those. A work-group may have up to WIDTH sub-groups.
#include "zescope.h"

#define WIDTH 16

__attribute__((intel_reqd_sub_group_size(WIDTH)))
__kernel void reduce(uint n, __global const float* in, __global float* partial) {
  __local float sums[WIDTH];
  const uint lane = get_sub_group_local_id();

  ZESCOPE_BEGIN(load);
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  ZESCOPE_END(load);

  sum = sub_group_reduce_add(sum);
  if (lane == 0) sums[get_sub_group_id()] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  sum = sub_group_reduce_add(lane < get_num_sub_groups() ? sums[lane] : 0);
  if (get_local_id(0) == 0) partial[get_group_id(0)] = sum;
}
