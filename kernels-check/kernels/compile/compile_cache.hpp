#pragma once

#include "kernels/compile/task.hpp"

namespace gatehouse::kernels {

/// Compiles by content. A command and its source lead to the lists of files that they have been seen to read;
/// a list and the content of its files lead to the outcome. No key holds a branch, commit or checkout.
class CompileCache {
 public:
  explicit CompileCache(const Session& session) : session_(session), cache_(*session.context.cache) {}

  std::optional<Inputs> recall_inputs(const CompileTask& task) const;
  std::optional<Build> recall_build(const CompileTask& task) const;
  void put(const CompileTask& task, const Inputs& inputs) const;
  void put(const CompileTask& task, const Build& build) const;

 private:
  Hasher command_key(const CompileTask& task) const;
  Digest outcome_key(const CompileTask& task, const Inputs& inputs, std::string_view what) const;

  const Session& session_;
  const Cache& cache_;
};

}  // namespace gatehouse::kernels
