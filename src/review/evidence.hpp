#pragma once

// The results of builds, tests and benchmarks that ran elsewhere, because a review runs none itself.

#include "model/result.hpp"

namespace gatehouse::review {

/// Secrets in its texts are redacted.
struct Evidence {
  std::string rule;
  /// A result's status; or "stale" if it is for other code, or "unbound" if it names no commit.
  std::string status;
  std::string summary;
  std::string hardware;
  /// The name of the report, or the path of the ledger.
  std::string source;
  Strings added_tests{};
  /// The messages that say what was skipped.
  Strings not_run{};

  /// Whether the check ran on this code, whatever it found.
  bool has_run() const { return is_one_of(status, "pass warn fail"); }
  bool is_for_this_code() const { return !is_one_of(status, "stale unbound"); }
};

/// From a JSON report of an earlier run. Throws UsageError.
std::vector<Evidence> evidence_from_json(std::string_view json, const std::string& source,
                                         const git::Oid& head);
/// From the ledgers that the `workflows` rule has read.
std::vector<Evidence> evidence_from_ledgers(const Report& report);

}  // namespace gatehouse::review
