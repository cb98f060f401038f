#pragma once

#include "base/pattern.hpp"
#include "git/tree.hpp"

namespace gatehouse::github {

/// GitHub reads the first of these that is there.
inline constexpr std::array owners_paths{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"};

/// A CODEOWNERS file, as GitHub reads it.
class CodeOwners {
 public:
  explicit CodeOwners(std::string_view text);
  static CodeOwners in_tree(const git::Repository& repository, const git::Tree& tree);

  /// "@login", "@org/team" or an address, from the last line that matches.
  Strings of(const std::string& path) const;

 private:
  struct Line {
    Pattern paths;
    Strings owners;
  };

  /// Last first.
  std::vector<Line> lines_;
};

}  // namespace gatehouse::github
