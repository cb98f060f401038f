#pragma once

#include "kernels/compile/scheduler.hpp"
#include "kernels/project/base_revision.hpp"

namespace gatehouse::kernels {

/// This shard's part of the compiles that differ from every base, with those most likely to fail first.
/// Without bases, everything differs. What is left out is reported to `findings`.
std::vector<CompilePair> plan_compiles(ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler,
                                       FindingCollector& findings);

/// The first architecture that this run would build the unit for, or else one of the unit's own.
Architecture any_architecture(const ProjectRevision& head, const Unit& unit);

/// The base's compiles of the sources that the change takes out of the build, other than through the policy.
CompileTasks plan_removed(const ProjectRevision& head, BaseRevisions& bases, Scheduler& scheduler);

/// What the sources that could include one of `headers` really read, in any shard.
std::vector<Inputs> inputs_of_includers(ProjectRevision& head, const Paths& headers, Scheduler& scheduler);

}  // namespace gatehouse::kernels
