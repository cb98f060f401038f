#pragma once

#include "kernels/analysis/limits.hpp"
#include "kernels/analysis/unchecked.hpp"
#include "kernels/compile/scheduler.hpp"

namespace gatehouse::kernels {

/// The part of the `kernels` rule for CUDA C++.
class CudaCheck {
 public:
  CudaCheck(ProjectRevision& head, BaseRevisions& bases, const Limits& limits, Scheduler::Options options,
            FindingCollector& findings)
      : head_(head),
        bases_(bases),
        limits_(limits),
        findings_(findings),
        scheduler_(head.session(), options) {}

  /// Compiles what the change affects. The result points into this object. If the machine keeps it from
  /// finishing, that is a finding too.
  Comparisons run();
  /// Sets the counts and the unchecked files. Returns what was compiled, in a line, or an empty string.
  std::string summarize(Figures& figures) const;
  bool has_compiled_all() const {
    return std::ranges::all_of(pairs_, [](const CompilePair& pair) { return pair.head->has_succeeded(); });
  }
  /// Whether nvcc has given a verdict on every source, now or in an earlier run.
  bool has_built_all() const {
    return std::ranges::all_of(
        pairs_, [](auto& pair) { return pair.head->result && !pair.head->result->blocked_by; });
  }
  bool has_stopped() const { return has_stopped_; }

 private:
  /// Compiles both sides of every pair. In a hook, it stops once the push is certain to be refused.
  void compile();
  bool is_refused(const CompilePair& pair) const;
  /// Also drops the pairs whose failure has nothing to do with the change.
  void check_compiles();
  void report_not_run(const std::vector<CompilePair>& pairs);
  Comparisons compare_kernels();

  ProjectRevision& head_;
  BaseRevisions& bases_;
  const Limits& limits_;
  FindingCollector& findings_;
  const Context& context_ = head_.session().context;
  Scheduler scheduler_;
  UncheckedCode unchecked_{head_, bases_};
  std::vector<CompilePair> pairs_;
  CompileTasks removed_;
  /// The push is certain to be refused, so the remaining compiles were left out.
  bool has_stopped_ = false;
};

}  // namespace gatehouse::kernels
