#pragma once

#include "checks/lint/invocation.hpp"
#include "exec/imported_files.hpp"
#include "model/change.hpp"

namespace gatehouse::lint {

/// Runs linters side by side, each on a private copy of the files: in a Workspace of its own, or in a
/// Snapshot if it needs the whole project.
class Executor {
 public:
  Executor(const Change& change, const Context& context, std::chrono::seconds timeout)
      : change_(change), context_(context), timeout_(timeout) {}

  /// One run for each invocation. With a `base`, the project is that commit, with the change's config files.
  std::vector<LintRun> run(std::span<const Invocation> invocations, const std::optional<git::Oid>& base = {});

  /// A script that fails even then fails whatever it is given.
  bool accepts_empty_file(Invocation invocation);

  /// Not thread-safe on first use.
  const ImportedFiles& imported_files() const { return *imported_files_; }

 private:
  LintRun run_in_workspace(const Invocation& invocation) const;
  git::Oid commit_for(std::span<const Invocation> invocations, const std::optional<git::Oid>& base) const;

  const Change& change_;
  const Context& context_;
  std::chrono::seconds timeout_;
  Lazy<git::Oid> head_{[this] { return change_.head ? *change_.head : commit_index(*change_.repository); }};
  Lazy<ImportedFiles> imported_files_{[this] { return ImportedFiles(*change_.repository, *change_.tree); }};
};

}  // namespace gatehouse::lint
