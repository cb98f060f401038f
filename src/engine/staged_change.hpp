#pragma once

#include "cache/result_cache.hpp"
#include "model/change.hpp"

namespace gatehouse {

/// The hash of the index file that git has named to a hook. Nothing if there is no such file.
std::optional<Digest> hash_of_index();

/// The change of a pre-commit hook. Its list of files comes from the cache if `index_hash` and the parents
/// are the same as in an earlier run.
Change staged_change(const git::Repository& repository, const std::optional<Digest>& index_hash,
                     const ResultCache& cache);

}  // namespace gatehouse
