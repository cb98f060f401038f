#pragma once

#include "base/pattern.hpp"
#include "model/result.hpp"

namespace gatehouse {

/// What the rules `subject` and `pr-title` ask of one line.
class SubjectFormat {
 public:
  /// `noun` is what the line is called in a message.
  SubjectFormat(const Node& settings, std::string noun);

  /// Their codes lack the rule's name.
  std::vector<Finding> faults_in(std::string_view line) const;

 private:
  const Node& settings_;
  std::string noun_;
  std::optional<Pattern> conventional_;
  std::optional<Pattern> required_;
};

/// A pull request's title without the tags before it, such as "[2/3] ".
std::string_view without_tags(std::string_view title);

/// As git and GitHub word it.
inline bool is_revert(std::string_view headline) {
  return headline.starts_with("Revert \"") || headline.starts_with("Reapply \"");
}

/// As a title in the form of Conventional Commits states it.
struct ConventionalPrefix {
  /// In lower case; empty if the title has another form.
  std::string type;
  bool is_breaking = false;
};
ConventionalPrefix parse_conventional_prefix(std::string_view title);

}  // namespace gatehouse
