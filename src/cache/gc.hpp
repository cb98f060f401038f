#pragma once

// Keeps the cache within its bounds.

#include "cache/cache.hpp"

namespace gatehouse {

struct CacheUsage {
  int64_t entries = 0;
  int64_t snapshots = 0;
  /// On disk.
  int64_t entry_bytes = 0;
  int64_t snapshot_bytes = 0;
  int64_t tools = 0;
  int64_t tool_bytes = 0;
};

CacheUsage usage_of(const Cache& cache);

/// GATEHOUSE_CACHE_LIMIT, in bytes. Throws UsageError.
int64_t cache_limit();

/// Calls `waiting` while a snapshot is in use.
void clear_cache(const Cache& cache, const std::function<void()>& waiting);

/// Removes what has long been unused, then the least recently used until the rest fits, and the temporary
/// folders of killed runs. A snapshot that is in use stays.
void trim_cache(const Cache& cache);

/// The same at most once an hour, sparing that hour's work. It never fails.
void trim_cache_if_due(const Cache& cache, int64_t limit);

}  // namespace gatehouse
