// Sums an array: each work-item adds its share, then each work-group adds its items' sums in local memory.
// Two regions show how the time divides between them.
#include "zescope.h"

__kernel void reduce(uint n, __global const float* in, __global float* partial, __local float* sums) {
  const uint item = get_local_id(0);

  ZESCOPE_BEGIN(load);
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += in[i];
  sums[item] = sum;
  ZESCOPE_END(load);
  barrier(CLK_LOCAL_MEM_FENCE);

  ZESCOPE_BEGIN(tree);
  for (uint active = get_local_size(0) / 2; active > 0; active /= 2) {
    if (item < active) sums[item] += sums[item + active];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  ZESCOPE_END(tree);

  if (item == 0) partial[get_group_id(0)] = sums[0];
}
