#pragma once

#include "checks/lint/problems.hpp"

namespace gatehouse::lint {

/// One start of a linter.
struct Invocation {
  const Linter* linter;
  const Tool* tool;
  const FoundConfig* config;
  /// The files, in the version and under the paths that it is to see.
  std::vector<git::Entry> files;
  /// It runs the `fix` command instead.
  bool fixes = false;
  /// For old versions of files that have moved, the config files of their old places.
  std::vector<git::FoundFile> more_configs{};

  Strings paths() const { return transformed<Strings>(files, &git::Entry::path); }
};

/// A folder that holds files of a revision, and what a linter gets there.
struct Site {
  fs::path folder;
  const git::Tree& tree;
  Environment environment;
  /// The values of "{cache}" and the like in a command.
  std::map<std::string, std::string> placeholders;
  std::chrono::seconds timeout;
  const File* lock = nullptr;
};

/// Runs the linter and reads what it reports. The caller finds out which files it has changed, and then calls
/// finish(). Thread-safe.
LintRun invoke(const Invocation& invocation, const Site& site);
/// Adds the problems that come from `rewrites` and from the exit code.
void finish(LintRun& run, const Invocation& invocation);

/// The blocker for a run that failed for another reason than the files.
Finding linter_failed(const Linter& linter, const LintRun& run);

}  // namespace gatehouse::lint
