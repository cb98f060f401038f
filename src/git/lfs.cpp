#include "git/lfs.hpp"

#include "base/pattern.hpp"
#include "git/binary.hpp"
#include "git/config.hpp"

namespace gatehouse::git {

std::optional<std::string> LfsReader::content_of(std::string_view stored, bool* is_absent) const {
  constexpr size_t max_pointer_bytes = 1024;
  if (stored.size() > max_pointer_bytes || !stored.starts_with("version ") ||
      binary_reason_of(stored).empty()) {
    return std::nullopt;
  }
  static const BytePattern fields(R"(\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,9})\s*$)");
  const auto pointer = fields.groups(stored);
  if (!pointer || parse_number(pointer->back()) > max_object_bytes) {
    return std::nullopt;
  }
  std::call_once(has_storage_, [this] { storage_ = lfs_storage(repository_); });
  const std::string_view hash = pointer->front();
  auto content =
      read_file(storage_ / "objects" / hash.substr(0, 2) / hash.substr(2, 2) / hash, max_object_bytes);
  if (is_absent != nullptr) {
    *is_absent = !content;
  }
  return content;
}

fs::path lfs_storage(const Repository& repository) {
  return repository.common_dir() / path_setting(repository, "lfs.storage").value_or("lfs");
}

}  // namespace gatehouse::git
