#pragma once

// Reads the reports of other linters.

#include "model/result.hpp"

namespace gatehouse {

inline constexpr size_t max_linter_report_bytes = size_t{256} << 20;

struct LinterReport {
  /// The name that a SARIF report gives its tool.
  std::string tool;
  /// Their codes are the linter's own, or empty, and their paths are as it gave them.
  std::vector<Finding> findings;
  /// Lines of a looser form, which count as findings only if they start with a tracked file.
  std::vector<Finding> possible_findings{};
};

/// Reads SARIF, or else lines such as "a.cpp:3:1: warning: text [check]". Throws Blocked, naming
/// `source`, for JSON that is not SARIF or says that its tool failed.
LinterReport parse_linter_report(std::string_view text, const std::string& source);
LinterReport parse_sarif(std::string_view json, const std::string& source);

/// Returns the findings of a linter that ran in `folder`, sorted and without duplicates. Their codes become
/// "<name>/<code>", their paths become those of `tree`, and their source lines become their fingerprints.
std::vector<Finding> resolve_findings(LinterReport report, const std::string& name, const fs::path& folder,
                                      const git::Tree& tree);

}  // namespace gatehouse
