#pragma once

#include <list>
#include <mutex>

#include "base/process.hpp"

namespace gatehouse::git {

/// git processes that answer one request after another, kept for the next request. Starting git takes many
/// times as long as such an answer. Thread-safe: a request that finds no idle process starts another.
class BatchProcesses {
 public:
  ~BatchProcesses();

  /// Starts a process unless one is idle, and does not wait for it.
  void prepare(const Command& command);
  /// See Coprocess::ask().
  std::optional<ProcessResult> ask(const Command& command, std::string_view request,
                                   const std::function<bool(std::string_view)>& consume);
  /// Like run_process(), but with the process that has been prepared for it, if there is one.
  ProcessResult run(const Command& command);

 private:
  /// Null if there is none.
  std::unique_ptr<Coprocess> take_idle(const Command& command);
  std::unique_ptr<Coprocess> take(const Command& command);
  void keep(std::unique_ptr<Coprocess> process);

  std::mutex mutex_;
  /// The one that was used last comes first.
  std::list<std::unique_ptr<Coprocess>> idle_;
};

}  // namespace gatehouse::git
