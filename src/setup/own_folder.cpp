#include "setup/own_folder.hpp"

#include "base/shell.hpp"
#include "setup/hook_scripts.hpp"

namespace gatehouse::setup {
namespace {

/// husky is about to point core.hooksPath away from this folder.
constexpr const char* husky_has_come = "[ -d .husky ]";

fs::path kept_folder(const fs::path& hooks) {
  return hooks.native() + ".kept";
}

fs::path link_to_neighbour(const fs::path& name) {
  return fs::path("../hooks") / name;
}

void link_neighbours(const fs::path& hooks, const fs::path& kept) {
  for (const auto& entry : fs::directory_iterator(hooks)) {
    const fs::path name = entry.path().filename();
    if (name.extension() != ".sample" && !includes(own_hooks, name.native()) && !is_present(kept / name)) {
      fs::create_symlink(link_to_neighbour(name), kept / name);
    }
  }
}

}  // namespace

void remove_spare_scripts(const fs::path& hooks) {
  for (const fs::path& file : list_folder(hooks)) {
    if (!includes(own_hooks, file.filename().native()) && is_own_script(file)) {
      fs::remove(file);
    }
  }
}

bool can_wire_own_folder(const fs::path& hooks) {
  std::error_code error;
  const auto leads_to_a_hook = [&](const fs::directory_entry& entry) {
    const fs::path target = entry.is_symlink() ? hooks / fs::read_symlink(entry) : fs::path();
    return includes(own_hooks, target.filename().native()) &&
           fs::equivalent(target.parent_path(), hooks, error);
  };
  return !fs::is_symlink(hooks) && std::none_of(fs::directory_iterator(hooks, error), {}, leads_to_a_hook);
}

Strings wire_own_folder(const fs::path& hooks, const fs::path& programs) {
  const fs::path kept = kept_folder(hooks);
  Strings done{concat("Installed the ", join(own_hooks, ", "), " hooks in ", hooks.native(), '.')};
  for (const std::string_view name : own_hooks) {
    const fs::path hook = hooks / name;
    const bool is_foreign = is_present(hook) && !is_own_script(hook);
    const bool chains = is_foreign || is_present(kept / name);
    const std::string removal = chains ? concat("mv ", shell_quote((kept / name).native()), ' ') : "rm ";
    AtomicFile script = draft_script(hook, {.programs = shell_quote(programs.native()),
                                            .earlier_hooks = R"("${0%/*}.kept")",
                                            .removal = removal + shell_quote(hook.native()),
                                            .is_outdated = husky_has_come});
    if (is_foreign) {
      // Another tool has replaced our script since the last install.
      if (is_present(kept / name) && read_file(kept / name) != read_file(hook)) {
        done.push_back(set_aside(kept / name));
      }
      fs::create_directories(kept);
      fs::rename(hook, kept / name);
    }
    script.commit();
    if (chains) {
      done.push_back(concat("The earlier ", name, " hook still runs, from ", (kept / name).native(), '.'));
    }
  }
  remove_spare_scripts(hooks);
  if (fs::exists(kept)) {
    link_neighbours(hooks, kept);
  }
  for (const std::string_view name : watching_hooks) {
    if (!is_present(hooks / name)) {
      draft_script(hooks / name, {shell_quote(programs.native()), "", "", husky_has_come}).commit();
    }
  }
  return done;
}

Strings unwire_own_folder(const fs::path& hooks) {
  const fs::path kept = kept_folder(hooks);
  Strings done;
  // The folder may be a link to hooks that are tracked or shared.
  if (!fs::is_directory(fs::symlink_status(hooks))) {
    return done;
  }
  remove_spare_scripts(hooks);
  for (const std::string_view name : own_hooks) {
    const fs::path hook = hooks / name;
    if (is_present(kept / name) && (is_own_script(hook) || !is_present(hook))) {
      fs::rename(kept / name, hook);
      done.push_back(concat("Restored the earlier ", name, " hook."));
    } else if (is_own_script(hook)) {
      fs::remove(hook);
      done.push_back(concat("Removed the ", name, " hook."));
    }
  }
  if (fs::exists(kept)) {
    for (const auto& entry : fs::directory_iterator(kept)) {
      if (entry.is_symlink() && fs::read_symlink(entry) == link_to_neighbour(entry.path().filename())) {
        fs::remove(entry);
      }
    }
    if (fs::is_empty(kept)) {
      fs::remove(kept);
    } else {
      done.push_back(concat("Hooks that another tool has since replaced remain in ", kept.native(), '.'));
    }
  }
  return done;
}

}  // namespace gatehouse::setup
