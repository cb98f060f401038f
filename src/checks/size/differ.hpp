#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "checks/size/reading.hpp"
#include "git/diff.hpp"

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
  /// Reads until it has passed the file before `end()`.
  void read(git::PatchRequest request, const std::function<size_t()>& end);
  void read_share(size_t begin, size_t end);
  /// Where `pair` is, or would be, among the files.
  size_t position_of(const git::FilePair& pair) const;

  git::Repository repository_;
  git::PatchRequest request_;
  std::vector<git::FilePair> pairs_;
  std::promise<void> listed_;
  bool is_listed_ = false;
  /// The first process may stop here, once every share has said what it will read.
  size_t first_end_ = 0;
  std::optional<size_t> unlisted_shares_;
  std::atomic<bool> is_abandoned_ = false;
  std::mutex mutex_;
  std::vector<std::optional<Reading>> readings_;
  /// Last, so that they end before the rest is destroyed.
  std::vector<std::future<void>> workers_;
};

}  // namespace gatehouse::size
