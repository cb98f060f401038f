#include "setup/private_folder.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "cache/cache.hpp"
#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

/// The condition always holds. It gives the include a section of its own, which git puts at the end.
const std::string include_section = "includeIf.gitdir:/";
const std::string include_key = include_section + ".path";
constexpr std::string_view any_place = "config";
constexpr std::string_view this_place = "config-here";
constexpr std::string_view linked_elsewhere = "config-linked";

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

/// For a linked worktree of a repository that has moved, which no path in the config could lead back to it.
fs::path write_forwarders(const fs::path& folder) {
  fs::path forwarders = Cache::for_user().folder() / "hooks-v1/gatehouse-hooks";
  fs::create_directories(forwarders);
  for (const std::string_view name : hooks_to_pass_on(folder)) {
    AtomicFile(forwarders / name, forwarder, static_cast<fs::perms>(0755)).commit();
  }
  return forwarders;
}

/// git runs no hooks, and says nothing, if the folder is gone. A linked worktree needs the absolute path, so
/// that counts while the repository is where it is now, and a relative one after it has been moved or copied.
void write_settings(const git::Repository& repository, const fs::path& folder) {
  const git::Repository main = git::worktrees(repository).front();
  const std::string here =
      Pattern(R"([*?\[\\])", Pattern::Encoding::bytes).replace_all(repository.common_dir(), R"(\\\0)");
  fs::remove(folder / any_place);
  const auto settings = git::ConfigFile::at(repository, folder / any_place);
  settings.set("core.hooksPath", "." / folder.lexically_relative(main.root()));
  settings.set("includeIf.gitdir:**/worktrees/*.path", std::string(linked_elsewhere));
  git::ConfigFile::at(repository, folder / linked_elsewhere).set("core.hooksPath", write_forwarders(folder));
  for (const char* below : {"", "/"}) {
    settings.set(concat("includeIf.gitdir:", here, below, ".path"), std::string(this_place));
  }
  git::ConfigFile::at(repository, folder / this_place).set("core.hooksPath", folder);
}

}  // namespace

Strings wire_private_folder(const git::Repository& worktree, const git::ConfigFile& config,
                            const fs::path& programs) {
  const std::string earlier =
      path_setting(worktree, "core.hooksPath").value_or(worktree.common_dir() / "hooks");
  const Wiring wiring{.programs = shell_quote(programs.native()),
                      .earlier_hooks = earlier_folder,
                      .removal = concat("git config --file ", shell_quote(config.path().native()),
                                        " --remove-section ", include_section),
                      .is_outdated = has_moved};
  const fs::path folder = private_folder_of(worktree);
  Strings done{concat("Installed the ", join(own_hooks, ", "), " hooks in ", folder.native(),
                      ", and pointed git at them."),
               concat("The hooks in ", earlier, " are unchanged and still run.")};
  for (const std::string_view name : hooks_to_pass_on(worktree.root() / earlier, true)) {
    // Another tool may have installed a hook here, as this is where git now looks.
    const bool is_foreign = is_present(folder / name) && !is_own_script(folder / name);
    if (is_foreign && includes(own_hooks, name)) {
      done.push_back(concat(set_aside(folder / name), " To keep it, move it to ", earlier, '/', name, '.'));
    }
    if (!is_foreign || includes(own_hooks, name)) {
      draft_script(folder / name, wiring).commit();
    }
  }
  // Looking the earlier folder up would slow every `git add` down.
  for (const std::string_view name : watching_hooks) {
    if (!is_present(folder / name)) {
      draft_script(folder / name, {wiring.programs, "", "", has_moved}).commit();
    }
  }
  write_settings(worktree, folder);
  config.set(include_key, (folder / any_place).lexically_relative(config.path().parent_path()));
  return done;
}

Strings unwire_private_folder(const git::Repository& worktree, const git::ConfigFile& config) {
  if (!config.get(include_key).value_or("").ends_with(concat("gatehouse-hooks/", any_place))) {
    return {};
  }
  config.set(include_key, std::nullopt);
  Strings done{"git runs the earlier hooks itself again."};
  const fs::path folder = private_folder_of(worktree);
  for (const fs::path& file : list_folder(folder)) {
    if (is_own_script(file) ||
        includes(Views{any_place, this_place, linked_elsewhere}, file.filename().native())) {
      fs::remove(file);
    }
  }
  if (list_folder(folder).empty()) {
    fs::remove(folder);
  } else {
    done.push_back(concat("Files that are not Gatehouse's remain in ", folder.native(), '.'));
  }
  return done;
}

}  // namespace gatehouse::setup
