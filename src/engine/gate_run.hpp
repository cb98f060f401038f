#pragma once

#include "engine/rule.hpp"
#include "engine/snapshot.hpp"

namespace gatehouse {

/// Runs one gate's command in the snapshot, and keeps its output in `log`. The status is not yet settled.
Result run_gate(const Gate& gate, const Snapshot& snapshot, const Environment& environment,
                const fs::path& log, const Context& context);

/// A new log's path in `folder`, which is kept to a bounded number of logs.
fs::path new_log(const fs::path& folder, const Gate& gate, const git::Oid& commit);

}  // namespace gatehouse
