#include "cache/cache.hpp"

#include "base/cache_folder.hpp"
#include "base/error.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {
namespace {

/// The first line of an entry.
std::string seal(const Digest& key, std::string_view value) {
  return Hasher().add(key.hex).add(value).digest().hex + '\n';
}

}  // namespace

Cache Cache::for_user() {
  return Cache(user_cache_folder());
}

fs::path Cache::snapshot_folder(const git::Repository& repository, std::string_view purpose) const {
  return snapshots_folder() /
         concat(Hasher().add(repository.common_dir().native()).digest().hex.substr(0, 16),
                purpose.empty() ? "" : "-", purpose);
}

fs::path Cache::entry(const Digest& key) const {
  return entries_folder() / key.hex.substr(0, 2) / key.hex.substr(2);
}

std::optional<std::string> Cache::get(const Digest& key) const {
  try {
    std::string value = read_file(entry(key)).value_or("");
    const std::string first_line = value.substr(0, value.find('\n') + 1);
    value.erase(0, first_line.size());
    if (first_line != seal(key, value)) {
      return std::nullopt;
    }
    // Trimming goes by the last use.
    std::error_code read_only;
    fs::last_write_time(entry(key), fs::file_time_type::clock::now(), read_only);
    return value;
  } catch (const Blocked&) {
    return std::nullopt;
  }
}

void Cache::put(const Digest& key, std::string_view value) const {
  try {
    // CI saves the entries and hands them to other runs.
    if (secrets::find_secrets(value).empty()) {
      write_file(entry(key), seal(key, value).append(value));
    }
  } catch (const std::runtime_error&) {
    return;
  }
}

void Cache::erase(const Digest& key) const {
  std::error_code ignored;
  fs::remove(entry(key), ignored);
}

Hasher cache_key(std::string_view purpose) {
  return Hasher().add(source_digest()).add(purpose);
}

}  // namespace gatehouse
