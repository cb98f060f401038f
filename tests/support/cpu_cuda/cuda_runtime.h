#pragma once

// Just enough of CUDA to run the example kernels where there is no GPU. The threads of a block take turns,
// each running to its next barrier, so this finds wrong indices and sums but no races.

#include <ucontext.h>

#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

#define __global__
#define __device__
#define __launch_bounds__(...)
#define __shared__ static

struct dim3 {
  dim3(int width = 1, int height = 1) : x(width), y(height) {}
  unsigned x;
  unsigned y;
};
inline dim3 threadIdx, blockIdx, gridDim;

namespace cpu_cuda {

inline ucontext_t scheduler;
inline std::vector<ucontext_t> threads;
inline unsigned current;
inline unsigned finished;
inline std::function<void()> body;

inline void run_block(dim3 block) {
  constexpr size_t stack_size = 32768;
  static std::vector<char> stacks(1024 * stack_size);
  threads.resize(block.x * block.y);
  for (size_t i = 0; i < threads.size(); ++i) {
    getcontext(&threads[i]);
    threads[i].uc_stack = {&stacks[i * stack_size], 0, stack_size};
    makecontext(
        &threads[i],
        [] {
          body();
          for (++finished;;) {
            swapcontext(&threads[current], &scheduler);
          }
        },
        0);
  }
  for (finished = 0; finished < threads.size();) {
    for (current = 0; current < threads.size(); ++current) {
      threadIdx = dim3(current % block.x, current / block.x);
      swapcontext(&scheduler, &threads[current]);
    }
  }
}

template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  gridDim = grid;
  body = [=] { kernel(arguments...); };
  for (unsigned i = 0; i < grid.x * grid.y; ++i) {
    blockIdx = dim3(i % grid.x, i / grid.x);
    run_block(block);
  }
}

}  // namespace cpu_cuda

inline void __syncthreads() {
  swapcontext(&cpu_cuda::threads[cpu_cuda::current], &cpu_cuda::scheduler);
}

inline float __shfl_down_sync(unsigned /*mask*/, float value, unsigned offset) {
  static float offered[1024];
  offered[cpu_cuda::current] = value;
  __syncthreads();
  const float taken = cpu_cuda::current % 32 + offset < 32 ? offered[cpu_cuda::current + offset] : value;
  __syncthreads();
  return taken;
}

inline void atomicAdd(float* sum, float value) {
  *sum += value;
}

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline cudaError_t cudaGetDeviceCount(int* count) {
  *count = 1;
  return cudaSuccess;
}
inline cudaError_t cudaMalloc(float** data, size_t size) {
  *data = static_cast<float*>(std::malloc(size));
  return cudaSuccess;
}
inline cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind /*kind*/) {
  std::memcpy(to, from, size);
  return cudaSuccess;
}
inline void cudaFree(void* data) {
  std::free(data);
}
inline cudaError_t cudaGetLastError() {
  return cudaSuccess;
}
inline const char* cudaGetErrorString(cudaError_t /*status*/) {
  return "no error";
}
