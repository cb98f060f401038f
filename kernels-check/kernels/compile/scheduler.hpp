#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "kernels/compile/compile_cache.hpp"
#include "kernels/compile/compiler.hpp"

namespace gatehouse::kernels {

/// Owns the tasks of a run, and completes them from the cache or with nvcc, `jobs` at a time.
class Scheduler {
 public:
  Scheduler(const Session& session, size_t jobs) : session_(session), jobs_(jobs), cache_(session.context) {}

  /// The same arguments give the same task.
  CompileTask* task(ProjectRevision& revision, const Unit& unit, const Architecture& architecture);

  /// Gives each task its result, and then calls `on_done` with it.
  void compile(
      const CompileTasks& tasks, const std::function<void(const CompileTask&)>& on_done = [](auto&) {});
  /// For `on_done`: moves these tasks to the front of the queue.
  void prioritize(const CompileTasks& tasks);
  /// For `on_done`: ends the running compiles and starts no more.
  void stop() { is_stopping_ = true; }

  const CompileCache& cache() const { return cache_; }
  /// Has the preprocessor list the inputs of each task. A task for which that fails is left out.
  std::map<const CompileTask*, Inputs> scan(const CompileTasks& tasks);

  /// How many tasks of other revisions than `head` needed nvcc.
  int64_t compiled_besides(const ProjectRevision& head) const;
  int64_t scanned() const { return scanned_; }

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// Calls `work` for each task in the queue. It must keep the lock except while nvcc runs.
  void run_queue(const std::string& activity, const std::function<void(CompileTask&, Lock&)>& work);
  Compiler compiler_for(const CompileTask& task);
  bool finish_without_nvcc(CompileTask& task) const;
  void finish(CompileTask& task, CompileResult result) const;

  const Session& session_;
  size_t jobs_;
  CompileCache cache_;
  std::map<std::tuple<const ProjectRevision*, std::string, Strings, Architecture>, CompileTask> tasks_;
  /// Guards all of this class, the revisions and the progress line.
  std::mutex mutex_;
  std::atomic<bool> is_stopping_ = false;
  std::deque<CompileTask*> queue_;
  std::string activity_;
  std::string status_;
  size_t started_ = 0;
  int64_t scanned_ = 0;
};

}  // namespace gatehouse::kernels
