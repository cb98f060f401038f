#pragma once

#include "policy/policy.hpp"

namespace gatehouse {

/// Lists are replaced, but for the files that are never committed: no pack or file means to let in another's.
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

  const FileReader& read_;
  Strings chain_;
  Strings files_;
  Strings packs_;
};

}  // namespace gatehouse
