#pragma once

#include "base/pattern.hpp"
#include "kernels/analysis/matching.hpp"

namespace gatehouse::kernels {

/// The policy's view of kernels' figures: what may not grow, the budgets and the waivers.
class Limits {
 public:
  /// `without_base` rates a spill that there is no base to compare with.
  Limits(const Node& settings, Level without_base);

  /// From the kernel's budget, else its launch bounds, else the policy.
  uint32_t block_size(const Comparison& comparison, const ResourceUsage& figures) const;
  std::optional<uint32_t> occupancy_of(const Comparison& comparison, const ResourceUsage& figures) const;

  /// The findings have neither place nor architecture yet.
  std::vector<Finding> judge(const Comparison& comparison) const;
  /// A warning for each budget and waiver that fits none of all the project's kernels.
  std::vector<Finding> unused(const Comparisons& all) const;

 private:
  struct Clause {
    const Node& settings;
    Pattern name;
    Globs paths;
    Architectures architectures;

    bool covers(const Comparison& comparison) const;
  };

  /// The last budget that sets `key` for this kernel.
  std::optional<uint32_t> budget(const Comparison& comparison, std::string_view key) const;
  std::optional<Finding> judge_spill(const Comparison& comparison) const;
  std::optional<Finding> judge_occupancy(const Comparison& comparison) const;
  std::vector<Finding> judge_budgets(const Comparison& comparison) const;

  const Node& settings_;
  Level without_base_;
  std::vector<Clause> budgets_;
  std::vector<Clause> waivers_;
};

}  // namespace gatehouse::kernels
