#pragma once

#include "kernels/compile/task.hpp"

namespace gatehouse::kernels {

/// How the latest compile of a source went, whatever its content was.
struct CompileHistory {
  /// Of the latest one that succeeded; 0 if none has.
  int64_t milliseconds = 0;
  bool has_failed = false;

  static auto members(auto& self) { return std::tie(self.milliseconds, self.has_failed); }
};

/// Caches compiles by content, like ccache's direct mode. A command and its source lead to the lists of
/// inputs that they have had. One list and the content of its files lead to the result. No key depends on a
/// branch, a commit or a checkout.
class CompileCache {
 public:
  explicit CompileCache(const Context& context) : results_(context.results()) {}

  std::optional<Inputs> get_inputs(const CompileTask& task) const;
  std::optional<CompileResult> get_result(const CompileTask& task) const;
  void put(const CompileTask& task, const Inputs& inputs) const;
  /// `result.inputs` must be set.
  void put(const CompileTask& task, const CompileResult& result) const;

  std::optional<CompileHistory> get_history(const CompileTask& task) const;
  void put(const CompileTask& task, const CompileHistory& history) const;

 private:
  ResultCache results_;
};

}  // namespace gatehouse::kernels
