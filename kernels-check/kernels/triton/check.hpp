#pragma once

#include "kernels/analysis/matching.hpp"
#include "kernels/figures.hpp"
#include "kernels/project/base_revision.hpp"
#include "kernels/triton/coverage.hpp"

namespace gatehouse::kernels::triton {

/// The part of the `kernels` rule for GPU code in Python.
class Check {
 public:
  Check(const ProjectRevision& head, const BaseRevisions& bases, FindingCollector& findings);

  /// Compiles what the change affects. No launch is started after `time_budget`.
  void run(const Policy& policy, size_t processes, std::optional<std::chrono::seconds> time_budget);

  /// Each variant of a launch is one kernel here. The result points into this object.
  Comparisons compare() const;
  /// Adds the counts and the unchecked files. Returns what was compiled, in a line, or an empty string.
  std::string summarize(Figures& figures) const;
  bool has_compiled_all() const { return has_compiled_all_; }
  /// Empty if nothing was compiled.
  fs::path disassembler() const { return compiler_ ? compiler_->disassembler() : fs::path(); }

 private:
  void compile(size_t processes, std::optional<std::chrono::seconds> time_budget);
  void check_kernel(const PlannedKernel& kernel);
  CompileTask* task_for(const PlannedKernel& kernel, const Architecture& architecture,
                        const std::vector<Job>& jobs);

  const ProjectRevision& head_;
  const BaseRevisions& bases_;
  FindingCollector& findings_;
  std::optional<Sides> sides_;
  std::vector<PlannedKernel> planned_;
  std::optional<Compiler> compiler_;
  UncheckedFiles unchecked_;
  std::list<CompileTask> tasks_;
  std::list<CompilePair> pairs_;
  CompileTasks removed_;
  bool has_compiled_all_ = true;
};

}  // namespace gatehouse::kernels::triton
