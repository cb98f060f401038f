#include "setup/hook_folders.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "cache/cache.hpp"
#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

/// The condition is always true. It gives the include a section of its own, which git puts at the end.
const std::string include_section = "includeIf.gitdir:/";
const std::string include_key = include_section + ".path";
constexpr std::string_view main_config = "config";
constexpr std::string_view unmoved_config = "config-here";
constexpr std::string_view linked_worktree_config = "config-linked";

/// The last value of core.hooksPath that is not Gatehouse's, as it is when the hook runs.
constexpr const char* earlier_folder =
    R"sh($(set=$(git config --type=path --get-all core.hooksPath | sed -n '/gatehouse-hooks$/!h;${x;p;}'))sh"
    R"sh(; printf %s "${set:-${0%/*}/../hooks}"))sh";

/// git calls the scripts by the relative path only once the repository has moved.
constexpr const char* has_moved = R"sh([ "${0#/}" = "$0" ])sh";

constexpr std::string_view forwarder = R"sh(#!/bin/sh
# Written by Gatehouse (hook format 2). It serves the linked worktrees of repositories that have moved.
script=$(git rev-parse --path-format=absolute --git-common-dir)/gatehouse-hooks/${0##*/}
[ ! -x "$script" ] || exec "$script" "$@"
)sh";

fs::path private_folder_of(const git::Repository& repository) {
  return repository.common_dir() / "gatehouse-hooks";
}

/// Once a repository has moved, no path in its config leads from a linked worktree to its hooks. These
/// scripts in the cache find them through git.
fs::path write_forwarders(const fs::path& folder) {
  fs::path forwarders = Cache::for_user().folder() / "hooks-v1/gatehouse-hooks";
  fs::create_directories(forwarders);
  for (const std::string_view name : hooks_to_forward(folder)) {
    AtomicFile(forwarders / name, forwarder, static_cast<fs::perms>(0755)).commit();
  }
  return forwarders;
}

/// git silently runs no hooks if core.hooksPath does not exist. Linked worktrees need an absolute path, so
/// that is used while the repository stays where it is now. After a move or a copy, a relative path takes
/// over.
void write_settings(const git::Repository& repository, const fs::path& folder) {
  const git::Repository main = git::worktrees(repository).front();
  const std::string here = BytePattern(R"([*?\[\\])").replace_all(repository.common_dir(), R"(\\\0)");
  fs::remove(folder / main_config);
  const auto settings = git::ConfigFile::at(repository, folder / main_config);
  settings.set("core.hooksPath", "." / folder.lexically_relative(main.root()));
  settings.set("includeIf.gitdir:**/worktrees/*.path", std::string(linked_worktree_config));
  git::ConfigFile::at(repository, folder / linked_worktree_config)
      .set("core.hooksPath", write_forwarders(folder));
  for (const char* below : {"", "/"}) {
    settings.set(concat("includeIf.gitdir:", here, below, ".path"), std::string(unmoved_config));
  }
  git::ConfigFile::at(repository, folder / unmoved_config).set("core.hooksPath", folder);
}

}  // namespace

void install_in_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                               const fs::path& programs, Strings& messages) {
  const std::string earlier =
      path_setting(worktree, "core.hooksPath").value_or(worktree.common_dir() / "hooks");
  const ScriptOptions options{.programs = shell_quote(programs.native()),
                              .earlier_hooks = earlier_folder,
                              .removal = concat("git config --file ", shell_quote(config.path().native()),
                                                " --remove-section ", include_section),
                              .is_outdated = has_moved};
  const fs::path folder = private_folder_of(worktree);
  messages.push_back(concat("Installed the ", join(checking_hooks, ", "), " hooks in ", folder.native(),
                            ", and pointed git at them."));
  messages.push_back(concat("The hooks in ", earlier, " are unchanged and still run."));
  append(messages, advice_on_pre_commit(worktree.root() / earlier));
  for (const std::string_view name : hooks_to_forward(worktree.root() / earlier, true)) {
    // Another tool may have installed a hook here, as this is where git now looks.
    const bool is_foreign = is_present(folder / name) && !is_gatehouse_script(folder / name);
    if (is_foreign && includes(checking_hooks, name)) {
      messages.push_back(
          concat(back_up_hook(folder / name), " To keep it, move it to ", earlier, '/', name, '.'));
    }
    if (!is_foreign || includes(checking_hooks, name)) {
      prepare_script(folder / name, options).commit();
    }
  }
  write_repair_hooks(folder, programs, has_moved);
  write_settings(worktree, folder);
  config.set(include_key, (folder / main_config).lexically_relative(config.path().parent_path()));
}

void uninstall_from_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                                   Strings& messages) {
  if (!config.get(include_key).value_or("").ends_with(concat("gatehouse-hooks/", main_config))) {
    return;
  }
  config.set(include_key, std::nullopt);
  messages.emplace_back("git runs the earlier hooks itself again.");
  const fs::path folder = private_folder_of(worktree);
  for (const fs::path& file : list_folder(folder)) {
    if (is_gatehouse_script(file) ||
        includes(Views{main_config, unmoved_config, linked_worktree_config}, file.filename().native())) {
      fs::remove(file);
    }
  }
  remove_folder_if_empty(folder, "Files that are not Gatehouse's", messages);
}

}  // namespace gatehouse::setup
