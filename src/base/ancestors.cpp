#include "base/ancestors.hpp"

#include <unistd.h>

#include "base/error.hpp"

namespace gatehouse {

std::optional<Ancestor> find_ancestor(const std::function<bool(const Strings& arguments)>& is_it) try {
  // Shells and other hook managers may stand between.
  constexpr int max_generations = 6;
  fs::path folder = concat("/proc/", ::getppid());
  for (int generation = 0; generation < max_generations; ++generation) {
    const std::string command = read_file(folder / "cmdline").value_or("");
    const Views words = split(command, '\0');
    if (Strings arguments(words.begin(), words.end()); !arguments.empty() && is_it(arguments)) {
      return Ancestor{folder, std::move(arguments)};
    }
    // "<pid> (<name>) <state> <parent> ..."
    const std::string status = read_file(folder / "stat").value_or("");
    const Views fields = split(std::string_view(status).substr(status.rfind(')') + 1), ' ');
    if (fields.size() < 3) {
      break;
    }
    folder.replace_filename(fields[2]);
  }
  return std::nullopt;
} catch (const Blocked&) {
  // It belongs to another user.
  return std::nullopt;
}

}  // namespace gatehouse
