#pragma once

// What other linters have found.

#include "model/result.hpp"

namespace gatehouse {

inline constexpr size_t max_linter_report_bytes = size_t{256} << 20;

struct LinterReport {
  /// As SARIF names it; else empty.
  std::string tool;
  /// Their codes are the linter's own, or empty, and their paths are as it gave them.
  std::vector<Finding> findings;
  /// Lines of a looser form, which are findings only if they start with a tracked file.
  std::vector<Finding> possible_findings{};
};

/// From SARIF, or else from lines such as "a.cpp:3:1: warning: text [check]". Throws Blocked, naming
/// `source`, for JSON that is no SARIF or says that its tool failed.
LinterReport parse_linter_report(std::string_view text, const std::string& source);
LinterReport parse_sarif(std::string_view json, const std::string& source);

/// The findings of a linter that ran in `folder`, sorted and each once: with codes "<name>/<its own>", paths
/// as in `tree`, and their source lines as their essence.
std::vector<Finding> adopt_findings(LinterReport report, const std::string& name, const fs::path& folder,
                                    const git::Tree& tree);

}  // namespace gatehouse
