#pragma once

#include "kernels/compile/scheduler.hpp"
#include "kernels/project/base_revision.hpp"

namespace gatehouse::kernels {

/// This shard's part of the compiles that differ from every base, with the edited sources first. Without
/// bases, everything differs. What is left out is reported to `findings`.
std::vector<CompilePair> plan_compiles(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler,
                                       FindingCollector& findings);

}  // namespace gatehouse::kernels
