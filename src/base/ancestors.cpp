#include "base/ancestors.hpp"

#include <unistd.h>

#ifdef __APPLE__
#include <libproc.h>
#include <sys/sysctl.h>

#include <cstring>
#endif

#include "base/error.hpp"
#include "base/files.hpp"

namespace gatehouse {
namespace {

#ifdef __APPLE__

Strings arguments_of(int process) {
  std::array name{CTL_KERN, KERN_PROCARGS2, process};
  size_t size = static_cast<size_t>(::sysconf(_SC_ARG_MAX));
  std::string reply(size, '\0');
  int count = 0;
  if (::sysctl(name.data(), name.size(), reply.data(), &size, nullptr, 0) != 0 || size < sizeof count) {
    return {};
  }
  // The number of arguments, the program's path, NULs as padding, the arguments, and the environment.
  std::memcpy(&count, reply.data(), sizeof count);
  const size_t start = std::min(reply.find_first_not_of('\0', reply.find('\0', sizeof count)), size);
  const Views words = split(std::string_view(reply).substr(start, size - start), '\0');
  return {words.begin(), words.begin() + std::min<ptrdiff_t>(count, std::ssize(words))};
}

int parent_of(int process) {
  proc_bsdshortinfo facts{};
  return ::proc_pidinfo(process, PROC_PIDT_SHORTBSDINFO, 0, &facts, sizeof facts) > 0
             ? static_cast<int>(facts.pbsi_ppid)
             : 0;
}

std::string standard_input_of(int process) {
  vnode_fdinfowithpath facts{};
  return ::proc_pidfdinfo(process, STDIN_FILENO, PROC_PIDFDVNODEPATHINFO, &facts, sizeof facts) > 0
             ? facts.pvip.vip_path
             : "";
}

#else

std::string read_from_proc(int process, std::string_view file) try {
  return read_file(concat("/proc/", process, '/', file)).value_or("");
} catch (const Blocked&) {
  // It belongs to another user.
  return "";
}

Strings arguments_of(int process) {
  const std::string command = read_from_proc(process, "cmdline");
  const Views words = split(command, '\0');
  return {words.begin(), words.end()};
}

int parent_of(int process) {
  // "<pid> (<name>) <state> <parent> ..."
  const std::string status = read_from_proc(process, "stat");
  const Views fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
  return fields.size() < 3 ? 0 : static_cast<int>(parse_number(fields[2]).value_or(0));
}

std::string standard_input_of(int process) {
  std::error_code unreadable;
  return fs::read_symlink(concat("/proc/", process, "/fd/0"), unreadable);
}

#endif

}  // namespace

bool Ancestor::reads_terminal() const {
  const std::string path = standard_input_of(process_id);
  return path.starts_with("/dev/pts") || path.starts_with("/dev/tty");
}

std::optional<Ancestor> find_ancestor(const std::function<bool(const Strings& arguments)>& is_it) {
  // Shells and other hook managers may stand between.
  constexpr int max_generations = 6;
  int process = ::getppid();
  for (int generation = 0; generation < max_generations && process > 0; ++generation) {
    if (Strings arguments = arguments_of(process); !arguments.empty() && is_it(arguments)) {
      return Ancestor{process, std::move(arguments)};
    }
    process = parent_of(process);
  }
  return std::nullopt;
}

}  // namespace gatehouse
