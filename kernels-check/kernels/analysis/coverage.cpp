#include "kernels/analysis/coverage.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t max_files_named = 5;

Paths hidden_inputs(const CompileTask& task) {
  Paths hidden;
  if (task.unit.visible && task.build && task.build->inputs) {
    for (const std::string& path : task.revision.tracked(*task.build->inputs)) {
      // `src` may also name a folder.
      const auto shows = [&path](const std::string& join_names) { return is_in_folder(path, join_names); };
      if (!task.unit.visible->contains(path) && std::ranges::none_of(*task.unit.visible, shows)) {
        hidden.insert(path);
      }
    }
  }
  return hidden;
}

Strings sources_without_unit(const ProjectRevision& head, const BaseRevisions& bases) {
  Paths paths;
  for (const Unit& source : cuda_sources(head.settings(), head.tree())) {
    if (std::ranges::all_of(
            bases, [&source](const BaseRevision& one) { return one.changed().contains(source.file); })) {
      paths.insert(source.file);
    }
  }
  for (const Unit& unit : head.project().units) {
    paths.erase(unit.file);
  }
  std::erase_if(paths, [&head](const std::string& path) {
    return head.graph().lines().contains(path) ||
           // A build.toml may list it for another backend.
           std::ranges::any_of(head.project().units, [&path](const Unit& unit) {
             return unit.visible && unit.visible->contains(path);
           });
  });
  return {paths.begin(), paths.end()};
}

/// A mistyped path must not switch the rule off unseen.
std::vector<Finding> explain_no_units(const ProjectRevision& head, const BaseRevisions& bases) {
  const auto comes_near = [](const BaseRevision& baseline) {
    const auto is_deleted = [&baseline](const Unit& unit) { return baseline.changed().contains(unit.file); };
    const auto matters = [](const std::string& path) {
      return path.ends_with(".cu") || file_name_of(path) == policy_file_name;
    };
    return (baseline.has_other_settings() || std::ranges::any_of(baseline.changed(), matters)) &&
           std::ranges::none_of(baseline.revision().project().units, is_deleted);
  };
  const auto is_fatal = [](const Finding& fault) { return fault.code != "kernels/cmake"; };
  if (std::ranges::any_of(head.project().faults, is_fatal) || !std::ranges::all_of(bases, comes_near)) {
    return {};
  }
  return {{.code = "kernels/no-sources",
           .message = "the policy leads to no CUDA source, so nothing was checked",
           .hint = "correct the rule's `paths`, or what it names as the project",
           .level = Level::warn,
           .blocks = !cuda_sources({}, head.tree()).empty()}};
}

}  // namespace

std::vector<Finding> judge_build_files(const ProjectRevision& head, const BaseRevisions& bases) {
  std::vector<Finding> findings;
  for (Finding fault : head.project().faults) {
    const bool is_whole_project = fault.code == "kernels/configure";
    const auto has_it_too = [&](const BaseRevision& baseline) {
      return std::ranges::any_of(baseline.revision().project().faults, [&](const Finding& old) {
        return old.code == "kernels/configure" || (old.path == fault.path && old.message == fault.message);
      });
    };
    const auto comes_near = [&](const BaseRevision& baseline) {
      return std::ranges::any_of(baseline.changed(), [&](const std::string& path) {
        return is_whole_project ||
               ((is_code(path) || path == fault.path) && is_in_folder(path, parent_of(fault.path)));
      });
    };
    const bool is_old = std::ranges::any_of(bases, has_it_too);
    // Errors that leave the compile commands whole matter only when they are new.
    if (fault.code == "kernels/cmake") {
      fault.level = bases.empty() ? Level::warn : Level::error;
      if (!is_old) {
        findings.push_back(std::move(fault));
      }
      continue;
    }
    fault.blocks = is_old || (fault.blocks && (bases.empty() || !is_whole_project));
    if (!is_old || std::ranges::all_of(bases, comes_near)) {
      findings.push_back(std::move(fault));
    }
  }
  // Beside an error of the change's, CMake's old ones only distract.
  if (!std::ranges::all_of(findings, &Finding::blocks)) {
    std::erase_if(findings,
                  [](const Finding& fault) { return fault.blocks && fault.code == "kernels/configure"; });
  }
  return findings;
}

std::vector<Finding> unbuilt_sources(const ProjectRevision& head, const BaseRevisions& bases) {
  const Node& settings = head.settings();
  if (head.project().units.empty()) {
    return explain_no_units(head, bases);
  }
  Strings paths = sources_without_unit(head, bases);
  if (bases.empty() && !paths.empty()) {
    return {note("kernels/not-built", concat("not checked, as the project does not build them here: ",
                                             join_first(paths, max_files_named)))};
  }
  std::vector<Finding> findings;
  for (const std::string& path : paths) {
    // Unlike the commit's own build files, the user's database may simply be older than the source.
    const bool may_be_stale =
        settings["compile-commands"] && std::ranges::all_of(bases, [&path](const BaseRevision& one) {
          return one.revision().tree().find(path) == nullptr;
        });
    findings.push_back({.code = "kernels/not-built",
                        .message = may_be_stale ? concat("it is not in ", settings["compile-commands"].text)
                                                : "not checked, as the project does not build it here",
                        .hint = may_be_stale ? "generate that again, or `exclude` the source"
                                             : "add it to the build, or `exclude` it",
                        .path = path,
                        .level = Level::warn,
                        .blocks = may_be_stale});
  }
  return findings;
}

std::vector<Finding> misleading_flags(const CompilePair& pair) {
  const Strings& flags = pair.head->unit.flags;
  if (!includes(flags, "-G") && !includes(flags, "--device-debug")) {
    return {};
  }
  return {{.code = "kernels/debug-build",
           .message = "under -G nothing is optimised, so the figures do not show the spills of a real build",
           .hint = "take the flags from a build without -G",
           .level = Level::warn}};
}

std::vector<Finding> unlisted_headers(const CompilePair& pair) {
  Paths hidden = hidden_inputs(*pair.head);
  for (const CompileTask* base : pair.bases) {
    std::ranges::for_each(hidden_inputs(*base), [&hidden](const std::string& old) { hidden.erase(old); });
  }
  const std::string& target = pair.head->unit.target;
  std::vector<Finding> findings;
  for (const std::string& path : hidden) {
    findings.push_back(
        {.code = "kernels/unlisted-header",
         .message = concat(path, " is included, but the real build sees only the files in `src`"),
         .hint = "add it to the kernel's `src`",
         .path = target.substr(0, target.rfind(':'))});
  }
  return findings;
}

}  // namespace gatehouse::kernels
