#pragma once

#include "checks/lint/invocation.hpp"
#include "model/change.hpp"

namespace gatehouse::lint {

/// What one base has of the files that a linter was given or has reported on.
class OldFiles {
 public:
  OldFiles(const Change& change, const git::Oid& base, const PathFilter& filter);

  /// `now` for the old versions of these paths, under their old names. Nothing if the base has none of them.
  std::optional<Invocation> invocation_like(const Invocation& now, const Strings& paths);
  /// Gives the problems of such a run the names that their files have now.
  void follow_renames(LintRun& run) const;

 private:
  Lazy<git::Tree> tree_;
  const PathFilter& filter_;
  LinterSelector old_selector_;
  LinterSelector new_selector_;
  /// By their new paths.
  std::map<std::string, git::ChangedFile> origins_;
  std::map<std::string, std::string> new_paths_;
};

}  // namespace gatehouse::lint
