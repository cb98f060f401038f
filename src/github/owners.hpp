#pragma once

#include "base/pattern.hpp"
#include "git/tree.hpp"

namespace gatehouse::github {

/// GitHub uses the first of these that exists.
inline constexpr std::array codeowners_paths{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"};

/// A CODEOWNERS file, as GitHub reads it.
class CodeOwners {
 public:
  explicit CodeOwners(std::string_view text);
  static CodeOwners in_tree(const git::Repository& repository, const git::Tree& tree);

  /// The owners on the last line that matches: "@login", "@org/team" or email addresses.
  Strings of(const std::string& path) const;

 private:
  struct Line {
    Pattern paths;
    Strings owners;
  };

  /// In reverse order.
  std::vector<Line> lines_;
};

}  // namespace gatehouse::github
