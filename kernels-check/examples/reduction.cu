#include <algorithm>

#include "kernels.cuh"

namespace {

constexpr int warp_size = 32;
constexpr int block_size = 256;
constexpr int most_blocks = 1024;

/// Only the first lane gets the whole sum.
__device__ float warp_sum(float value) {
  for (int offset = warp_size / 2; offset > 0; offset /= 2) {
    value += __shfl_down_sync(0xffffffffU, value, offset);
  }
  return value;
}

__global__ void __launch_bounds__(block_size) sum_kernel(const float* values, int count, float* total) {
  __shared__ float warp_sums[block_size / warp_size];
  const int thread = static_cast<int>(threadIdx.x);

  float sum = 0;
  for (long i = long{blockIdx.x} * block_size + thread; i < count; i += long{gridDim.x} * block_size) {
    sum += values[i];
  }
  sum = warp_sum(sum);
  if (thread % warp_size == 0) {
    warp_sums[thread / warp_size] = sum;
  }
  __syncthreads();

  if (thread < warp_size) {
    sum = warp_sum(thread < block_size / warp_size ? warp_sums[thread] : 0);
    if (thread == 0) {
      atomicAdd(total, sum);
    }
  }
}

}  // namespace

cudaError_t add_up(const float* values, int count, float* total) {
  const int blocks = std::clamp(blocks_for(count, block_size), 1, most_blocks);
  sum_kernel<<<blocks, block_size>>>(values, count, total);
  return cudaGetLastError();
}
