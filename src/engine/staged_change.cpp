#include "engine/staged_change.hpp"

#include "engine/changes.hpp"

namespace gatehouse {

std::optional<Digest> hash_of_index() {
  const fs::path index = env_value("GIT_INDEX_FILE");
  Hasher hasher;
  // A relative path starts at the top of the working tree, which a hook's script may have left.
  const bool is_read = (index.is_absolute() || git::is_top_of_work_tree(".")) &&
                       read_in_pieces(index, [&hasher](std::string_view piece) { hasher.add(piece); });
  return is_read ? std::optional(hasher.digest()) : std::nullopt;
}

Change staged_change(const git::Repository& repository, const std::optional<Digest>& index_hash,
                     const ResultCache& cache) {
  Change change = change_of_index(repository);
  if (!index_hash) {
    return change;
  }
  const Digest key =
      cache_key("staged files").add(git::oid_lines(change.bases)).add(index_hash->hex).digest();
  Lazy<git::ChangedFiles> files([opened = change.repository, bases = change.bases, index_hash, key, cache] {
    if (auto earlier = cache.get<git::ChangedFiles>(key)) {
      return std::move(*earlier);
    }
    git::ChangedFiles found = changed_files(*opened, bases, std::nullopt);
    // Another command may have written the index in the meantime.
    if (found.size() <= max_cached_files && hash_of_index() == index_hash) {
      cache.put(key, found);
    }
    return found;
  });
  return with_files(std::move(change), std::move(files));
}

}  // namespace gatehouse
