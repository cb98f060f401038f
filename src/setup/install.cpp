#include "setup/install.hpp"

#include "base/error.hpp"
#include "setup/hook_scripts.hpp"
#include "setup/managers.hpp"
#include "setup/own_folder.hpp"
#include "setup/private_folder.hpp"
#include "setup/redirect.hpp"

namespace gatehouse::setup {
namespace {

void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

bool sets_own_hooks_path(const git::Repository& worktree) {
  return git::ConfigFile::of_worktree(worktree).get("core.hooksPath").has_value();
}

/// husky sets core.hooksPath with every `npm install`, even if it has not done so yet.
bool uses_husky(const git::Repository& worktree) {
  return fs::is_directory(worktree.root() / ".husky");
}

Strings unwire_redirects(const git::Repository& repository, const std::vector<git::Repository>& worktrees) {
  Strings done;
  for (const git::Repository& worktree : worktrees) {
    append(done, unwire_private_folder(worktree, git::ConfigFile::of_worktree(worktree)));
    append(done, unwire_redirect(worktree, git::ConfigFile::of_worktree(worktree)));
  }
  append(done, unwire_private_folder(repository, git::ConfigFile::shared(repository)));
  append(done, unwire_redirect(repository, git::ConfigFile::shared(repository)));
  return done;
}

}  // namespace

Strings install(const git::Repository& repository, const fs::path& programs,
                const std::optional<fs::path>& in_tree) {
  for (const std::string_view hook : own_hooks) {
    if (const fs::path program = programs / concat("gatehouse-", hook); !is_executable(program)) {
      throw Blocked(concat(program.native(), " is missing; keep all of Gatehouse's programs in one folder"));
    }
  }
  const auto tree_folder = in_tree ? in_tree : wired_tree_folder(repository);
  if (tree_folder) {
    require_usable(repository, *tree_folder);
  }
  // Starting from what was there before Gatehouse makes a second install the same as the first.
  const std::vector<git::Repository> worktrees = git::worktrees(repository);
  unwire_redirects(repository, worktrees);

  const fs::path own_folder = repository.common_dir() / "hooks";
  const auto plain = std::ranges::find_if_not(worktrees, sets_own_hooks_path);
  const git::Repository& typical = plain != worktrees.end() ? *plain : repository;
  Strings done;
  if (tree_folder) {
    unwire_own_folder(own_folder);
    done = wire_tree_folder(repository, *tree_folder, programs);
  } else if (path_setting(typical, "core.hooksPath") || !can_wire_own_folder(own_folder) ||
             std::ranges::any_of(worktrees, uses_husky)) {
    unwire_own_folder(own_folder);
    done = wire_private_folder(typical, git::ConfigFile::shared(repository), programs);
  } else {
    done = wire_own_folder(own_folder, programs);
  }
  for (const git::Repository& worktree : worktrees) {
    if (sets_own_hooks_path(worktree)) {
      append(done, wire_private_folder(worktree, git::ConfigFile::of_worktree(worktree), programs));
    }
  }
  return done;
}

Strings repair(const git::Repository& repository, const fs::path& programs) {
  const fs::path folder = repository.git_path("hooks");
  Views replaced;
  std::ranges::copy_if(own_hooks, std::back_inserter(replaced),
                       [&folder](std::string_view hook) { return !is_own_script(folder / hook); });
  const auto is_managed = [&](std::string_view hook) {
    return is_left_to_manager(repository, folder / hook);
  };
  if (!replaced.empty() && std::ranges::all_of(replaced, is_managed)) {
    remove_spare_scripts(repository.common_dir() / "hooks");
    return {};
  }
  Strings done = install(repository, programs, std::nullopt);
  done.insert(
      done.begin(),
      concat("gatehouse: another tool had replaced or removed the hook ", join(replaced, " and "),
             ". What you have committed or pushed since was not judged; `gatehouse check` judges it."));
  return replaced.empty() ? Strings{} : done;
}

Strings uninstall(const git::Repository& repository) {
  Strings done = unwire_redirects(repository, git::worktrees(repository));
  append(done, unwire_own_folder(repository.common_dir() / "hooks"));
  if (wired_tree_folder(repository)) {
    git::ConfigFile::shared(repository).set("core.hooksPath", std::nullopt);
    done.emplace_back("Unset core.hooksPath.");
  }
  return done.empty() ? Strings{"Gatehouse's hooks were not installed."} : done;
}

}  // namespace gatehouse::setup
