#pragma once

#include "kernels/task.hpp"

namespace gatehouse::kernels {

/// Compiles by content. A command and its source lead to the lists of files that they have been seen to read;
/// a list and the content of its files lead to the outcome. No key holds a branch, commit or checkout.
class Memory {
 public:
  explicit Memory(const Workshop& workshop) : workshop_(workshop), cache_(*workshop.context.cache) {}

  std::optional<Inputs> recall_inputs(const Task& task) const;
  std::optional<Build> recall_build(const Task& task) const;
  void put(const Task& task, const Inputs& inputs) const;
  void put(const Task& task, const Build& build) const;

 private:
  Hasher command_key(const Task& task) const;
  Digest outcome_key(const Task& task, const Inputs& inputs, std::string_view what) const;

  const Workshop& workshop_;
  const Cache& cache_;
};

}  // namespace gatehouse::kernels
