#pragma once

// Finds kernels in the text of the sources.

#include "kernels/analysis/matching.hpp"
#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {

/// The path and line of a kernel's definition. If a macro or another project defines it, the source and 0.
std::pair<std::string, size_t> find_definition(const Comparison& comparison);

/// Looks for each new kernel in the sources of the bases that have not been compiled yet. It may come from a
/// deleted file, or from a header that a new source includes. This can take more compiles.
void match_in_other_sources(const std::vector<Comparison*>& new_kernels, BaseRevisions& bases,
                            Scheduler& scheduler);

}  // namespace gatehouse::kernels
