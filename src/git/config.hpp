#pragma once

#include <optional>
#include <string>
#include <vector>

#include "git/repository.hpp"

namespace gatehouse::git {

struct Setting {
  std::string key;
  std::string value;
};

/// The settings in force whose keys match a regular expression.
std::vector<Setting> settings_matching(const Repository& repository, const std::string& expression);

/// The value in force of a setting that names a path, with "~" expanded.
std::optional<std::string> path_setting(const Repository& repository, const std::string& key);

/// The repository's own config file, or that of one worktree. Never the user's or the system's.
class ConfigFile {
 public:
  static ConfigFile shared(const Repository& repository);
  static ConfigFile of_worktree(const Repository& repository);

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

/// Every worktree that exists, the main one first. A bare repository stands for itself.
std::vector<Repository> worktrees(const Repository& repository);

}  // namespace gatehouse::git
