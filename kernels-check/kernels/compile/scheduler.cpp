#include "kernels/compile/scheduler.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "kernels/compile/diagnostics.hpp"

namespace gatehouse::kernels {
namespace {

/// Ends a compile whose result no one waits for any more.
struct Abandoned : std::exception {};

Inputs with_probes(const CompileTask& task, Strings files) {
  const Paths probed = task.revision.graph().reach(task.unit).probed;
  return {std::move(files), {probed.begin(), probed.end()}};
}

/// A failure is worth remembering only if it would certainly happen again.
bool is_repeatable(const CompileTask& task, const Build& build) {
  if (!build.inputs || build.obstacle) {
    return false;
  }
  return build.succeeded ||
         std::ranges::any_of(read_errors(build.output, task.unit.file, task.revision.tree()),
                             [](const CompileError& error) { return !error.path.empty(); });
}

}  // namespace

CompileTask& Scheduler::task(ProjectRevision& revision, const Unit& unit, const Architecture& architecture) {
  const auto key = std::tuple(&revision, unit.file, unit.flags, architecture);
  return tasks_.try_emplace(key, CompileTask{revision, unit, architecture}).first->second;
}

int64_t Scheduler::compiled_besides(const ProjectRevision& head) const {
  return std::ranges::count_if(tasks_, [&head](const auto& entry) {
    const CompileTask& task = entry.second;
    return &task.revision != &head && task.build && !task.was_reused && !task.build->obstacle;
  });
}

void Scheduler::work_off(const std::string& activity, const Work& work) {
  is_stopping_ = false;
  activity_ = activity;
  const size_t count = queue_.size();
  size_t done = 0;
  std::string latest;
  const auto attempt = [&](size_t /*turn*/) {
    std::unique_lock lock(mutex_);
    CompileTask& task = *queue_.front();
    queue_.pop_front();
    const auto show = [&] { status_ = concat('[', done, '/', count, "] ", latest); };
    latest = concat(shown_path(task.unit.file), ' ', task.architecture.name());
    show();
    try {
      if (!is_stopping_) {
        work(task, lock);
        done += 1;
        show();
      }
    } catch (const Abandoned&) {
      return;
    } catch (...) {
      is_stopping_ = true;
      throw;
    }
  };
  parallel_for(count, attempt, jobs_);
}

Compiler Scheduler::compiler_for(const CompileTask& task) {
  return {task, std::to_string(compilers_++), [this] {
            if (is_stopping_) {
              throw Abandoned();
            }
            if (const std::unique_lock lock(mutex_, std::try_to_lock); lock.owns_lock()) {
              session_.context.progress(activity_, status_);
            }
          }};
}

bool Scheduler::finish_without_compiler(CompileTask& task) const {
  if (task.build) {
    return true;
  }
  if (auto build = memory_.recall_build(task)) {
    task.was_reused = true;
    finish(task, std::move(*build));
  } else if (auto obstacle = unfit_for_nvcc(task, *session_.toolkit)) {
    task.build = {.output = {}, .obstacle = std::move(obstacle)};
  }
  return task.build.has_value();
}

void Scheduler::finish(CompileTask& task, Build build) const {
  try {
    if (build.succeeded && !task.unit.stops_at_ptx()) {
      build.resources = read_resources(build.output, build.entries);
    }
  } catch (const Blocked& error) {
    build.succeeded = false;
    build.obstacle =
        blocker("kernels/unreadable", error.what(),
                "check that no launcher or flag hides the output of `nvcc -Xptxas -v`, or upgrade Gatehouse");
    build.obstacle->path = task.unit.file;
  }
  if (!task.was_reused && is_repeatable(task, build)) {
    build.inputs = with_probes(task, build.inputs->files);
    memory_.put(task, build);
  }
  task.build = std::move(build);
}

void Scheduler::build(const CompileTasks& tasks, const std::function<Next(const CompileTask&)>& after) {
  const auto stops_after = [&](const CompileTask& task) {
    const Next next = after ? after(task) : Next{};
    if (!next.urgent.empty()) {
      std::stable_partition(queue_.begin(), queue_.end(),
                            [&next](const CompileTask* waiting) { return includes(next.urgent, waiting); });
    }
    return next.stops;
  };
  queue_.clear();
  CompileTasks known;
  std::set<const CompileTask*> seen;
  for (CompileTask* task : tasks) {
    if (seen.insert(task).second) {
      finish_without_compiler(*task) ? known.push_back(task) : queue_.push_back(task);
    }
  }
  if (std::ranges::any_of(known, [&](const CompileTask* task) { return stops_after(*task); })) {
    return;
  }
  work_off("kernels: compiling", [&](CompileTask& task, std::unique_lock<std::mutex>& lock) {
    // An earlier task, or a run that held the checkout until now, may have compiled the same.
    session_.lock.compute();
    if (!finish_without_compiler(task)) {
      const Compiler compiler = compiler_for(task);
      lock.unlock();
      Build build = compiler.compile();
      lock.lock();
      finish(task, std::move(build));
    }
    if (stops_after(task)) {
      is_stopping_ = true;
    }
  });
}

std::map<const CompileTask*, Inputs> Scheduler::scan(const CompileTasks& tasks) {
  std::map<const CompileTask*, Inputs> found;
  queue_.assign(tasks.begin(), tasks.end());
  work_off("kernels: finding what the change affects",
           [&](CompileTask& task, std::unique_lock<std::mutex>& lock) {
             if (unfit_for_nvcc(task, *session_.toolkit)) {
               return;
             }
             const Compiler compiler = compiler_for(task);
             scanned_ += 1;
             lock.unlock();
             auto files = compiler.scan();
             lock.lock();
             if (files) {
               memory_.put(task, found[&task] = with_probes(task, std::move(*files)));
             }
           });
  return found;
}

}  // namespace gatehouse::kernels
