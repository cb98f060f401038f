#pragma once

// Which launches are compiled at the head and at the bases.

#include "kernels/findings.hpp"
#include "kernels/triton/compiler.hpp"
#include "kernels/triton/outdated.hpp"

namespace gatehouse::kernels::triton {

/// The jobs of one kernel for one architecture.
struct Target {
  Architecture architecture;
  std::vector<Job> head{};
  /// For each base that has the kernel.
  std::vector<std::vector<Job>> bases{};
};

/// A kernel with launches that the change affects.
struct PlannedKernel {
  python::Definition definition;
  /// Null for a kernel that only a base has. It is compiled in case it has been renamed or moved.
  const python::Excerpt* excerpt = nullptr;
  std::vector<const python::Excerpt*> base_excerpts{};
  /// If false, only its launches are new.
  bool is_changed = true;
  std::vector<Target> targets{};
};

/// Also reports the launches that are out of date, or that name no kernel.
std::vector<PlannedKernel> plan_kernels(const Sides& sides, const ProjectRevision& head,
                                        FindingCollector& findings);

/// Those that this run compiles for.
Architectures wanted_architectures(const Context& context, const KernelsSettings& settings);

}  // namespace gatehouse::kernels::triton
