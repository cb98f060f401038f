#pragma once

#include "kernels/compile/task.hpp"
#include "kernels/figures.hpp"
#include "kernels/project/base_revision.hpp"

namespace gatehouse::kernels {

/// Keeps track of the GPU code that a change affects and that has not been compiled.
class UncheckedCode {
 public:
  /// It starts with every CUDA source and every header with device code that the change edits.
  UncheckedCode(const ProjectRevision& head, const BaseRevisions& bases);

  /// The compile has given a verdict on the files that it has read.
  void mark_checked(const CompileTask& task);
  void mark_checked(const Inputs& inputs);
  /// The edited files that no compile has read so far.
  const Paths& pending() const { return edited_; }
  /// The edited files that are not checked yet and that `unit` could include, itself among them.
  Paths needed_from(const Unit& unit) const;
  /// Records why the unit was not compiled, for it and for the edited files that it would have read.
  void explain(const Unit& unit, const std::string& reason);
  /// Gives every edited file that is not checked yet this reason, unless it has one.
  void explain_rest(const std::string& reason);
  /// Warns of the edited files that no compile was meant to read.
  void report_rest(FindingCollector& findings);

  std::vector<UncheckedFile> list() const;

 private:
  const ProjectRevision& head_;
  Paths edited_;
  std::map<std::string, std::string> reasons_;
};

}  // namespace gatehouse::kernels
