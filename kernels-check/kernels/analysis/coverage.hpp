#pragma once

// What the description of the project gets wrong or leaves out.

#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {

/// The faults of the head's build files. One that a base has too blocks, where the change comes near it.
std::vector<Finding> judge_build_files(const ProjectRevision& head, const BaseRevisions& bases);

/// The .cu files of the change that no unit compiles or includes, so that they do not pass unseen.
std::vector<Finding> unbuilt_sources(const ProjectRevision& head, const BaseRevisions& bases);

std::vector<Finding> misleading_flags(const CompilePair& pair);

/// The headers that a compile has newly read although its real build could not see them.
std::vector<Finding> unlisted_headers(const CompilePair& pair);

}  // namespace gatehouse::kernels
