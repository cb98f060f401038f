#pragma once

// What builds, tests and benchmarks have found elsewhere, as a review runs none of them.

#include "model/result.hpp"

namespace gatehouse::review {

struct Evidence {
  std::string rule;
  /// A result's status; "stale" if it is about other code, and "unbound" if it names no commit.
  std::string status;
  std::string summary;
  std::string hardware;
  /// The report's name, or the ledger's path.
  std::string source;
  Strings added_tests{};
  /// What was left out, and why.
  Strings not_run{};

  /// Whether the check has judged this code, whatever it found.
  bool has_run() const { return includes(Views{"pass", "warn", "fail"}, status); }
};

/// From a report in JSON. Throws UsageError.
std::vector<Evidence> evidence_in(std::string_view json, const std::string& source, const git::Oid& head);
/// From the ledgers that the rule `workflows` has read.
std::vector<Evidence> evidence_in(const Report& report);

}  // namespace gatehouse::review
