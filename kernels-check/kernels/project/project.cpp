#include "kernels/project/project.hpp"

#include "base/shell.hpp"
#include "kernels/project/configuration.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels {
namespace {

/// Expands $NAME or ~ at the start of `folder`. Nothing if the variable is not set.
std::optional<std::string> expand_variable(const std::string& folder) {
  static const Pattern start(R"(^(?:~|\$\{(\w+)\}|\$(\w+))(/.*|)$)");
  const auto parts = start.groups(folder);
  if (!parts) {
    return folder;
  }
  const std::string name = folder.starts_with('~') ? "HOME" : concat(parts->at(0), parts->at(1));
  const std::string_view value = env_value(name.c_str());
  return value.empty() ? std::nullopt : std::optional(concat(value, parts->at(2)));
}

}  // namespace

std::vector<Unit> cuda_sources(const KernelsSettings& settings, const SourceTree& tree) {
  const PathFilter filter = filter_of(settings);
  std::vector<Unit> units;
  for (const auto& [path, file] : tree.files()) {
    // The sources in a submodule belong to another project, unless `paths` points into it.
    const auto points_into = [submodule = file.submodule](const std::string& glob) {
      return glob.starts_with(submodule) || glob.starts_with(concat('/', submodule));
    };
    if (path.ends_with(".cu") && tree.has(path) && filter.selects(path) &&
        (file.submodule.empty() || std::ranges::any_of(settings.paths, points_into))) {
      units.push_back({.file = path});
    }
  }
  return units;
}

PathReader paths_from(const SourceTree& tree, const std::string& folder) {
  const auto locate = [&tree, folder](const std::string& written) -> std::string {
    const fs::path whole = (tree.root() / folder / written / ".").lexically_normal().parent_path();
    return is_in_folder(whole.native(), tree.root().native()) ? whole.lexically_relative(tree.root()) : whole;
  };
  const auto read = [&tree, locate](const std::string& written) -> std::optional<std::string> {
    const std::string path = locate(written);
    if (const std::string tracked = tree.resolve_file(path); !tracked.empty()) {
      return std::string(tree.read({tracked}).front());
    }
    return path.starts_with('/') ? read_text_file(path) : std::nullopt;
  };
  return {locate, read};
}

Project read_project(ProjectRevision& revision) {
  const KernelsSettings& settings = revision.settings();
  Project project = settings.cmake                       ? read_cmake_project(revision, true)
                    : settings.setup_py                  ? read_setup_py(revision, true)
                    : settings.jit.is_set                ? read_jit_sources(revision)
                    : !settings.compile_commands.empty() ? read_compile_commands(revision)
                    : settings.build_toml.is_set         ? read_build_tomls(revision)
                                                         : Project{cuda_sources(settings, revision.tree())};
  const PathFilter filter = filter_of(settings);
  std::erase_if(project.units, [&filter](const Unit& unit) { return !filter.selects(unit.file); });
  // Without the build's flags, a header would fail for the wrong reason.
  const bool is_plain = !settings.cmake && !settings.setup_py && settings.compile_commands.empty() &&
                        !settings.build_toml.is_set;
  if (is_plain || !project.units.empty()) {
    add_header_units(revision, project);
  }

  Strings arguments;
  for (const std::string& folder : settings.include) {
    if (const auto path = expand_variable(folder)) {
      arguments.insert(arguments.end(), {"-I", *path});
    }
  }
  Unit from_policy{.file = std::string(policy_file_name)};
  add_arguments(from_policy, arguments + program_arguments(settings.flags), paths_from(revision.tree(), "."));
  for (Unit& unit : project.units) {
    unit.flags = std::move(unit.flags) + from_policy.flags;
    if (unit.architectures.empty()) {
      unit.architectures = from_policy.architectures;
      unit.adapts_to_toolkit = from_policy.adapts_to_toolkit;
    }
  }
  if (is_plain) {
    add_package_flags(project.units, revision.tree(), revision.python());
  }
  return project;
}

void restore_generated_files(ProjectRevision& revision) {
  if (Configuration::has_generated_files(revision)) {
    return;
  }
  const Project again =
      revision.settings().cmake ? read_cmake_project(revision, false) : read_setup_py(revision, false);
  if (again.units.empty() && !again.errors.empty()) {
    throw Blocked(concat(again.errors.front().message, "; run this again with --no-cache to see why"));
  }
}

}  // namespace gatehouse::kernels
