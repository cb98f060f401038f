#include "setup/redirect.hpp"

#include "base/error.hpp"
#include "base/shell.hpp"
#include "git/tree.hpp"
#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

const std::string hooks_path = "core.hooksPath";
/// What Gatehouse set core.hooksPath to, and what the same file had there before.
const std::string own_path = "gatehouse.hooksPath";
const std::string replaced_path = "gatehouse.replacedHooksPath";
/// For scripts in the tree: the hooks that were in force before, and the folder of the programs.
const std::string earlier_path = "gatehouse.earlierHooksPath";
const std::string programs_path = "gatehouse.programs";

void point_at(const git::ConfigFile& config, const std::string& folder) {
  config.set(replaced_path, config.get(hooks_path));
  config.set(own_path, folder);
  config.set(hooks_path, folder);
}

bool is_tracked(const git::Repository& repository, const fs::path& file) {
  return git::Tree(repository, std::nullopt).find(file.native()) != nullptr;
}

}  // namespace

void require_usable(const git::Repository& repository, const fs::path& folder) {
  const fs::path full = repository.root() / folder;
  if (!repository.has_work_tree() || !is_within(full, repository.root()) ||
      is_within(full, repository.common_dir())) {
    throw UsageError(concat(folder.native(), " is not in the working tree; name a folder such as .githooks"));
  }
  for (const std::string_view name : own_hooks) {
    if (is_present(full / name) && !is_own_script(full / name)) {
      throw UsageError(concat((folder / name).native(),
                              " is not Gatehouse's; name another folder, or run "
                              "`gatehouse install`, which chains to the hooks in force"));
    }
  }
}

Strings wire_tree_folder(const git::Repository& repository, const fs::path& folder,
                         const fs::path& programs) {
  const auto config = git::ConfigFile::shared(repository);
  const fs::path full = repository.root() / folder;
  auto earlier = path_setting(repository, hooks_path);
  if (earlier && is_within(repository.root() / *earlier, full)) {
    earlier.reset();  // The user has pointed git here by hand.
  }
  const Wiring wiring{
      .programs = concat("$(git config ", programs_path,
                         R"sh( || { found=$(command -v gatehouse-pre-commit); echo "${found%/*}"; }))sh"),
      .earlier_hooks = concat("\"$(git config ", earlier_path,
                              R"sh( || echo "$(git rev-parse --git-common-dir)/hooks")")sh"),
      .removal = concat("git config --unset ", hooks_path)};
  for (const std::string_view name :
       hooks_to_pass_on(earlier ? repository.root() / *earlier : repository.common_dir() / "hooks")) {
    const fs::path script = full / name;
    const bool is_current = is_executable(script) && read_file(script) == hook_script(name, wiring);
    if (!is_current && (!is_present(script) || is_own_script(script))) {
      draft_script(script, wiring).commit();
    }
  }
  config.set(earlier_path, earlier);
  config.set(programs_path, programs);
  point_at(config, folder);
  return {
      concat("Installed the hooks in ", folder.native(), ", and set ", hooks_path, '.'),
      concat(
          "Commit that folder: git runs no hooks in a worktree or on a branch without it. In each new clone, "
          "run `gatehouse install --hooks-path ",
          shell_quote(folder.native()), "`.")};
}

std::optional<fs::path> wired_tree_folder(const git::Repository& repository) {
  const auto config = git::ConfigFile::shared(repository);
  const auto folder = config.get(hooks_path);
  // This worktree may lack the folder, or a teammate may have pointed git at it by hand.
  const bool is_ours =
      folder && fs::path(*folder).is_relative() &&
      (config.get(own_path) == folder || is_own_script(repository.root() / *folder / own_hooks.front()));
  return is_ours ? std::optional(fs::path(*folder)) : std::nullopt;
}

Strings unwire_redirect(const git::Repository& worktree, const git::ConfigFile& config) {
  const auto folder = config.get(own_path);
  if (!folder) {
    return {};
  }
  Strings done;
  // If another tool has set core.hooksPath since, its value stands.
  if (config.get(hooks_path) == folder) {
    const auto replaced = config.get(replaced_path);
    config.set(hooks_path, replaced != folder ? replaced : std::nullopt);
    done.push_back(concat("Restored ", hooks_path, '.'));
  }
  for (const std::string& key : {replaced_path, earlier_path, programs_path, own_path}) {
    config.set(key, std::nullopt);
  }
  const bool in_tree = fs::path(*folder).is_relative();
  // Hook format 1 pointed at a folder beside the config file in the same way.
  const fs::path scripts =
      in_tree ? worktree.root() / *folder : config.path().parent_path() / "gatehouse-hooks";
  if (fs::exists(scripts)) {
    for (const auto& entry : fs::directory_iterator(scripts)) {
      if (is_own_script(entry) && !(in_tree && is_tracked(worktree, *folder / entry.path().filename()))) {
        fs::remove(entry);
      }
    }
    if (fs::is_empty(scripts)) {
      fs::remove(scripts);
    } else {
      done.push_back(concat("Files that are tracked or not Gatehouse's remain in ", scripts.native(), '.'));
    }
  }
  return done;
}

}  // namespace gatehouse::setup
