// Compares each kernel with a plain loop on the CPU. Usage: kernels_test reduction|matmul

#include <cstdio>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "kernels.cuh"

namespace {

/// What CTest is told means "skipped".
constexpr int no_gpu = 77;

using Values = std::vector<float>;

void require(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

class DeviceValues {
 public:
  explicit DeviceValues(const Values& values) : count_(values.size()) {
    require(cudaMalloc(&data_, count_ * sizeof(float)));
    require(cudaMemcpy(data_, values.data(), count_ * sizeof(float), cudaMemcpyHostToDevice));
  }
  DeviceValues(const DeviceValues&) = delete;
  DeviceValues& operator=(const DeviceValues&) = delete;
  ~DeviceValues() { cudaFree(data_); }

  float* data() const { return data_; }
  Values fetch() const {
    Values values(count_);
    require(cudaMemcpy(values.data(), data_, count_ * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  size_t count_;
  float* data_ = nullptr;
};

/// Small whole numbers add up exactly in any order, so the results can be compared without a tolerance.
Values sample(int count) {
  static std::mt19937 generator(1);
  Values values(static_cast<size_t>(count));
  for (float& value : values) {
    value = static_cast<float>(std::uniform_int_distribution(-4, 4)(generator));
  }
  return values;
}

bool sum_is_right(int count) {
  const Values values = sample(count);
  float expected = 0;
  for (const float value : values) {
    expected += value;
  }
  const DeviceValues input(values);
  const DeviceValues total(Values{0});
  require(add_up(input.data(), count, total.data()));
  return total.fetch() == Values{expected};
}

bool product_is_right(int rows, int depth, int columns) {
  const Values a = sample(rows * depth);
  const Values b = sample(depth * columns);
  Values expected;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      float& sum = expected.emplace_back(0);
      for (int k = 0; k < depth; ++k) {
        sum += a[row * depth + k] * b[k * columns + column];
      }
    }
  }
  const DeviceValues left(a);
  const DeviceValues right(b);
  const DeviceValues product(Values(expected.size()));
  require(multiply(left.data(), right.data(), product.data(), rows, depth, columns));
  return product.fetch() == expected;
}

}  // namespace

int main(int argc, char** argv) try {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("There is no GPU.");
    return no_gpu;
  }
  // The sizes include ones that do not fill the last block.
  const bool is_right =
      argc == 2 && std::string_view(argv[1]) == "reduction"
          ? sum_is_right(1) && sum_is_right(257) && sum_is_right(1'000'003)
          : product_is_right(1, 1, 1) && product_is_right(64, 16, 64) && product_is_right(130, 37, 71);
  std::puts(is_right ? "The GPU agrees with the CPU." : "The GPU differs from the CPU.");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::printf("CUDA failed: %s\n", error.what());
  return 1;
}
