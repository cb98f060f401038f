#pragma once

// The findings about the build, as opposed to those about the kernels in it.

#include "kernels/compile/task.hpp"
#include "kernels/project/base_revision.hpp"

namespace gatehouse::kernels {

/// Reports the errors in the head's build files, and the changed .cu files that the project does not build.
void check_project(const ProjectRevision& head, const BaseRevisions& bases, FindingCollector& findings);

/// For a pair whose head has compiled: reports the bases that could not be compiled on this machine, headers
/// that a build.toml does not list, and flags that hide spills.
void check_successful_compile(const CompilePair& pair, FindingCollector& findings);

/// For a pair whose head has not compiled: says whether the cause is the change (an error), the machine (a
/// blocker) or older code (a warning). Empty if the source fails as before and is probably not affected.
/// `hides_edit` says that no other compile has checked an edited file of this source, so an old error blocks.
KernelFindings explain_failure(const CompilePair& pair, const BaseRevisions& bases, bool hides_edit);

}  // namespace gatehouse::kernels
