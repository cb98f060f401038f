#pragma once

#include <map>
#include <set>

#include "git/tree.hpp"

namespace gatehouse::kernels {

bool has_cuda_source(const git::Tree& tree);

/// Settings of the `kernels` rule.
struct Proposal {
  /// Of YAML. Empty if the tree has no GPU code.
  Strings lines{};
  /// The sources that need a header which the project generates at run time.
  Strings exclude{};
  bool has_cuda = false;
  /// The files that have GPU code in Python, by its language.
  std::map<std::string, std::set<std::string>> python_files{};
};

/// The folders that `bases` need are added to `include`, because the change may have moved or deleted
/// headers.
Proposal propose_settings(const git::Repository& repository, const git::Tree& tree,
                          const git::Oids& bases = {});

}  // namespace gatehouse::kernels
