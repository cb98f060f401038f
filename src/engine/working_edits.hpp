#pragma once

#include "git/index.hpp"

namespace gatehouse {

struct StagingResult {
  /// The files whose unstaged edits conflict with their fix. If there are any, nothing at all was changed.
  Strings conflicts;
  /// The files that were left alone, because they were staged or saved in the meantime.
  Strings changed_meanwhile;
};

/// Stages `fixes`, which were made for the index `checked`, and merges each into its working file, keeping
/// unstaged edits.
StagingResult stage_and_merge(const git::Repository& repository, const std::vector<git::NewContent>& fixes,
                              const git::Tree& checked);

}  // namespace gatehouse
