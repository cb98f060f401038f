#pragma once

#include <string_view>
#include <vector>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace gatehouse {

constexpr std::string_view regex_prefix = "re:";
constexpr std::string_view shebang_prefix = "shebang:";

/// Patterns as in .gitignore, except that `!` can also take back a file inside a folder that matched. One
/// that starts with "re:" is a regular expression, which may occur anywhere in the path. One that starts with
/// "&re:" takes back the files that the expression does not match. One that starts with "shebang:" is matched
/// against the interpreter of a script.
class Globs {
 public:
  Globs() = default;
  /// Throws UsageError for a regular expression that is not valid.
  explicit Globs(const Strings& patterns);

  bool empty() const { return globs_.empty(); }
  /// `path` names a file, from the repository's root. The last pattern that matches decides.
  bool matches(std::string_view path, std::string_view interpreter = {}) const;

 private:
  struct Glob {
    Strings segments;
    std::optional<Pattern> expression;
    std::string interpreter;
    bool negated = false;
    /// It applies to the paths that `expression` does not match.
    bool narrows = false;
    bool folders_only = false;

    bool matches(const Strings& path) const;
  };
  std::vector<Glob> globs_;
};

/// The `paths` and `exclude` of a rule or gate. With no `paths`, all that is not excluded is selected.
struct PathFilter {
  Globs paths;
  Globs exclude;

  bool selects_all() const { return paths.empty() && exclude.empty(); }
  bool selects(std::string_view path, std::string_view interpreter = {}) const {
    return (paths.empty() || paths.matches(path, interpreter)) && !exclude.matches(path, interpreter);
  }
};

}  // namespace gatehouse
