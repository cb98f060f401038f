#include "base/parallel.hpp"

#include <sys/utsname.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#else
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <thread>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse {

size_t core_count() {
  static const size_t count = [] {
    size_t cores = std::thread::hardware_concurrency();
#ifndef __APPLE__
    // Slurm and containers give a job only some of a machine's cores, or only some of their time.
    if (cpu_set_t allowed; ::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
      cores = static_cast<size_t>(CPU_COUNT(&allowed));
    }
    if (uint64_t quota = 0, period = 0; std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
      cores = std::min<size_t>(cores, (quota + period - 1) / period);
    }
#endif
    return std::max<size_t>(cores, 1);
  }();
  return count;
}

std::string processor_name() {
#ifdef __APPLE__
  std::array<char, 256> model{};
  if (size_t size = model.size() - 1;
      ::sysctlbyname("machdep.cpu.brand_string", model.data(), &size, nullptr, 0) == 0) {
    return model.data();
  }
#else
  constexpr size_t first_processor_bytes = 4096;
  const std::string facts = read_file("/proc/cpuinfo", first_processor_bytes).value_or("");
  for (const std::string_view line : split(facts, '\n')) {
    if (line.starts_with("model name")) {
      return std::string(trim(line.substr(line.find(':') + 1)));
    }
  }
#endif
  utsname system{};
  ::uname(&system);
  return concat(system.machine, " CPU");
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
