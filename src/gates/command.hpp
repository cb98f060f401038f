#pragma once

#include "gates/gate_snapshot.hpp"
#include "gates/tests/junit.hpp"

namespace gatehouse {

struct GateRun {
  enum class Outcome {
    succeeded,
    /// It exited with a code other than 0, for a reason of its own.
    failed,
    timed_out,
    /// A tool or a report was missing, or a sanitizer objected.
    other_problem,
  };

  /// Its status is not yet set. Unless the command succeeded, the first finding says why.
  Result result;
  Outcome outcome = Outcome::succeeded;
  int exit_code = 0;
  /// For a gate that runs tests and left a report of them, and for any other whose test runner ran none.
  std::optional<TestCases> tests{};
  /// For a linter that ran to its end.
  std::optional<std::vector<Finding>> lint{};
};

/// Runs the gate's command, and keeps its output in the job's log.
GateRun run_gate(const GateJob& job);

}  // namespace gatehouse
