#include "base/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/spawn.hpp"

namespace gatehouse {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds tick{50};
/// Time between SIGTERM and SIGKILL, in which make and ninja delete their half-written outputs.
constexpr std::chrono::seconds grace{2};

pid_t start_command(const Command& command, const std::vector<const File*>& files,
                    std::optional<pid_t> group) {
  const std::string& name = command.arguments.front();
  const auto program = command.environment.find_program(name);
  if (!program) {
    throw Blocked(concat(name, " is not on PATH; install it"));
  }
  return spawn({*program, command.arguments, command.environment.entries(), command.folder, files, group});
}

void kill_and_reap(pid_t target, pid_t pid) {
  ::kill(target, SIGKILL);
  while (::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace

/// A running child and the pipes to it. It is killed if it is still there at the end.
class Child {
 public:
  explicit Child(const Command& command)
      : command_(command), consume_(&command.consume), unsent_(command.input) {
    const auto group = command.group != nullptr ? std::optional(command.group->id()) : std::nullopt;
    pid_ = start_command(command,
                         {&in_.reader, &out_.writer, command.on_output ? &out_.writer : &err_.writer}, group);
    target_ = group ? -*group : pid_;
    in_.reader.close();
    out_.writer.close();
    err_.writer.close();
    ::fcntl(in_.writer.descriptor(), F_SETFL, O_NONBLOCK);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (!exited_) {
      kill_and_reap(target_, pid_);
    }
  }

  ProcessResult wait() {
    const auto deadline = command_.timeout ? Clock::now() + *command_.timeout : Clock::time_point::max();
    while (!has_enough_output_ && !has_exited()) {
      result_.timed_out = Clock::now() >= deadline;
      if (result_.timed_out || was_interrupted()) {
        stop();
        break;
      }
      exchange(tick);
    }
    // A background process may hold the pipes for ever, so take only what is there already.
    for (const auto end = Clock::now() + grace;
         !has_enough_output_ && has_open_output() && exchange({}) && (*consume_ || Clock::now() < end);) {
    }
    throw_if_interrupted();
    return std::move(result_);
  }

  void kill() const {
    if (!exited_) {
      ::kill(target_, SIGKILL);
    }
  }

  std::optional<ProcessResult> ask(std::string_view request,
                                   const std::function<bool(std::string_view)>& consume) {
    keeps_input_open_ = true;
    unsent_ = request;
    consume_ = &consume;
    has_enough_output_ = false;
    result_.err.clear();
    send();
    while (!has_enough_output_ && out_.reader.is_open()) {
      throw_if_interrupted();
      exchange(tick);
    }
    return has_enough_output_ ? std::nullopt : std::optional(wait());
  }

  ProcessResult finish(std::string_view input) {
    unsent_ = input;
    return wait();
  }

 private:
  bool has_open_output() const { return out_.reader.is_open() || err_.reader.is_open(); }

  bool has_exited() {
    // Blocking saves a sleep, and is safe where there is no deadline or group to look after.
    const bool block =
        !has_open_output() && !command_.timeout && command_.group == nullptr && !was_interrupted();
    int status = 0;
    if (!exited_ && ::waitpid(pid_, &status, block ? 0 : WNOHANG) == pid_) {
      exited_ = true;
      result_.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return exited_;
  }

  void stop() {
    ::kill(target_, SIGTERM);
    for (const auto end = Clock::now() + grace; (!has_exited() || has_open_output()) && Clock::now() < end;) {
      exchange(tick);
    }
  }

  /// Moves bytes both ways, and says whether any pipe was ready.
  bool exchange(milliseconds timeout) {
    if (unsent_.empty() && !keeps_input_open_) {
      in_.writer.close();
    }
    if (!has_open_output()) {
      std::this_thread::sleep_for(poll_delay_);
      poll_delay_ = std::min<std::chrono::microseconds>(poll_delay_ * 3 / 2, tick);
      timeout = {};
    }
    std::array<pollfd, 3> watched{{{unsent_.empty() ? -1 : in_.writer.descriptor(), POLLOUT, 0},
                                   {out_.reader.descriptor(), POLLIN, 0},
                                   {err_.reader.descriptor(), POLLIN, 0}}};
    const bool ready = ::poll(watched.data(), watched.size(), static_cast<int>(timeout.count())) > 0;
    if (watched[0].revents != 0) {
      send();
    }
    if (watched[1].revents != 0) {
      receive(out_.reader, result_.out);
    }
    if (watched[2].revents != 0) {
      receive(err_.reader, result_.err);
    }
    if (command_.on_output) {
      command_.on_output(std::exchange(result_.out, {}));
    } else if (*consume_ && !result_.out.empty()) {
      has_enough_output_ = has_enough_output_ || !(*consume_)(result_.out);
      result_.out.clear();
    }
    return ready;
  }

  void send() {
    const ssize_t count = ::write(in_.writer.descriptor(), unsent_.data(), unsent_.size());
    if (count >= 0) {
      unsent_.remove_prefix(static_cast<size_t>(count));
    } else if (errno == EPIPE) {
      unsent_ = {};
    }
  }

  static void receive(File& pipe, std::string& text) {
    std::array<char, 65536> buffer;
    const ssize_t count = ::read(pipe.descriptor(), buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), static_cast<size_t>(count));
    } else if (count == 0) {
      pipe.close();
    }
  }

  const Command& command_;
  const std::function<bool(std::string_view)>* consume_;
  std::string_view unsent_;
  Pipe in_;
  Pipe out_;
  Pipe err_;
  pid_t pid_ = 0;
  pid_t target_ = 0;
  bool keeps_input_open_ = false;
  bool exited_ = false;
  bool has_enough_output_ = false;
  std::chrono::microseconds poll_delay_{100};
  ProcessResult result_;
};

Coprocess::Coprocess(Command command)
    : command_(std::move(command)), child_(std::make_unique<Child>(command_)) {}

Coprocess::~Coprocess() = default;

void Coprocess::kill() const {
  child_->kill();
}

std::optional<ProcessResult> Coprocess::ask(std::string_view request,
                                            const std::function<bool(std::string_view)>& consume) {
  return child_->ask(request, consume);
}

ProcessResult Coprocess::finish(std::string_view input) {
  return child_->finish(input);
}

ProcessGroup::ProcessGroup(const File* lock) {
  const std::string script =
      concat("trap '' HUP INT TERM; read -r _; kill -TERM 0; sleep ", grace.count(), "; kill -KILL 0");
  Pipe pipe;
  watchdog_ =
      start_command({.arguments = {"/bin/sh", "-c", script}}, {&pipe.reader, nullptr, nullptr, lock}, 0);
  watchdog_pipe_ = std::move(pipe.writer);
}

ProcessGroup::~ProcessGroup() {
  kill_and_reap(-watchdog_, watchdog_);
}

ProcessResult run_process(const Command& command) {
  throw_if_interrupted();
  return Child(command).wait();
}

}  // namespace gatehouse
