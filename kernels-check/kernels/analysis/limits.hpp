#pragma once

#include "base/glob.hpp"
#include "kernels/analysis/matching.hpp"
#include "kernels/figures.hpp"

namespace gatehouse::kernels {

/// Applies the policy to the resource usage of kernels: what may not grow, the budgets and the waivers.
class Limits {
 public:
  /// `level_without_base` is for a spill that has no base to be compared with.
  Limits(const KernelsSettings& settings, Level level_without_base);

  KernelFigures figures_of(const Comparison& comparison) const;
  /// The findings do not have a location or an architecture yet.
  std::vector<Finding> check(const Comparison& comparison) const;
  /// A warning for each budget and waiver that matches none of the project's kernels.
  std::vector<Finding> find_unused(const Comparisons& all) const;

 private:
  /// A budget or a waiver, with the patterns that select its kernels.
  template <typename Entry>
  struct Selector {
    explicit Selector(const Entry& of);
    bool matches(const Comparison& comparison) const;

    const Entry& entry;
    KernelPattern name;
    Globs paths;
    Architectures architectures;
  };

  /// Merges the budgets that match. For each key, the last one that sets it wins.
  KernelsSettings::Budget budget_for(const Comparison& comparison) const;
  std::optional<Finding> check_spill(const Comparison& comparison) const;
  std::vector<Finding> check_machine_code(const Comparison& comparison,
                                          const KernelsSettings::Budget& budget) const;

  const KernelsSettings& settings_;
  Level level_without_base_;
  std::vector<Selector<KernelsSettings::Budget>> budgets_;
  std::vector<Selector<KernelsSettings::Waiver>> waivers_;
};

}  // namespace gatehouse::kernels
