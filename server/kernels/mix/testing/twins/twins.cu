// Launches each of twins.cl's kernels once. measure.sh runs it under Nsight Compute.
#define __kernel extern "C" __global__
#define __global
#define __local __shared__
#define get_local_id(axis) ((axis) ? threadIdx.y : threadIdx.x)
#define get_global_id(axis) (((axis) ? blockIdx.y : blockIdx.x) * 32 + get_local_id(axis))
#define barrier(fences) __syncthreads()
#define atomic_add atomicAdd
#include "twins.cl"

int main() {
  void (*twins[])(float*, float*) = {transpose_unpadded, transpose_padded, transpose_direct, shifted_copy, one_field_of_three,
      gather, strided_reduction, table_lookup, double_lookup, uneven_loop, double_polynomial, histogram, tiled_product};
  const size_t count = 1 << 20;
  float* buffers;
  cudaMalloc(&buffers, 2 * count * sizeof(float));
  for (auto twin : twins) {
    cudaMemset(buffers, 0, 2 * count * sizeof(float));
    twin<<<dim3(8, 8), dim3(32, 32)>>>(buffers, buffers + count);
  }
  return cudaDeviceSynchronize();
}
