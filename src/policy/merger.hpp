#pragma once

#include "policy/policy.hpp"

namespace gatehouse {

/// A later list replaces an earlier one, except that the `paths` of `never-commit` are added up: no pack or
/// file means to allow what another one forbids.
void merge_into(Node& merged, Node later);

/// Merges a policy file over all that it extends.
class Merger {
 public:
  explicit Merger(const FileReader& read) : read_(read) {}

  const Strings& extended_files() const { return files_; }

  /// `is_addition` is for a file that goes on top of one that was merged before. Throws UsageError.
  Node merge(Node file, const std::string& path, bool is_addition = false);

 private:
  Node pack(std::string_view name);
  Node resolve(const Node& extended, const std::string& from);

  /// `path` names the file in errors, and `read` gives its content.
  Node merge_file(const Node& extended, const std::string& path,
                  const std::function<std::optional<std::string>()>& read);

  const FileReader& read_;
  Strings chain_;
  Strings files_;
  Strings packs_;
  /// Those in other repositories count too.
  size_t file_count_ = 0;
};

}  // namespace gatehouse
