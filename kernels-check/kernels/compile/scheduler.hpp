#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "kernels/compile/compile_cache.hpp"
#include "kernels/compile/compiler.hpp"

namespace gatehouse::kernels {

using CompileTasks = std::vector<CompileTask*>;

/// Owns the tasks of a run, and gets them done: from the cache, or by nvcc within the job limit.
class Scheduler {
 public:
  Scheduler(const Session& session, size_t jobs) : session_(session), jobs_(jobs), memory_(session) {}

  /// The same task for the same arguments.
  CompileTask& task(ProjectRevision& revision, const Unit& unit, const Architecture& architecture);

  /// What follows from a build.
  struct Next {
    /// Those of the tasks that should not wait their turn.
    CompileTasks urgent;
    /// The rest are stopped or not started.
    bool stops = false;
  };

  /// Gives each task its build, and then calls `after` with it.
  void build(const CompileTasks& tasks, const std::function<Next(const CompileTask&)>& after = {});
  /// What a task reads, if that is known without a compiler.
  std::optional<Inputs> known_inputs(const CompileTask& task) const { return memory_.recall_inputs(task); }
  /// Has the preprocessor list what each task reads. One that fails is left out.
  std::map<const CompileTask*, Inputs> scan(const CompileTasks& tasks);

  /// How many of the tasks for other revisions than `head` took a compiler.
  int64_t compiled_besides(const ProjectRevision& head) const;
  int64_t scanned() const { return scanned_; }

 private:
  /// Work on one task. It holds `lock` except while nvcc runs.
  using Work = std::function<void(CompileTask& task, std::unique_lock<std::mutex>& lock)>;

  /// Empties the queue.
  void work_off(const std::string& activity, const Work& work);
  Compiler compiler_for(const CompileTask& task);
  bool finish_without_compiler(CompileTask& task) const;
  void finish(CompileTask& task, Build build) const;

  const Session& session_;
  size_t jobs_;
  CompileCache memory_;
  std::map<std::tuple<const ProjectRevision*, std::string, Strings, Architecture>, CompileTask> tasks_;
  /// Guards all of this class, the revisions and the progress line.
  std::mutex mutex_;
  std::atomic<bool> is_stopping_ = false;
  std::deque<CompileTask*> queue_;
  std::string activity_;
  std::string status_;
  size_t compilers_ = 0;
  int64_t scanned_ = 0;
};

}  // namespace gatehouse::kernels
