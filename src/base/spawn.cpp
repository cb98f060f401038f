#include "base/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace gatehouse {
namespace {

/// Gatehouse ignores these, and a program expects them to end it.
constexpr std::array restored_signals{SIGPIPE, SIGXFSZ};

std::vector<char*> c_array(const Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) {
    pointers.push_back(const_cast<char*>(text.c_str()));
  }
  pointers.push_back(nullptr);
  return pointers;
}

#ifdef __APPLE__

/// macOS has no pipe2(). start_child() closes every descriptor that the child is not given.
int open_pipe(int* ends) {
  return ::pipe(ends);
}

/// Returns an errno, or 0.
int start_child(pid_t& pid, const SpawnRequest& request, char* const* arguments, char* const* environment) {
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  int target = 0;
  for (const File* file : request.files) {
    if (file != nullptr) {
      ::posix_spawn_file_actions_adddup2(&actions, file->descriptor(), target++);
    } else {
      ::posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
    }
  }
  if (!request.folder.empty()) {
    ::posix_spawn_file_actions_addchdir_np(&actions, request.folder.c_str());
  }
  sigset_t restored;
  sigemptyset(&restored);
  for (const int signal : restored_signals) {
    sigaddset(&restored, signal);
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigdefault(&attributes, &restored);
  ::posix_spawnattr_setpgroup(&attributes, request.group.value_or(0));
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_CLOEXEC_DEFAULT |
                                              (request.group ? POSIX_SPAWN_SETPGROUP : 0));
  const int error =
      ::posix_spawn(&pid, request.program.c_str(), &actions, &attributes, arguments, environment);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  return error;
}

#else

int open_pipe(int* ends) {
  return ::pipe2(ends, O_CLOEXEC);
}

/// This runs in the child, which still shares its parent's memory, so it makes nothing but system calls. It
/// returns only if one of them fails.
void become_program(const SpawnRequest& request, char* const* arguments, char* const* environment) {
  for (const int signal : restored_signals) {
    std::signal(signal, SIG_DFL);
  }
  if (request.group && ::setpgid(0, *request.group) != 0) {
    return;
  }
  int target = 0;
  for (const File* file : request.files) {
    const int source = file != nullptr ? file->descriptor() : ::open("/dev/null", O_RDWR | O_CLOEXEC);
    if ((source == target ? ::fcntl(target, F_SETFD, 0) : ::dup2(source, target)) < 0) {
      return;
    }
    ++target;
  }
  if (request.folder.empty() || ::chdir(request.folder.c_str()) == 0) {
    ::execve(request.program.c_str(), arguments, environment);
  }
}

/// Returns an errno, or 0. posix_spawn() cannot change the folder before glibc 2.29, and RHEL 8 has 2.28.
int start_child(pid_t& pid, const SpawnRequest& request, char* const* arguments, char* const* environment) {
  volatile int error = 0;
  const pid_t child = ::vfork();  // NOLINT(bugprone-unsafe-functions): glibc's posix_spawn() does the same.
  if (child == 0) {
    become_program(request, arguments, environment);
    error = errno;
    ::_exit(127);
  }
  if (child < 0) {
    return errno;
  }
  if (error != 0) {
    ::waitpid(child, nullptr, 0);
  }
  pid = child;
  return error;
}

#endif

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (open_pipe(ends.data()) != 0) {
    throw_system_error("cannot create a pipe");
  }
  reader = File(ends[0]);
  writer = File(ends[1]);
}

pid_t spawn(const SpawnRequest& request) {
  pid_t pid = 0;
  if (const int error =
          start_child(pid, request, c_array(request.arguments).data(), c_array(request.environment).data())) {
    errno = error;
    throw_system_error(concat("cannot run ", request.program.native()));
  }
  return pid;
}

}  // namespace gatehouse
