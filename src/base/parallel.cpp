#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace gatehouse {

size_t core_count() {
  return std::max(1U, std::thread::hardware_concurrency());
}

void parallel_for(size_t count, const std::function<void(size_t)>& work, size_t limit) {
  std::atomic<size_t> next{0};
  const auto worker = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) {
        work(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  for (size_t started = 1; started < std::min(count, limit); ++started) {
    helpers.push_back(std::async(std::launch::async, worker));
  }
  worker();
  for (auto& helper : helpers) {
    helper.get();
  }
}

}  // namespace gatehouse
