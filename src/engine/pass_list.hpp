#pragma once

#include <map>
#include <mutex>

#include "engine/cache.hpp"

namespace gatehouse {

/// Passes that hold nothing but their key, for a check that has one for each file. They share a few entries
/// of the cache, as an entry for each takes longer to write than a small file to check. Thread-safe.
class PassList {
 public:
  explicit PassList(const Cache& cache) : cache_(cache) {}

  bool has(const Digest& key);
  /// The oldest make room. Of two runs that add at the same moment, one may have to repeat its work.
  void add(const std::vector<Digest>& keys);

 private:
  const Cache& cache_;
  std::mutex mutex_;
  /// By their first digit, the keys one after the other.
  std::map<char, std::string> recalled_;
};

}  // namespace gatehouse
