#include "setup/hook_folders.hpp"

#include "base/shell.hpp"
#include "git/tree.hpp"
#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

const std::string hooks_path_key = "core.hooksPath";
/// What Gatehouse set core.hooksPath to, and what the same file had there before.
const std::string installed_path_key = "gatehouse.hooksPath";
const std::string replaced_path_key = "gatehouse.replacedHooksPath";
/// For scripts in the tree: the earlier hooks folder, and the folder of the programs.
const std::string earlier_path_key = "gatehouse.earlierHooksPath";
const std::string programs_key = "gatehouse.programs";

bool is_tracked(const git::Repository& repository, const fs::path& file) {
  return git::Tree(repository, std::nullopt).find(file.native()) != nullptr;
}

}  // namespace

void validate_tracked_folder(const git::Repository& repository, const fs::path& folder) {
  const fs::path full = repository.root() / folder;
  if (!repository.has_work_tree() || !is_within(full, repository.root()) ||
      is_within(full, repository.common_dir())) {
    throw UsageError(concat(folder.native(), " is not in the working tree; name a folder such as .githooks"));
  }
  for (const std::string_view name : checking_hooks) {
    if (is_present(full / name) && !is_gatehouse_script(full / name)) {
      throw UsageError(concat((folder / name).native(),
                              " is not Gatehouse's; name another folder, or run "
                              "`gatehouse install`, which keeps your existing hooks running"));
    }
  }
}

void install_in_tracked_folder(const git::Repository& repository, const fs::path& folder,
                               const fs::path& programs, Strings& messages) {
  const auto config = git::ConfigFile::shared(repository);
  const fs::path full = repository.root() / folder;
  auto earlier = path_setting(repository, hooks_path_key);
  if (earlier && is_within(repository.root() / *earlier, full)) {
    earlier.reset();  // The user has pointed git here by hand.
  }
  const ScriptOptions options{
      .programs = concat("$(git config ", programs_key, ')'),
      .earlier_hooks = concat("\"$(git config ", earlier_path_key,
                              R"sh( || echo "$(git rev-parse --git-common-dir)/hooks")")sh"),
      .removal = concat("git config --unset ", hooks_path_key)};
  for (const std::string_view name :
       hooks_to_forward(earlier ? repository.root() / *earlier : repository.common_dir() / "hooks")) {
    const fs::path script = full / name;
    const bool is_current = is_executable(script) && read_file(script) == hook_script(name, options);
    if (!is_current && (!is_present(script) || is_gatehouse_script(script))) {
      prepare_script(script, options).commit();
    }
  }
  append(messages,
         advice_on_pre_commit(repository.root() / earlier.value_or(repository.common_dir() / "hooks")));
  config.set(earlier_path_key, earlier);
  config.set(programs_key, programs);
  config.set(replaced_path_key, config.get(hooks_path_key));
  config.set(installed_path_key, folder);
  config.set(hooks_path_key, folder);
  messages.push_back(concat("Installed the hooks in ", folder.native(), ", and set ", hooks_path_key, '.'));
  messages.push_back(
      concat("Commit that folder, because git runs no hooks in a worktree or on a branch without it. "
             "In each new clone, run `gatehouse install --hooks-path ",
             shell_quote(folder.native()), "`."));
}

std::optional<fs::path> installed_tracked_folder(const git::Repository& repository) {
  const auto config = git::ConfigFile::shared(repository);
  const auto folder = config.get(hooks_path_key);
  // This worktree may lack the folder, or a teammate may have pointed git at it by hand.
  const bool is_ours = folder && fs::path(*folder).is_relative() &&
                       (config.get(installed_path_key) == folder ||
                        is_gatehouse_script(repository.root() / *folder / checking_hooks.front()));
  return is_ours ? std::optional(fs::path(*folder)) : std::nullopt;
}

void uninstall_from_tracked_folder(const git::Repository& worktree, const git::ConfigFile& config,
                                   Strings& messages) {
  const auto folder = config.get(installed_path_key);
  if (!folder) {
    return;
  }
  // If another tool has set core.hooksPath since, its value stays.
  if (config.get(hooks_path_key) == folder) {
    const auto replaced = config.get(replaced_path_key);
    config.set(hooks_path_key, replaced != folder ? replaced : std::nullopt);
    messages.push_back(concat("Restored ", hooks_path_key, '.'));
  }
  for (const std::string& key : {replaced_path_key, earlier_path_key, programs_key, installed_path_key}) {
    config.set(key, std::nullopt);
  }
  const bool in_tree = fs::path(*folder).is_relative();
  // Hook format 1 pointed at a folder beside the config file in the same way.
  const fs::path scripts =
      in_tree ? worktree.root() / *folder : config.path().parent_path() / "gatehouse-hooks";
  for (const fs::path& file : list_folder(scripts)) {
    if (is_gatehouse_script(file) && !(in_tree && is_tracked(worktree, *folder / file.filename()))) {
      fs::remove(file);
    }
  }
  remove_folder_if_empty(scripts, "Files that are tracked or not Gatehouse's", messages);
}

}  // namespace gatehouse::setup
