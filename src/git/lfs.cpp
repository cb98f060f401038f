#include "git/lfs.hpp"

#include "base/pattern.hpp"
#include "git/config.hpp"

namespace gatehouse::git {

std::optional<LfsPointer> LfsPointer::parse(std::string_view content) {
  constexpr size_t longest_pointer = 1024;
  if (content.size() > longest_pointer || !content.starts_with("version https://git-lfs.github.com/spec/")) {
    return std::nullopt;
  }
  static const Pattern fields(R"(\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,18})\s*$)",
                              Pattern::Encoding::bytes);
  const auto found = fields.groups(content);
  return found
             ? std::optional(LfsPointer{std::string(found->front()), std::stoull(std::string(found->back()))})
             : std::nullopt;
}

std::optional<std::string> LfsPointer::read(const fs::path& storage) const {
  return read_file(storage / "objects" / hash.substr(0, 2) / hash.substr(2, 2) / hash, size);
}

fs::path lfs_storage(const Repository& repository) {
  return repository.common_dir() / path_setting(repository, "lfs.storage").value_or("lfs");
}

}  // namespace gatehouse::git
