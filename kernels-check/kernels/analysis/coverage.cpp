// Finds what the project's build files get wrong or leave out, so that no source passes unchecked.

#include "kernels/analysis/build_findings.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels {
namespace {

using ErrorScope = Project::ErrorScope;

/// A new error fails the rule. One that a base has too blocks it, if the change touches what the error
/// affects.
void check_build_files(const Project& project, const BaseRevisions& bases, FindingCollector& findings) {
  const bool is_unconfigured = project.error_scope == ErrorScope::project;
  std::vector<Finding> errors;
  for (Finding error : project.errors) {
    const auto has_same_error = [&error](const BaseRevision& base) {
      return base.project().error_scope == ErrorScope::project ||
             std::ranges::any_of(base.project().errors, [&error](const Finding& old) {
               return old.path == error.path && old.message == error.message;
             });
    };
    const auto is_touched = [&](const BaseRevision& base) {
      return std::ranges::any_of(base.changed(), [&](const std::string& path) {
        return is_unconfigured ||
               ((is_code(path) || path == error.path) && is_in_folder(path, parent_of(error.path)));
      });
    };
    const bool is_old = std::ranges::any_of(bases, has_same_error);
    const bool is_harmless = project.error_scope == ErrorScope::none && error.code == "kernels/cmake";
    error.level = is_harmless && bases.empty() ? Level::warn : Level::error;
    error.blocks = is_old || (error.blocks && (bases.empty() || !is_unconfigured));
    if (!is_old || (!is_harmless && std::ranges::all_of(bases, is_touched))) {
      errors.push_back(std::move(error));
    }
  }
  // Next to a new error, CMake's old ones would only distract.
  const bool hides_old = is_unconfigured && !std::ranges::all_of(errors, &Finding::blocks);
  for (const Finding& error : errors) {
    if (!hides_old || !error.blocks) {
      findings.add(error);
    }
  }
}

/// A mistyped path must not switch the rule off unnoticed.
void check_empty_project(const ProjectRevision& head, const BaseRevisions& bases,
                         FindingCollector& findings) {
  const auto is_suspicious = [](const BaseRevision& base) {
    const auto is_deleted = [&base](const Unit& unit) { return base.changed().contains(unit.file); };
    const auto matters = [](auto& path) {
      return path.ends_with(".cu") || file_name_of(path) == policy_file_name;
    };
    return (base.has_other_settings() || std::ranges::any_of(base.changed(), matters)) &&
           std::ranges::none_of(base.project().units, is_deleted);
  };
  const bool is_explained = !head.project().errors.empty() && head.project().error_scope != ErrorScope::none;
  KernelsSettings without_paths;
  without_paths.exclude = head.settings().exclude;
  const bool is_only_for_python = head.settings().triton && cuda_sources(without_paths, head.tree()).empty();
  if (!is_explained && !is_only_for_python && std::ranges::all_of(bases, is_suspicious)) {
    findings.add(Finding{.code = "kernels/no-sources",
                         .message = "the policy leads to no CUDA source, so nothing was checked",
                         .hint = "correct the rule's `paths`, or the settings of its build system",
                         .level = Level::warn,
                         .blocks = !cuda_sources({}, head.tree()).empty()});
  }
}

/// The changed .cu files that no unit compiles or includes.
Strings sources_without_unit(const ProjectRevision& head, const BaseRevisions& bases) {
  const std::vector<Unit>& units = head.project().units;
  Strings paths;
  for (const Unit& source : cuda_sources(head.settings(), head.tree())) {
    const std::string& path = source.file;
    // A build.toml may list it for another backend.
    const auto has_it = [&path](const Unit& unit) {
      return unit.file == path || (unit.visible_files && unit.visible_files->contains(path));
    };
    if (std::ranges::all_of(bases, [&path](auto& base) { return base.changed().contains(path); }) &&
        std::ranges::none_of(units, has_it) && !head.graph().lines().contains(path)) {
      paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace

void check_project(const ProjectRevision& head, const BaseRevisions& bases, FindingCollector& findings) {
  constexpr auto not_built = KernelFinding::Kind::not_built;
  check_build_files(head.project(), bases, findings);
  if (std::ranges::all_of(head.project().units, [](const Unit& unit) { return unit.wrapper.has_value(); }) &&
      (head.project().units.empty() || !cuda_sources({}, head.tree()).empty())) {
    check_empty_project(head, bases, findings);
    return;
  }
  const Strings paths = sources_without_unit(head, bases);
  if (bases.empty() && !paths.empty()) {
    const std::string message =
        "not checked, as the project does not build them here: " + join_first(paths, 5);
    findings.add({note("kernels/not-built", message), not_built});
    return;
  }
  const std::string& database = head.settings().compile_commands;
  for (const std::string& path : paths) {
    // Unlike a commit's own build files, the user's database may simply be older than the source.
    const bool is_stale = !database.empty() &&
                          std::ranges::none_of(bases, [&path](auto& base) { return base.tree().has(path); });
    findings.add({Finding{.code = "kernels/not-built",
                          .message = is_stale ? "it is not in " + database
                                              : "not checked, as the project does not build it here",
                          .hint = is_stale ? "generate that file again, or add the source to `exclude`"
                                           : "add the source to the build, or to `exclude`",
                          .path = path,
                          .level = Level::warn,
                          .blocks = is_stale},
                  not_built});
  }
}

}  // namespace gatehouse::kernels
