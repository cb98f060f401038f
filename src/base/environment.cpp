#include "base/environment.hpp"

#include <unistd.h>

#include <cstdlib>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace gatehouse {
namespace {

bool defines(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

/// These say how to reach servers. They come from the user, never from git.
bool is_transport_setting(std::string_view entry) {
  return entry.starts_with("GIT_SSH") || entry.starts_with("GIT_SSL_") || entry.starts_with("GIT_PROXY_") ||
         defines(entry, "GIT_ASKPASS");
}

}  // namespace

std::string_view env_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_switched_on(const char* name) {
  return !includes(Views{"", "0", "false"}, lower(env_value(name)));
}

bool is_in_actions() {
  return env_value("GITHUB_ACTIONS") == "true";
}

Environment Environment::current() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    environment.entries_.emplace_back(*entry);
  }
  return environment;
}

Environment Environment::without_git() {
  Environment environment = current();
  std::erase_if(environment.entries_, [](const std::string& entry) {
    return entry.starts_with("GIT_") && !is_transport_setting(entry);
  });
  // git puts its own folder first on a hook's PATH.
  const std::string added = concat(env_value("GIT_EXEC_PATH"), ':');
  std::string_view path = env_value("PATH");
  while (added.size() > 1 && path.starts_with(added)) {
    path.remove_prefix(added.size());
    environment.set("PATH", path);
  }
  return environment;
}

Environment Environment::for_tools() {
  Environment environment = without_git();
  for (const char* name : github_token_variables) {
    environment.unset(name);
  }
  return environment;
}

std::optional<std::string_view> Environment::get(std::string_view name) const {
  for (const std::string_view entry : entries_) {
    if (defines(entry, name)) {
      return entry.substr(name.size() + 1);
    }
  }
  return std::nullopt;
}

Environment& Environment::set(std::string_view name, std::string_view value) {
  std::string entry = concat(name, '=', value);
  unset(name).entries_.push_back(std::move(entry));
  return *this;
}

Environment& Environment::unset(std::string_view name) {
  std::erase_if(entries_, [name](const std::string& old) { return defines(old, name); });
  return *this;
}

std::optional<fs::path> Environment::find_program(std::string_view name) const {
  const Views folders = contains(name, "/") ? Views{""} : split(get("PATH").value_or("/usr/bin:/bin"), ':');
  for (const std::string_view folder : folders) {
    if (const fs::path candidate = fs::path(folder) / name; is_executable(candidate)) {
      return fs::absolute(candidate);
    }
  }
  return std::nullopt;
}

bool is_executable(const fs::path& path) {
  return ::access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path);
}

std::string file_identity(const fs::path& path) {
  const fs::path file = fs::canonical(path);
  return concat(file.native(), ' ', fs::file_size(file), ' ',
                static_cast<int64_t>(fs::last_write_time(file).time_since_epoch().count()));
}

std::string shallow_identity(const fs::path& path) {
  Strings records;
  for (const fs::path& file : fs::is_directory(path) ? list_folder(path) : std::vector{path}) {
    if (fs::is_regular_file(file)) {
      records.push_back(file_identity(file));
    }
  }
  std::ranges::sort(records);
  return join(records, "\n");
}

}  // namespace gatehouse
