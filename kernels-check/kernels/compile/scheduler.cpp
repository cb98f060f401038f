#include "kernels/compile/scheduler.hpp"

#include "base/parallel.hpp"

namespace gatehouse::kernels {
namespace {

/// Ends a compile whose result is no longer needed.
struct Cancelled : std::exception {};

/// Adds the paths that __has_include may test, which the compiler does not report.
void add_probes(const CompileTask& task, Inputs& inputs) {
  const Paths probed = task.revision->graph().reachable(task.unit).probed;
  inputs.probed.assign(probed.begin(), probed.end());
}

std::string rough_time(int64_t seconds) {
  return seconds < 90 ? pluralize(static_cast<size_t>(seconds), "second")
                      : concat((seconds + 30) / 60, " minutes");
}

}  // namespace

CompileTask* Scheduler::task(ProjectRevision& revision, const Unit& unit, const Architecture& architecture) {
  const auto key = std::tuple(&revision, unit.file, unit.flags, architecture, unit.wrapper);
  return &tasks_.try_emplace(key, CompileTask{&revision, unit, architecture}).first->second;
}

int64_t Scheduler::compiled_besides(const ProjectRevision& head) const {
  return std::ranges::count_if(tasks_, [&head](const auto& entry) {
    const CompileTask& task = entry.second;
    return task.revision != &head && task.result && !task.was_cached && !task.result->blocked_by;
  });
}

void Scheduler::prioritize(const CompileTasks& tasks) {
  std::stable_partition(queue_.begin(), queue_.end(),
                        [&tasks](const CompileTask* queued) { return includes(tasks, queued); });
}

std::optional<Scheduler::Clock::time_point> Scheduler::deadline(int parts) const {
  return options_.time_budget ? std::optional(start_ + Clock::duration(*options_.time_budget) / parts)
                              : std::nullopt;
}

bool Scheduler::announce_queue(std::optional<std::chrono::milliseconds> sample) const {
  constexpr int64_t seconds_worth_telling = 5;
  int64_t known = sample ? 1 : 0;
  int64_t total = sample ? sample->count() : 0;
  int64_t longest = 0;
  for (const CompileTask* task : queue_) {
    if (const auto history = cache_.get_history(*task); history && history->milliseconds > 0) {
      known += 1;
      total += history->milliseconds;
      longest = std::max(longest, history->milliseconds);
    }
  }
  const std::string count = pluralize(queue_.size(), "compile");
  if (known == 0) {
    if (queue_.size() > options_.jobs) {
      session_.context.announce(concat("kernels: ", count, " to run, ", options_.jobs, " at a time"));
    }
    return false;
  }
  const int64_t seconds =
      std::max(longest, total * std::ssize(queue_) / known / static_cast<int64_t>(options_.jobs)) / 1000;
  if (seconds >= seconds_worth_telling) {
    const bool is_cut_short =
        options_.time_budget && seconds > options_.time_budget->count() && queue_.size() > options_.jobs;
    session_.context.announce(
        concat("kernels: ", count, " to run, which will take about ", rough_time(seconds),
               is_cut_short ? concat("; those that have not started after ",
                                     rough_time(options_.time_budget->count()), " are left to CI")
                            : ""));
  }
  return true;
}

void Scheduler::run_queue(const std::string& activity, std::optional<Clock::time_point> deadline,
                          const std::function<void(CompileTask&, Lock&)>& work) {
  activity_ = activity;
  const size_t count = queue_.size();
  size_t done = 0;
  std::string latest;
  const auto run_next = [&](size_t /*index*/) {
    Lock lock(mutex_);
    CompileTask& task = *queue_.front();
    queue_.pop_front();
    latest = concat(display_path(task.unit.file), ' ', task.architecture.name());
    status_ = concat('[', done, '/', count, "] ", latest);
    try {
      if (!is_stopping_ && (!deadline || Clock::now() < *deadline)) {
        work(task, lock);
        status_ = concat('[', ++done, '/', count, "] ", latest);
      }
    } catch (const Cancelled&) {
      return;
    } catch (...) {
      stop();
      throw;
    }
  };
  parallel_for(count, run_next, options_.jobs);
  is_stopping_ = false;
}

Compiler Scheduler::compiler_for(const CompileTask& task) {
  const auto tick = [this] {
    if (is_stopping_) {
      throw Cancelled();
    }
    if (const Lock lock(mutex_, std::try_to_lock); lock.owns_lock()) {
      session_.context.progress(activity_, status_);
    }
  };
  return {task, std::to_string(started_++), tick};
}

bool Scheduler::finish_without_nvcc(CompileTask& task) const {
  if (task.result) {
    return true;
  }
  if (auto cached = cache_.get_result(task)) {
    task.was_cached = true;
    finish(task, std::move(*cached));
  } else if (auto reason = check_prerequisites(task)) {
    task.result = {.blocked_by = std::move(reason)};
  }
  return task.result.has_value();
}

void Scheduler::finish(CompileTask& task, CompileResult result) const {
  const std::string& source = task.unit.file;
  try {
    if (!result.succeeded) {
      result.errors = read_errors(result.output, source, [&](std::string_view path) {
        const std::string tracked = task.revision->tree().resolve_file(path);
        return tracked.empty() && (path == source || path == wrapper_name) ? source : tracked;
      });
    } else if (!task.unit.stops_at_ptx() &&
               (task.unit.compiles_device_code() || !result.object.entries.empty())) {
      result.resources = read_resources(result.output, result.object.entries);
    }
  } catch (const Blocked& error) {
    result.succeeded = false;
    result.blocked_by =
        blocker("kernels/unreadable", error.what(),
                "check that no launcher or flag hides the output of `nvcc -Xptxas -v`, or upgrade Gatehouse");
  }
  // A failure is cached only if it has a location in the code, because then it would happen again.
  const bool is_repeatable =
      result.succeeded || std::ranges::any_of(result.errors, [](auto& error) { return !error.path.empty(); });
  if (result.blocked_by) {
    result.blocked_by->path = source;
  } else if (!task.was_cached && result.inputs && is_repeatable) {
    add_probes(task, *result.inputs);
    cache_.put(task, result);
  }
  if (!options_.keeps_instructions) {
    std::ranges::for_each(result.object.code, [](auto& entry) { std::string().swap(entry.second.bytes); });
  }
  task.result = std::move(result);
}

void Scheduler::compile(const CompileTasks& tasks, const std::function<void(const CompileTask&)>& on_done) {
  CompileTasks finished;
  std::set<const CompileTask*> seen;
  for (CompileTask* task : tasks) {
    if (seen.insert(task).second) {
      finish_without_nvcc(*task) ? finished.push_back(task) : queue_.push_back(task);
    }
  }
  for (size_t i = 0; i < finished.size() && !is_stopping_; ++i) {
    on_done(*finished[i]);
  }
  bool has_estimate = is_stopping_ || announce_queue();
  run_queue("kernels: compiling", deadline(1), [&](CompileTask& task, Lock& lock) {
    // An earlier task, or another run that held the lock until now, may have filled the cache.
    session_.lock.compute();
    if (!finish_without_nvcc(task)) {
      const Compiler compiler = compiler_for(task);
      lock.unlock();
      const Clock::time_point start = Clock::now();
      CompileResult result = compiler.compile();
      const auto taken = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
      lock.lock();
      const int64_t earlier = cache_.get_history(task).value_or(CompileHistory{}).milliseconds;
      cache_.put(task, CompileHistory{result.succeeded ? taken.count() : earlier, !result.succeeded});
      if (!has_estimate && result.succeeded) {
        has_estimate = announce_queue(taken);
      }
      finish(task, std::move(result));
    }
    on_done(task);
  });
}

void Scheduler::compile_regardless_of_time(const CompileTasks& tasks) {
  const auto budget = std::exchange(options_.time_budget, std::nullopt);
  compile(tasks);
  options_.time_budget = budget;
}

Scheduler::Scans Scheduler::scan(const CompileTasks& tasks) {
  Scans found;
  queue_.assign(tasks.begin(), tasks.end());
  run_queue("kernels: finding what the change affects", deadline(4), [&](CompileTask& task, Lock& lock) {
    found[&task] = std::nullopt;
    if (check_prerequisites(task)) {
      return;
    }
    const Compiler compiler = compiler_for(task);
    scanned_ += 1;
    lock.unlock();
    auto inputs = compiler.scan();
    lock.lock();
    if (inputs) {
      add_probes(task, *inputs);
      cache_.put(task, found[&task].emplace(std::move(*inputs)));
    }
  });
  return found;
}

}  // namespace gatehouse::kernels
