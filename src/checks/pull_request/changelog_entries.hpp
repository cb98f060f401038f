#pragma once

#include "model/finding.hpp"
#include "settings/changelog.hpp"

namespace gatehouse::pull_request {

/// One version of a changelog. Its path says whether it is Markdown or reStructuredText.
struct ChangelogFile {
  std::string path;
  std::string text;
  /// The file is one of the rule's `fragments`.
  bool is_fragment = false;
};

/// Appends the problems of the new and edited entries to `findings`. Returns how many of those entries
/// satisfy the requirement for one.
size_t check_entries(const ChangelogFile& before, const ChangelogFile& after,
                     const ChangelogSettings& settings, std::vector<Finding>& findings);

}  // namespace gatehouse::pull_request
