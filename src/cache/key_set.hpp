#pragma once

#include <map>

#include "cache/cache.hpp"

namespace gatehouse {

/// Passes that hold nothing but their key, for a check that has one for each file. They share a few entries
/// of the cache, as an entry for each takes longer to write than a small file to check.
class KeySet {
 public:
  explicit KeySet(const Cache& cache) : cache_(cache) {}

  bool has(const Digest& key);
  /// Rewrites whole entries, so call it once. The oldest keys make room. Of two runs that add at the same
  /// moment, one may have to repeat its work.
  void add(const std::vector<Digest>& keys) const;

 private:
  const Cache& cache_;

  /// By their first digit, the keys one after the other.
  std::map<char, std::string> buckets_;
};

}  // namespace gatehouse
