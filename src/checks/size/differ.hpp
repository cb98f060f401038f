#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "checks/size/reading.hpp"

namespace gatehouse::size {

/// Reads the patches of a change in the background. One git process starts at once; when its list of files
/// turns out to be long, further ones take over the later parts.
class Differ {
 public:
  /// The request's `keep` is called on several threads.
  Differ(git::Repository repository, git::PatchRequest request);
  Differ(const Differ&) = delete;
  Differ& operator=(const Differ&) = delete;
  ~Differ() { is_abandoned_ = true; }

  /// Each waits for its part. Call them once, in this order.
  std::vector<git::FilePair> take_pairs();
  std::vector<Reading> take_readings();

 private:
  /// Reads from file `begin` on, until `end` is reached.
  void read(git::PatchRequest request, size_t begin, const std::function<size_t()>& end);

  git::Repository repository_;
  git::PatchRequest request_;
  std::promise<std::vector<git::FilePair>> pairs_;
  bool is_listed_ = false;
  std::atomic<size_t> first_end_ = std::numeric_limits<size_t>::max();
  std::atomic<bool> is_abandoned_ = false;
  std::mutex mutex_;
  std::vector<std::optional<Reading>> readings_;
  /// Last, so that they end before the rest is destroyed.
  std::vector<std::future<void>> workers_;
};

}  // namespace gatehouse::size
