#pragma once

#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {

/// Reports each symbol that a source defined at the base, that no source defines now, and that is still used.
/// It compiles the deleted sources at the base, and the sources that mention a lost symbol at the head.
void check_lost_symbols(ProjectRevision& head, BaseRevisions& bases, const std::vector<CompilePair>& pairs,
                        Scheduler& scheduler, FindingCollector& findings);

}  // namespace gatehouse::kernels
