#pragma once

#include "checks/lint/invocation.hpp"
#include "exec/snapshot.hpp"

namespace gatehouse::lint {

/// The virtual environment that `uv run` uses in the user's checkout, if it exists. It may have packages that
/// no lock file names, as PyTorch often is.
std::optional<fs::path> project_environment(const fs::path& checkout);

/// The branch that a script sees. Empty except at a commit, where a script may refuse a branch.
std::string branch_of(const Change& change);

/// The compile_commands.json of the user's checkout, if there is one and the linter asks for it.
std::optional<fs::path> compile_commands_for(const Linter& linter, const fs::path& checkout);

/// The snapshot in which linters see the whole project. The change and its base each have one, so that a
/// linter's own cache stays warm for both.
class ProjectCopy {
 public:
  ProjectCopy(const Change& change, const Context& context, const git::Oid& commit, bool is_base,
              std::chrono::seconds timeout);
  ProjectCopy(const ProjectCopy&) = delete;
  ProjectCopy& operator=(const ProjectCopy&) = delete;
  ~ProjectCopy();

  /// Must be called for each invocation before any of them runs.
  void prepare(const Invocation& invocation);
  /// Thread-safe.
  LintRun run(const Invocation& invocation) const;

  /// Whether anything has been written that git does not ignore, even with the same content.
  bool is_touched();
  std::vector<Rewrite> rewrites();

 private:
  fs::path own_folder(std::string_view name) const { return snapshot_.folder().parent_path() / name; }
  std::string copy_compile_commands(const Linter& linter) const;

  const Context& context_;
  std::chrono::seconds timeout_;
  Snapshot snapshot_;
  git::Repository checkout_;
  bool has_written_ = false;
  /// By linter and config.
  std::map<std::pair<const Linter*, const FoundConfig*>, Site> sites_;
};

}  // namespace gatehouse::lint
