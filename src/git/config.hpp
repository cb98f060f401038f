#pragma once

#include "git/repository.hpp"

namespace gatehouse::git {

struct Setting {
  std::string key;
  std::string value;

  /// The value as a git boolean.
  bool is_on() const { return !includes(Views{"", "0", "false", "no", "off"}, lower(value)); }
};

/// The effective settings whose keys match a regular expression.
std::vector<Setting> settings_matching(const Repository& repository, const std::string& expression);

/// The effective value.
std::optional<std::string> text_setting(const Repository& repository, const std::string& key);
/// The same for a setting that names a path, with "~" expanded.
std::optional<std::string> path_setting(const Repository& repository, const std::string& key);

/// The commands that git runs for an event because its config defines them, as it can since version 2.54.
Strings configured_hooks(const Repository& repository, std::string_view event);

/// The repository's own config file, or that of one worktree. Never the user's or the system's.
class ConfigFile {
 public:
  static ConfigFile shared(const Repository& repository);
  static ConfigFile of_worktree(const Repository& repository);
  /// A file that one of those includes.
  static ConfigFile at(const Repository& repository, fs::path path) { return {repository, std::move(path)}; }

  std::optional<std::string> get(const std::string& key) const;
  /// With no value, removes the key.
  void set(const std::string& key, const std::optional<std::string>& value) const;
  const fs::path& path() const { return path_; }

 private:
  ConfigFile(const Repository& repository, fs::path path)
      : repository_(&repository), path_(std::move(path)) {}

  const Repository* repository_;
  fs::path path_;
};

/// The expansion of a git alias in a folder, which need not be in a repository; empty if there is none.
std::string alias_in(const fs::path& folder, const std::string& name);

/// Every worktree that exists, the main one first. For a bare repository, the list starts with the repository
/// itself.
std::vector<Repository> worktrees(const Repository& repository);

/// The folder of another worktree that has this branch checked out; empty if none has.
std::string other_worktree_with(const Repository& repository, const std::string& branch);

}  // namespace gatehouse::git
