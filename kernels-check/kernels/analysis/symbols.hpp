#pragma once

#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {

/// Reports each symbol that a source defined at the base, that no source defines now, and that is still used.
/// `removed` are the base's compiles of the sources that are gone. It compiles those that mention a lost
/// symbol.
void check_lost_symbols(ProjectRevision& head, const BaseRevisions& bases,
                        const std::vector<CompilePair>& pairs, const CompileTasks& removed,
                        Scheduler& scheduler, FindingCollector& findings);

}  // namespace gatehouse::kernels
