#include "exec/tool_environment.hpp"

#include "base/paths.hpp"
#include "base/shell.hpp"
#include "exec/installed_packages.hpp"
#include "exec/uv.hpp"

namespace gatehouse {
namespace {

/// Written last, so a folder without it is never used. It holds the identity.
constexpr std::string_view ready_file = "ready";
/// Clusters delete the files in a scratch folder that nobody has read for some weeks, one by one.
constexpr std::string_view file_list = "files";
/// After a pause this long, a check looks for each file of the list.
constexpr std::chrono::hours longest_unchecked_pause{1};

/// Without the bytecode, which Python can do without.
std::string list_installed_files(const fs::path& folder) {
  std::string list;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().parent_path().filename() != "__pycache__") {
      list += entry.path().native() + '\0';
    }
  }
  return list;
}

/// Many wheels start their native program through a Python script, which takes longer than the work.
fs::path native_program(const fs::path& script, const InstalledPackage& package) {
  for (const std::string& file : package.files) {
    if (const fs::path path = package.site_packages / file;
        file_name_of(file) == script.filename() && is_executable(path) &&
        read_file(path, 4).value_or("").starts_with("\177ELF")) {
      return path.lexically_normal();
    }
  }
  return script;
}

}  // namespace

ToolEnvironment::ToolEnvironment(const Context& context, PackageSet packages)
    : packages_(std::move(packages)) {
  if (const auto entry = context.pins.lock.find(packages_.name()); entry != context.pins.lock.end()) {
    locked_ = entry->second;
  }
  // Unlike a cache key, this leaves Gatehouse's sources out, so that an upgrade needs no network.
  const Digest digest = Hasher().add(packages_.name()).add(join(locked_, "\n")).digest();
  folder_ = fs::absolute(context.cache->tools_folder()) / digest.hex.substr(0, 16);
}

std::string ToolEnvironment::location() const {
  std::error_code gone;
  const fs::path python = fs::canonical(virtual_environment() / "bin/python", gone);
  return gone ? "" : concat(folder_.native(), '\n', python.native(), '\n');
}

bool ToolEnvironment::is_ready() const {
  const std::string expected = location();
  return !expected.empty() && identity().starts_with(expected) && !fs::exists(folder_ / "in-use");
}

bool ToolEnvironment::is_installed() const {
  const auto list = is_ready() ? read_file(folder_ / file_list) : std::nullopt;
  return list && std::ranges::all_of(split(*list, '\0'), is_present);
}

std::string ToolEnvironment::identity() const {
  return read_file(folder_ / ready_file).value_or("");
}

void ToolEnvironment::mark_as_used() const {
  std::error_code read_only;
  fs::last_write_time(folder_, fs::file_time_type::clock::now(), read_only);
}

void ToolEnvironment::install_for_use(const Context& context) const {
  if (is_ready() &&
      fs::last_write_time(folder_) >= fs::file_time_type::clock::now() - longest_unchecked_pause) {
    mark_as_used();
  } else {
    install(context);
  }
}

void ToolEnvironment::install(const Context& context) const try {
  if (!is_installed()) {
    const File lock = lock_file(folder_ / "lock", context.on_waiting());
    context.progress("", "");
    if (!is_installed()) {
      reinstall(context, lock);
    }
  }
  mark_as_used();
} catch (const Blocked& error) {
  throw Blocked(concat("cannot install ", packages_.description(), ": ", error.what()));
}

void ToolEnvironment::reinstall(const Context& context, const File& lock) const {
  const Uv uv(context, &lock);
  context.announce(concat("installing ", packages_.description(),
                          is_ready() ? " again, because some of its files have been deleted" : ""));
  for (const fs::path& path : {folder_ / ready_file, folder_ / "in-use", programs_folder()}) {
    remove_tree(path);
  }
  const bool is_reproducible = uv.install(packages_, locked_, virtual_environment());
  const Strings installed = link_programs();
  write_file(folder_ / file_list,
             list_installed_files(virtual_environment()) + list_installed_files(programs_folder()));
  AtomicFile(folder_ / ready_file, concat(location(), join(installed, "\n"), '\n')).commit();
  if (!is_reproducible && (installed.size() > packages_.requirements.size() ||
                           !std::ranges::all_of(packages_.requirements, is_exact))) {
    context.announce(concat("other machines may get other versions of these packages; run `",
                            *context.program, " tools install` and commit ", lock_file_name));
  }
}

Strings ToolEnvironment::link_programs() const {
  const auto wanted = transformed<Strings>(packages_.requirements, package_name);
  fs::create_directory(programs_folder());
  Strings installed;
  for (const InstalledPackage& package : installed_packages(virtual_environment())) {
    installed.push_back(package.release);
    if (!includes(wanted, package_name(package.release.substr(0, package.release.find('-'))))) {
      continue;
    }
    for (const std::string& file : package.files) {
      const fs::path path = (package.site_packages / file).lexically_normal();
      const fs::path link = programs_folder() / path.filename();
      if (path.parent_path() == (virtual_environment() / "bin").lexically_normal() && !is_present(link)) {
        fs::create_symlink(native_program(path, package), link);
      } else if (file.starts_with("nvidia/") && path.parent_path().filename() == "bin" &&
                 is_executable(path)) {
        // NVIDIA's wheels keep their programs to themselves. Through a link, nvcc would not find its parts.
        AtomicFile(link, concat("#!/bin/sh\nexec ", shell_quote(path.native()), " \"$@\"\n"), fs::perms{0755})
            .commit();
      }
    }
  }
  std::ranges::sort(installed);
  return installed;
}

std::optional<fs::path> ToolEnvironment::find(const std::string& program) const {
  for (const fs::path& folder : {programs_folder(), virtual_environment() / "bin"}) {
    if (!contains(program, "/") && is_executable(folder / program)) {
      return folder / program;
    }
  }
  return std::nullopt;
}

Environment ToolEnvironment::activate(Environment variables) const {
  // The user's own modules must not replace those of the pinned versions.
  if (variables.get("PYTHONPATH") == env_value("PYTHONPATH")) {
    variables.unset("PYTHONPATH");
  }
  const std::string path =
      concat((virtual_environment() / "bin").native(), ':', variables.get("PATH").value_or(""));
  return variables.unset("PYTHONHOME").set("VIRTUAL_ENV", virtual_environment().native()).set("PATH", path);
}

Environment with_pinned_tools(const Context& context, Environment variables) {
  std::string folders;
  for (const ToolSettings& tool : context.pins.tools) {
    context.require_trust();
    const ToolEnvironment environment(context, ToolPins::packages_for(tool));
    environment.install_for_use(context);
    folders += environment.programs_folder().native() + ':';
  }
  return folders.empty() ? variables
                         : variables.set("PATH", concat(folders, variables.get("PATH").value_or("")));
}

}  // namespace gatehouse
