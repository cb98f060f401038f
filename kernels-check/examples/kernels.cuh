#pragma once

#include <cuda_runtime.h>

/// Adds `count` values to `*total`. All pointers are the device's.
cudaError_t add_up(const float* values, int count, float* total);

/// c = a b, where a has `rows` by `depth` values and b `depth` by `columns`, row after row.
cudaError_t multiply(const float* a, const float* b, float* c, int rows, int depth, int columns);

constexpr int blocks_for(int count, int block_size) {
  return (count + block_size - 1) / block_size;
}
