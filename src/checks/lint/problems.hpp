#pragma once

// What one run of a linter has found, and which of that is new.

#include "checks/lint/linter.hpp"
#include "git/index.hpp"

namespace gatehouse::lint {

struct Problem {
  enum class Kind {
    /// A finding that the linter has printed.
    reported,
    /// A line of the output of a script that has failed, or the failure itself.
    output,
    /// One place at which the linter has changed a file.
    edit,
  };

  Kind kind = Kind::reported;
  /// Its `fingerprint_key` is the source line, the output line or the edit.
  Finding finding;
  /// For a line of output, the sum of the counts in it. A line whose counts have grown is new.
  uint64_t amount = 0;
};

/// A file that a run has changed, created or deleted.
struct Rewrite : git::NewContent {
  std::string before;

  bool creates() const { return entry.oid.hex.empty(); }
  bool deletes() const { return entry.mode == git::Mode::absent; }
};

struct LintRun {
  int exit_code = 0;
  /// Without colours, and with paths that start at the repository's root.
  std::string output{};
  std::vector<Problem> problems{};
  std::vector<Rewrite> rewrites{};
  /// The content of each file that has a reported problem.
  std::map<std::string, std::string> texts{};
  /// The files that it should have read, but that are not text.
  Strings unread{};
  /// Set if the run says nothing about the files.
  std::optional<Finding> blocked{};

  bool is_clean() const { return exit_code == 0 && problems.empty() && !blocked; }
  bool has(Problem::Kind kind) const { return find_by(problems, kind, &Problem::kind) != nullptr; }
};

/// Numbers in a message are often lines or lengths, which change although the problem stays the same.
std::string without_numbers(std::string_view text);

/// The findings that the linter's pattern matches. Their paths are as it has printed them.
std::vector<Finding> parse_findings(const Linter& linter, std::string_view output);

/// Adds findings, whose paths start at the repository's root. `run.texts` must have their files.
void add_reported(LintRun& run, std::vector<Finding> findings);
/// Adds the lines of a failed script's output. If some name one of `paths`, the others are only a summary.
void add_output_lines(LintRun& run, const Linter& linter, const Strings& paths);
/// Adds the edits of `run.rewrites`.
void add_edits(LintRun& run, const Linter& linter);

/// Those of `problems`, which come from the run `now`, that the run `before` did not have.
std::vector<Problem> new_problems(std::vector<Problem> problems, const LintRun& now, const LintRun& before);

/// One finding for each reported problem, one for each changed file, and one for a script's failure.
std::vector<Finding> findings_of(const std::vector<Problem>& problems, const LintRun& run);

/// The end of a run's output, for a finding's detail.
std::string output_tail(const LintRun& run);

}  // namespace gatehouse::lint
