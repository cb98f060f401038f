#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "kernels/compiler.hpp"
#include "kernels/memory.hpp"

namespace gatehouse::kernels {

using Tasks = std::vector<Task*>;

/// Owns the tasks of a run, and gets them done: from the cache, or by nvcc within the job limit.
class Builder {
 public:
  Builder(const Workshop& workshop, size_t jobs) : workshop_(workshop), jobs_(jobs), memory_(workshop) {}

  /// The same task for the same arguments.
  Task& task(ProjectRevision& revision, const Unit& unit, const Architecture& architecture);

  /// What follows from a build.
  struct Next {
    /// Those of the tasks that should not wait their turn.
    Tasks urgent;
    /// The rest are stopped or not started.
    bool stops = false;
  };

  /// Gives each task its build, and then calls `after` with it.
  void build(const Tasks& tasks, const std::function<Next(const Task&)>& after = {});
  /// What a task reads, if that is known without a compiler.
  std::optional<Inputs> known_inputs(const Task& task) const { return memory_.recall_inputs(task); }
  /// Has the preprocessor list what each task reads. One that fails is left out.
  std::map<const Task*, Inputs> scan(const Tasks& tasks);

  /// How many of the tasks for other revisions than `head` took a compiler.
  int64_t compiled_besides(const ProjectRevision& head) const;
  int64_t scanned() const { return scanned_; }

 private:
  /// Work on one task. It holds `lock` except while nvcc runs.
  using Work = std::function<void(Task& task, std::unique_lock<std::mutex>& lock)>;

  /// Empties the queue.
  void work_off(const std::string& activity, const Work& work);
  Compiler compiler_for(const Task& task);
  bool finish_without_compiler(Task& task) const;
  void finish(Task& task, Build build) const;

  const Workshop& workshop_;
  size_t jobs_;
  Memory memory_;
  std::map<std::tuple<const ProjectRevision*, std::string, Strings, Architecture>, Task> tasks_;
  /// Guards all of this class, the revisions and the progress line.
  std::mutex mutex_;
  std::atomic<bool> is_stopping_ = false;
  std::deque<Task*> queue_;
  std::string activity_;
  std::string status_;
  size_t compilers_ = 0;
  int64_t scanned_ = 0;
};

}  // namespace gatehouse::kernels
