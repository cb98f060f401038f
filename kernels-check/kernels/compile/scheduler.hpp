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
  using Scans = std::map<const CompileTask*, std::optional<Inputs>>;

  struct Options {
    size_t jobs = 1;
    /// After this long, no more compiles start.
    std::optional<std::chrono::seconds> time_budget{};
    /// Without a base nothing is disassembled, and a whole project's instructions take much memory.
    bool keeps_instructions = true;
  };

  Scheduler(const Session& session, Options options)
      : session_(session), options_(options), cache_(session.context) {}

  /// The same arguments give the same task.
  CompileTask* task(ProjectRevision& revision, const Unit& unit, const Architecture& architecture);

  /// Gives each task its result, and then calls `on_done` with it. Once the time is up, only the cache is
  /// used.
  void compile(
      const CompileTasks& tasks, const std::function<void(const CompileTask&)>& on_done = [](auto&) {});
  /// For the compiles that a verdict depends on, which are run even if the time is up.
  void compile_regardless_of_time(const CompileTasks& tasks);
  /// For `on_done`: moves these tasks to the front of the queue.
  void prioritize(const CompileTasks& tasks);
  /// For `on_done`: ends the running compiles and starts no more.
  void stop() { is_stopping_ = true; }

  const CompileCache& cache() const { return cache_; }
  /// Has the preprocessor list the inputs of each task, or nothing where that fails. The tasks that remain
  /// after a quarter of the time budget are left out.
  Scans scan(const CompileTasks& tasks);

  /// How many tasks of other revisions than `head` needed nvcc.
  int64_t compiled_besides(const ProjectRevision& head) const;
  int64_t scanned() const { return scanned_; }

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  /// Calls `work` for each task in the queue. It must keep the lock except while nvcc runs.
  void run_queue(const std::string& activity, std::optional<Clock::time_point> deadline,
                 const std::function<void(CompileTask&, Lock&)>& work);
  /// When one part in `parts` of the time budget will have passed.
  std::optional<Clock::time_point> deadline(int parts) const;
  /// Says how many compiles are in the queue, and how long they will take. False if that is not known yet.
  /// `sample` is the time of a compile that has just ended.
  bool announce_queue(std::optional<std::chrono::milliseconds> sample = {}) const;
  Compiler compiler_for(const CompileTask& task);
  bool finish_without_nvcc(CompileTask& task) const;
  void finish(CompileTask& task, CompileResult result) const;

  const Session& session_;
  Options options_;
  Clock::time_point start_ = Clock::now();
  CompileCache cache_;
  std::map<std::tuple<const ProjectRevision*, std::string, Strings, Architecture, std::optional<std::string>>,
           CompileTask>
      tasks_;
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
