#include "setup/hook_folders.hpp"

#include "base/shell.hpp"
#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

/// husky is about to point core.hooksPath away from this folder.
constexpr const char* husky_is_present = "[ -d .husky ]";

fs::path kept_folder(const fs::path& hooks) {
  return hooks.native() + ".kept";
}

fs::path link_to_neighbour(const fs::path& name) {
  return fs::path("../hooks") / name;
}

void link_neighbours(const fs::path& hooks, const fs::path& kept) {
  for (const auto& entry : fs::directory_iterator(hooks)) {
    const fs::path name = entry.path().filename();
    if (name.extension() != ".sample" && !includes(checking_hooks, name.native()) &&
        !is_present(kept / name)) {
      fs::create_symlink(link_to_neighbour(name), kept / name);
    }
  }
}

/// A shell command that does the work of `gatehouse uninstall` without the programs.
std::string removal_command(const fs::path& hooks) {
  return concat(
      "(cd ", shell_quote(hooks.native()),
      " && for file in ./*; do ! grep -qs '^# Written by Gatehouse' \"$file\" || rm \"$file\"; done",
      " && for hook in ", join(checking_hooks, " "),
      "; do [ ! -e ../hooks.kept/$hook ] || mv -n ../hooks.kept/$hook .; done)");
}

}  // namespace

void remove_extra_scripts(const fs::path& hooks) {
  for (const fs::path& file : list_folder(hooks)) {
    if (!includes(checking_hooks, file.filename().native()) && is_gatehouse_script(file)) {
      fs::remove(file);
    }
  }
}

bool can_use_default_folder(const fs::path& hooks) {
  std::error_code error;
  const auto leads_to_a_hook = [&](const fs::directory_entry& entry) {
    const fs::path target = entry.is_symlink() ? hooks / fs::read_symlink(entry) : fs::path();
    return includes(checking_hooks, target.filename().native()) &&
           fs::equivalent(target.parent_path(), hooks, error);
  };
  return !fs::is_symlink(hooks) && std::none_of(fs::directory_iterator(hooks, error), {}, leads_to_a_hook);
}

void install_in_default_folder(const fs::path& hooks, const fs::path& programs, Strings& messages) {
  const fs::path kept = kept_folder(hooks);
  messages.push_back(concat("Installed the ", join(checking_hooks, ", "), " hooks in ", hooks.native(), '.'));
  for (const std::string_view name : checking_hooks) {
    const fs::path hook = hooks / name;
    const bool is_foreign = is_present(hook) && !is_gatehouse_script(hook);
    const bool chains = is_foreign || is_present(kept / name);
    AtomicFile script = prepare_script(hook, {.programs = shell_quote(programs.native()),
                                              .earlier_hooks = R"("${0%/*}.kept")",
                                              .removal = removal_command(hooks),
                                              .is_outdated = husky_is_present});
    if (is_foreign) {
      // Another tool has replaced our script since the last install.
      if (is_present(kept / name) && read_file(kept / name) != read_file(hook)) {
        messages.push_back(back_up_hook(kept / name));
      }
      fs::create_directories(kept);
      fs::rename(hook, kept / name);
    }
    script.commit();
    if (chains) {
      messages.push_back(
          concat("The earlier ", name, " hook still runs, from ", (kept / name).native(), '.'));
    }
  }
  append(messages, advice_on_pre_commit(kept));
  remove_extra_scripts(hooks);
  if (fs::exists(kept)) {
    link_neighbours(hooks, kept);
  }
  write_repair_hooks(hooks, programs, husky_is_present);
}

void uninstall_from_default_folder(const fs::path& hooks, Strings& messages) {
  const fs::path kept = kept_folder(hooks);
  // The folder may be a link to hooks that are tracked or shared.
  if (!fs::is_directory(fs::symlink_status(hooks))) {
    return;
  }
  remove_extra_scripts(hooks);
  for (const std::string_view name : checking_hooks) {
    const fs::path hook = hooks / name;
    if (is_present(kept / name) && (is_gatehouse_script(hook) || !is_present(hook))) {
      fs::rename(kept / name, hook);
      messages.push_back(concat("Restored the earlier ", name, " hook."));
    } else if (is_gatehouse_script(hook)) {
      fs::remove(hook);
      messages.push_back(concat("Removed the ", name, " hook."));
    }
  }
  for (const fs::path& file : list_folder(kept)) {
    if (fs::is_symlink(file) && fs::read_symlink(file) == link_to_neighbour(file.filename())) {
      fs::remove(file);
    }
  }
  remove_folder_if_empty(kept, "Hooks that another tool has since replaced", messages);
}

}  // namespace gatehouse::setup
