#include "setup/install.hpp"

#include "setup/agent_hooks.hpp"
#include "setup/hook_folders.hpp"
#include "setup/hook_scripts.hpp"
#include "setup/program_copy.hpp"

namespace gatehouse::setup {
namespace {

bool sets_own_hooks_path(const git::Repository& worktree) {
  return git::ConfigFile::of_worktree(worktree).get("core.hooksPath").has_value();
}

/// husky sets core.hooksPath with every `npm install`, even if it has not done so yet.
bool uses_husky(const git::Repository& worktree) {
  return fs::is_directory(worktree.root() / ".husky");
}

void restore_hooks_path(const git::Repository& repository, const std::vector<git::Repository>& worktrees,
                        Strings& messages) {
  for (const git::Repository& worktree : worktrees) {
    uninstall_from_private_folder(worktree, git::ConfigFile::of_worktree(worktree), messages);
    uninstall_from_tracked_folder(worktree, git::ConfigFile::of_worktree(worktree), messages);
  }
  uninstall_from_private_folder(repository, git::ConfigFile::shared(repository), messages);
  uninstall_from_tracked_folder(repository, git::ConfigFile::shared(repository), messages);
}

}  // namespace

Strings install(const git::Repository& repository, const fs::path& programs,
                const std::optional<fs::path>& in_tree) {
  for (const std::string_view hook : checking_hooks) {
    if (const fs::path program = programs / concat("gatehouse-", hook); !is_executable(program)) {
      throw Blocked(concat(program.native(), " is missing; keep all of Gatehouse's programs in one folder"));
    }
  }
  const auto tracked_folder = in_tree ? in_tree : installed_tracked_folder(repository);
  if (tracked_folder) {
    validate_tracked_folder(repository, *tracked_folder);
  }
  // Starting from what was there before Gatehouse makes a second install the same as the first.
  const std::vector<git::Repository> worktrees = git::worktrees(repository);
  Strings unreported;
  restore_hooks_path(repository, worktrees, unreported);

  const fs::path default_folder = repository.common_dir() / "hooks";
  const auto plain = std::ranges::find_if_not(worktrees, sets_own_hooks_path);
  const git::Repository& typical = plain != worktrees.end() ? *plain : repository;
  Strings messages;
  if (tracked_folder) {
    uninstall_from_default_folder(default_folder, unreported);
    install_in_tracked_folder(repository, *tracked_folder, programs, messages);
  } else if (path_setting(typical, "core.hooksPath") || !can_use_default_folder(default_folder) ||
             std::ranges::any_of(worktrees, uses_husky)) {
    uninstall_from_default_folder(default_folder, unreported);
    install_in_private_folder(typical, git::ConfigFile::shared(repository), programs, messages);
  } else {
    install_in_default_folder(default_folder, programs, messages);
  }
  for (const git::Repository& worktree : worktrees) {
    if (sets_own_hooks_path(worktree)) {
      install_in_private_folder(worktree, git::ConfigFile::of_worktree(worktree), programs, messages);
    }
  }
  update_program_copy(repository, programs);
  return messages;
}

Strings repair(const git::Repository& repository, const fs::path& programs) {
  const fs::path folder = repository.git_path("hooks");
  auto replaced = filtered<Views>(
      checking_hooks, [&folder](std::string_view hook) { return !is_gatehouse_script(folder / hook); });
  const auto is_managed = [&](std::string_view hook) {
    return is_called_by_manager(repository, folder / hook);
  };
  if (!replaced.empty() && std::ranges::all_of(replaced, is_managed)) {
    remove_extra_scripts(repository.common_dir() / "hooks");
    return {};
  }
  // pre-commit and prek keep calling the script that they have renamed.
  const bool was_still_called = std::ranges::all_of(replaced, [&folder](std::string_view hook) {
    return is_gatehouse_script(folder / concat(hook, ".legacy"));
  });
  Strings messages = install(repository, programs, std::nullopt);
  messages.insert(
      messages.begin(),
      concat("gatehouse: another tool had replaced or removed the hook ", join(replaced, " and "), '.',
             was_still_called ? ""
                              : " What you have committed or pushed since then was not checked; run "
                                "`gatehouse check` to check it."));
  return replaced.empty() ? Strings{} : messages;
}

Strings uninstall(const git::Repository& repository) {
  Strings messages;
  restore_hooks_path(repository, git::worktrees(repository), messages);
  uninstall_from_default_folder(repository.common_dir() / "hooks", messages);
  if (!agents_call(repository.root(), program_copy_folder(repository))) {
    remove_program_copy(repository);
  }
  if (installed_tracked_folder(repository)) {
    git::ConfigFile::shared(repository).set("core.hooksPath", std::nullopt);
    messages.emplace_back("Unset core.hooksPath.");
  }
  return messages.empty() ? Strings{"Gatehouse's hooks were not installed."} : messages;
}

}  // namespace gatehouse::setup
