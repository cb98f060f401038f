#pragma once

// Runs the command of a gate. Gates, benchmarks, generators and proofs all use this.

#include "exec/snapshot.hpp"
#include "gates/benchmark/speed_report.hpp"
#include "gates/tests/test_cases.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

/// A gate that is about to run in a snapshot.
struct GateJob {
  const Gate& gate;
  const Snapshot& snapshot;
  const Context& context;
  /// Its name in the log's file name and in the progress line.
  std::string label;
  Environment environment;
  fs::path log;
  std::optional<TemporaryFolder> scratch{};

  /// Writes paths to a file for `xargs -0`, and sets `variable` to the name of that file.
  void pass_paths(std::string_view variable, const Strings& paths);
  /// Removes a report that was committed or left by an earlier run, so that it is not taken for this run's.
  void remove_old_output(const std::string& path) const;
};

/// What was read from a command's reports. It is enough to report the run again, so this is what is cached.
struct GateOutput {
  /// Set for a test gate that left a report, and for any other gate whose test runner ran no test.
  std::optional<TestCases> tests{};
  /// Set for a linter that ran to completion.
  std::optional<std::vector<Finding>> lint{};
  /// The reference's and the candidate's.
  std::optional<std::pair<BenchmarkOutput, BenchmarkOutput>> measurements{};

  static auto members(auto& self) { return std::tie(self.tests, self.lint, self.measurements); }
};

enum class CommandStatus {
  succeeded,
  /// It exited with a code other than 0, for a reason of its own.
  failed,
  timed_out,
  /// A tool or a report was missing, or a sanitizer found errors.
  other_problem,
};

struct GateRun {
  /// Unless the command succeeded, the first finding says why.
  Result result;
  CommandStatus status = CommandStatus::succeeded;
  int exit_code = 0;
  GateOutput output{};

  /// A linter only has to run to completion, as the baseline may accept all that it finds.
  bool passed() const { return output.lint || result.status == Status::pass; }
};

/// Runs the gate's command, and writes its output to the job's log.
GateRun run_gate(const GateJob& job);

}  // namespace gatehouse
