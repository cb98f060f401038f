#pragma once

// Finds the changed GPU code in Python that no compile checks.

#include "kernels/triton/plan.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels::triton {

/// For each file, the reason.
using UncheckedFiles = std::map<std::string, std::string>;

/// Reports the changed kernels that have no launch, and the changed code in languages that cannot be
/// compiled.
void report_uncompiled(const Sides& sides, const std::vector<PlannedKernel>& planned, const Policy& policy,
                       const KernelsSettings& settings, FindingCollector& findings,
                       UncheckedFiles& unchecked);

/// Warns of the changed statements that no launch leads to. Triton leaves out a branch whose condition is
/// constant and false.
void report_unreached(const Sides& sides, const std::vector<PlannedKernel>& planned,
                      FindingCollector& findings, UncheckedFiles& unchecked);

}  // namespace gatehouse::kernels::triton
