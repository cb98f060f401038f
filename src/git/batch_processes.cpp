#include "git/batch_processes.hpp"

namespace gatehouse::git {

BatchProcesses::~BatchProcesses() {
  // They then end side by side.
  std::ranges::for_each(idle_, &Coprocess::kill);
}

void BatchProcesses::prepare(const Command& command) {
  keep(take(command));
}

std::optional<ProcessResult> BatchProcesses::ask(const Command& command, std::string_view request,
                                                 const std::function<bool(std::string_view)>& consume) {
  // If `consume` throws, the rest of the answer is still in the pipe, so that process is not kept.
  std::unique_ptr<Coprocess> process = take(command);
  std::optional<ProcessResult> end = process->ask(request, consume);
  if (!end) {
    keep(std::move(process));
  }
  return end;
}

ProcessResult BatchProcesses::run(const Command& command) {
  const std::unique_ptr<Coprocess> prepared = take_idle(command);
  return prepared ? prepared->finish(command.input) : run_process(command);
}

std::unique_ptr<Coprocess> BatchProcesses::take(const Command& command) {
  std::unique_ptr<Coprocess> idle = take_idle(command);
  return idle ? std::move(idle) : std::make_unique<Coprocess>(command);
}

std::unique_ptr<Coprocess> BatchProcesses::take_idle(const Command& command) {
  const auto is_same = [&command](const std::unique_ptr<Coprocess>& process) {
    const Command& other = process->command();
    return other.arguments == command.arguments && other.folder == command.folder &&
           other.environment.entries() == command.environment.entries();
  };
  const std::lock_guard lock(mutex_);
  if (const auto found = std::ranges::find_if(idle_, is_same); found != idle_.end()) {
    std::unique_ptr<Coprocess> process = std::move(*found);
    idle_.erase(found);
    return process;
  }
  return nullptr;
}

void BatchProcesses::keep(std::unique_ptr<Coprocess> process) {
  constexpr size_t max_idle = 8;
  const std::lock_guard lock(mutex_);
  idle_.push_front(std::move(process));
  idle_.resize(std::min(idle_.size(), max_idle));
}

}  // namespace gatehouse::git
