#pragma once

// Which edits between two commits a build can be expected to take in.

#include "base/open_counter.hpp"
#include "git/tree.hpp"
#include "policy/gate.hpp"

namespace gatehouse {

struct OrdinaryEdits {
  /// The files whose content has changed.
  Strings paths;
  /// Whether one of them includes other files than before, which then have one more reader.
  bool changes_includes = false;
};

/// Nothing unless all that has changed for `gate` is the content of sources and data. `read` has the files
/// that it is known to open.
std::optional<OrdinaryEdits> ordinary_edits(const git::Repository& repository, const git::Oid& from,
                                            const git::Oid& to, const Gate& gate,
                                            const OpenCounter::Counts& read);

}  // namespace gatehouse
