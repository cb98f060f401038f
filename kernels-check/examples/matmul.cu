#include "kernels.cuh"

namespace {

/// A block has `side` by `side` threads, and each works out `span` by `span` values of c.
constexpr int side = 16;
constexpr int span = 4;
constexpr int tile = side * span;
constexpr int threads = side * side;

__global__ void __launch_bounds__(threads, 2)
    matmul_kernel(const float* a, const float* b, float* c, int rows, int depth, int columns) {
  __shared__ float a_tile[tile][side];
  __shared__ float b_tile[side][tile];
  const int x = static_cast<int>(threadIdx.x);
  const int y = static_cast<int>(threadIdx.y);
  const long first_row = long{blockIdx.y} * tile + y;
  const long first_column = long{blockIdx.x} * tile + x;

  float sums[span][span] = {};
  for (long start = 0; start < depth; start += side) {
    for (int i = 0; i < span; ++i) {
      const long row = first_row + long{i} * side;
      const long column = first_column + long{i} * side;
      a_tile[y + i * side][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
      b_tile[y][x + i * side] = column < columns && start + y < depth ? b[(start + y) * columns + column] : 0;
    }
    __syncthreads();
    for (int k = 0; k < side; ++k) {
#pragma unroll
      for (int i = 0; i < span * span; ++i) {
        sums[i / span][i % span] += a_tile[y + i / span * side][k] * b_tile[k][x + i % span * side];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < span * span; ++i) {
    const long row = first_row + long{i / span} * side;
    const long column = first_column + long{i % span} * side;
    if (row < rows && column < columns) {
      c[row * columns + column] = sums[i / span][i % span];
    }
  }
}

}  // namespace

cudaError_t multiply(const float* a, const float* b, float* c, int rows, int depth, int columns) {
  const dim3 grid(blocks_for(columns, tile), blocks_for(rows, tile));
  matmul_kernel<<<grid, dim3(side, side)>>>(a, b, c, rows, depth, columns);
  return cudaGetLastError();
}
