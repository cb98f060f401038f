#include "git/config.hpp"

namespace gatehouse::git {
namespace {

std::optional<std::string> first_value(const ProcessResult& reply) {
  return reply.ok() ? std::optional(reply.out.substr(0, reply.out.find('\0'))) : std::nullopt;
}

}  // namespace

std::vector<Setting> settings_matching(const Repository& repository, const std::string& expression) {
  const ProcessResult reply = repository.try_run({"config", "-z", "--get-regexp", expression});
  std::vector<Setting> settings;
  for (const std::string_view record : split(reply.out, '\0')) {
    const size_t end = record.find('\n');
    settings.push_back({std::string(record.substr(0, end)),
                        std::string(end == std::string_view::npos ? "true" : record.substr(end + 1))});
  }
  return settings;
}

std::optional<std::string> text_setting(const Repository& repository, const std::string& key) {
  return first_value(repository.try_run({"config", "-z", "--get", key}));
}

Strings configured_hooks(const Repository& repository, std::string_view event) {
  // An older git has no such command. A hook that is switched off is listed with a word and a tab before it.
  const ProcessResult reply = repository.try_run({"hook", "list", "-z", std::string(event)});
  Strings commands;
  for (const std::string_view name : reply.ok() ? split(reply.out, '\0') : Views{}) {
    if (const auto command = text_setting(repository, concat("hook.", name, ".command"))) {
      commands.push_back(*command);
    }
  }
  return commands;
}

std::string alias_in(const fs::path& folder, const std::string& name) {
  return first_value(run_here({"-C", folder, "config", "-z", "--get", "alias." + name})).value_or("");
}

std::optional<std::string> path_setting(const Repository& repository, const std::string& key) {
  return first_value(repository.try_run({"config", "-z", "--type=path", "--get", key}));
}

ConfigFile ConfigFile::shared(const Repository& repository) {
  return {repository, repository.common_dir() / "config"};
}

ConfigFile ConfigFile::of_worktree(const Repository& repository) {
  return {repository, repository.git_dir() / "config.worktree"};
}

std::optional<std::string> ConfigFile::get(const std::string& key) const {
  return first_value(repository_->try_run({"config", "-z", "--file", path_, "--get", key}));
}

void ConfigFile::set(const std::string& key, const std::optional<std::string>& value) const {
  if (value) {
    repository_->run({"config", "--file", path_, "--replace-all", key, *value});
  } else if (get(key)) {
    repository_->run({"config", "--file", path_, "--unset-all", key});
  }
}

std::vector<Repository> worktrees(const Repository& repository) {
  constexpr std::string_view label = "worktree ";
  const std::string reply = repository.run({"worktree", "list", "--porcelain"});
  std::vector<Repository> found;
  for (const std::string_view record : split(reply, '\n')) {
    if (record.starts_with(label)) {
      const fs::path root = record.substr(label.size());
      if (auto worktree = Repository::open(root)) {
        found.push_back(std::move(*worktree));
      }
    }
  }
  // git lists a submodule or a bare repository by its git folder.
  if (std::ranges::find(found, repository.git_dir(), &Repository::git_dir) == found.end()) {
    found.insert(found.begin(), repository);
  }
  return found;
}

std::string other_worktree_with(const Repository& repository, const std::string& branch) {
  const std::string reply =
      repository.run({"for-each-ref", "--format=%(HEAD)%(worktreepath)", concat(branch_prefix, branch)});
  return std::string(reply.starts_with(' ') ? trim(reply) : "");
}

}  // namespace gatehouse::git
