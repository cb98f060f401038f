#pragma once

#include "kernels/triton/plan.hpp"

namespace gatehouse::kernels::triton {

/// Why a variant that has compiled could not be launched on this architecture. Empty if it could.
std::string exceeded_limit(const Variant& variant, const Architecture& architecture);

/// The findings about the head's compiles for one architecture, all of which must have run. `hides_edit` says
/// that no launch of the changed kernel compiles for any architecture, so that an old error blocks.
KernelFindings explain_failures(const PlannedKernel& kernel, const Target& target, const Sides& sides,
                                const KernelsSettings& settings, bool hides_edit);

}  // namespace gatehouse::kernels::triton
