#pragma once

// What has changed in the machine code of kernels.

#include "kernels/analysis/matching.hpp"
#include "kernels/figures.hpp"

namespace gatehouse::kernels {

KernelChange machine_code_change(const Comparison& comparison);

/// The changes that usually make a kernel slower. The messages lack the kernel's name at their start.
std::vector<Finding> find_regressions(const InstructionKinds& before, const InstructionKinds& now);

/// A kernel, and its entry in the report.
struct ReportedKernel {
  const Comparison* comparison;
  KernelFigures* figures;
};

/// Sets the `mix` of the first hundred changed kernels, and the `diff` of those that --diff names. `nvdisasm`
/// is the one that comes with the compiler.
void describe_changes(const std::vector<ReportedKernel>& kernels, const Context& context,
                      const fs::path& nvdisasm, FindingCollector& findings);

/// A sentence such as "All 212 kernels have identical machine code". Empty if nothing was compared.
/// `is_complete` says that all the code that the change affects was compiled.
std::string summarize_machine_code(const Comparisons& comparisons, bool is_complete);

}  // namespace gatehouse::kernels
