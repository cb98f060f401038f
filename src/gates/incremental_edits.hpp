#pragma once

// Decides whether an incremental build can be expected to notice the edits between two commits.

#include "base/open_counter.hpp"
#include "git/tree.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

struct IncrementalEdits {
  /// The files whose content has changed.
  Strings paths;
  /// Whether one of them has other include lines than before. The included files then have another reader.
  bool changes_includes = false;
};

/// Returns nothing unless only the content of sources and data has changed for `gate`. `read` has the files
/// that the gate is known to open.
std::optional<IncrementalEdits> incremental_edits(const git::Repository& repository, const git::Oid& from,
                                                  const git::Oid& to, const Gate& gate,
                                                  const OpenCounter::Counts& read);

}  // namespace gatehouse
