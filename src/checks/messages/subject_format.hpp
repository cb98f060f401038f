#pragma once

#include "base/pattern.hpp"
#include "model/finding.hpp"

namespace gatehouse {

/// What the rules `subject` and `pr-title` require of a line.
class SubjectFormat {
 public:
  /// A `squash` is a commit whose subject is the title of a pull request.
  enum class For { commit, squash, pull_request };

  template <typename RuleSettings>
  SubjectFormat(const RuleSettings& settings, For use)
      : rule_(RuleSettings::id),
        is_title_(use == For::pull_request),
        allows_tags_(use != For::commit),
        max_length_(static_cast<size_t>(settings.max_length)),
        types_(settings.types),
        expression_(settings.pattern),
        conventional_(settings.conventional ? std::optional(conventional_pattern(types_)) : std::nullopt),
        required_(expression_.empty() ? std::nullopt : std::optional(Pattern(expression_))) {}

  std::vector<Finding> check(std::string_view line) const;

 private:
  static Pattern conventional_pattern(Strings types);

  std::string_view rule_;
  bool is_title_;
  bool allows_tags_;
  size_t max_length_;
  Strings types_;
  std::string expression_;
  std::optional<Pattern> conventional_;
  std::optional<Pattern> required_;
};

/// Whether git or GitHub wrote this subject for a revert.
inline bool is_revert(std::string_view subject) {
  return subject.starts_with("Revert \"") || subject.starts_with("revert \"") ||
         subject.starts_with("Reapply \"");
}

/// The "type(scope)!:" of Conventional Commits.
struct ConventionalPrefix {
  /// In lower case; empty if the title has no such prefix.
  std::string type;
  bool is_breaking = false;
};
ConventionalPrefix parse_conventional_prefix(std::string_view title);

/// The type of Conventional Commits that a title has. Without a usual one, or one of `own_types`, it is the
/// type that its first verb suggests, such as "fix" for "Fix the overflow" and "attn: fixed the mask".
std::string type_of_change(std::string_view title, const Strings& own_types);

}  // namespace gatehouse
