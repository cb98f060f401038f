#pragma once

#include <atomic>
#include <future>
#include <mutex>

#include "checks/size/line_counts.hpp"

namespace gatehouse::size {

/// Reads the patches of a change in the background. One git process starts at once. If its list of files
/// turns out to be long, further processes each take over a shard of that list.
class DiffReader {
 public:
  /// The request's `keep` is called on several threads.
  DiffReader(git::Repository repository, git::PatchRequest request);
  DiffReader(const DiffReader&) = delete;
  DiffReader& operator=(const DiffReader&) = delete;
  ~DiffReader() { is_cancelled_ = true; }

  /// Each waits for its result. Call them once, in this order.
  std::vector<git::FilePair> take_pairs();
  std::vector<FileDiff> take_diffs();

 private:
  /// Reads the files up to, but not including, the index that `end` gives.
  void read(git::PatchRequest request, const std::function<size_t()>& end);
  void read_shard(size_t begin, size_t end);

  git::Repository repository_;
  git::PatchRequest request_;
  std::vector<git::FilePair> pairs_;
  std::promise<void> listed_;
  bool is_listed_ = false;
  /// The first process may stop at this index, once every other shard has listed its files.
  size_t first_shard_end_ = 0;
  std::optional<size_t> unlisted_shards_;
  std::atomic<bool> is_cancelled_ = false;
  std::mutex mutex_;
  std::vector<FileDiff> diffs_;
  std::vector<bool> is_read_;
  /// They come last, so that they finish before the other members are destroyed.
  std::vector<std::future<void>> workers_;
};

}  // namespace gatehouse::size
