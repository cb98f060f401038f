#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse {

/// A process group whose members cannot outlive it, even if this process is killed with SIGKILL: its leader
/// is a watchdog that waits for a pipe from this process to close, and then stops the group.
class ProcessGroup {
 public:
  /// The watchdog keeps `lock` held until the group is gone.
  explicit ProcessGroup(const File* lock = nullptr);
  ProcessGroup(const ProcessGroup&) = delete;
  ProcessGroup& operator=(const ProcessGroup&) = delete;
  ~ProcessGroup();

  pid_t id() const { return watchdog_; }

 private:
  File watchdog_pipe_;
  pid_t watchdog_ = 0;
};

struct Command {
  Strings arguments;
  Environment environment = Environment::current();
  /// Empty for the current folder.
  fs::path folder{};
  std::string_view input{};
  const ProcessGroup* group = nullptr;
  std::optional<std::chrono::seconds> timeout{};
  /// If set, gets stdout and stderr as they come, and an empty piece now and then while there is none.
  std::function<void(std::string_view)> on_output{};
  /// If set, gets stdout alone as it comes. By returning false it ends the program, which is no failure.
  std::function<bool(std::string_view)> consume{};
};

struct ProcessResult {
  /// 128 + N after signal N, as in a shell.
  int exit_code = 0;
  bool timed_out = false;
  std::string out;
  std::string err;

  bool ok() const { return exit_code == 0 && !timed_out; }
};

/// Runs a program, never through a shell. Throws Blocked if it cannot start, and Interrupted after Ctrl-C.
ProcessResult run_process(const Command& command);

class Child;

/// A program that keeps running, and answers one request after another on its standard input.
class Coprocess {
 public:
  /// It starts the program, and does not wait for it.
  explicit Coprocess(Command command);
  Coprocess(const Coprocess&) = delete;
  Coprocess& operator=(const Coprocess&) = delete;
  ~Coprocess();

  const Command& command() const { return command_; }
  /// Ends it without waiting, which the destructor then does.
  void kill() const;
  /// Sends `request`, and gives the output to `consume` until that returns false. Returns something only if
  /// the program has ended before then.
  std::optional<ProcessResult> ask(std::string_view request,
                                   const std::function<bool(std::string_view)>& consume);
  /// Sends the last of its input, and waits until it has ended.
  ProcessResult finish(std::string_view input);

 private:
  Command command_;
  std::unique_ptr<Child> child_;
};

}  // namespace gatehouse
