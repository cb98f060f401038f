#include "kernels/coverage.hpp"

namespace gatehouse::kernels {
namespace {

constexpr size_t most_files_named = 5;

Paths hidden_inputs(const Task& task) {
  Paths hidden;
  if (task.unit.visible && task.build && task.build->inputs) {
    for (const std::string& path : task.revision.tracked(*task.build->inputs)) {
      // `src` may also name a folder.
      const auto shows = [&path](const std::string& listed) { return lies_in(path, listed); };
      if (!task.unit.visible->contains(path) && std::ranges::none_of(*task.unit.visible, shows)) {
        hidden.insert(path);
      }
    }
  }
  return hidden;
}

Strings sources_without_unit(const Revision& head, const Baselines& baselines) {
  Paths paths;
  for (const Unit& source : cuda_sources(head.settings(), head.tree())) {
    if (std::ranges::all_of(baselines,
                            [&source](const Baseline& one) { return one.changed().contains(source.file); })) {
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

}  // namespace

std::vector<Finding> judge_build_files(const Revision& head, const Baselines& baselines) {
  std::vector<Finding> findings;
  for (Finding fault : head.project().faults) {
    const bool is_whole_project = fault.code == "kernels/configure";
    const auto has_it_too = [&](const Baseline& baseline) {
      return std::ranges::any_of(baseline.revision().project().faults, [&](const Finding& old) {
        return old.code == "kernels/configure" || (old.path == fault.path && old.message == fault.message);
      });
    };
    const auto comes_near = [&](const Baseline& baseline) {
      return std::ranges::any_of(baseline.changed(), [&](const std::string& path) {
        return is_whole_project ||
               ((is_code(path) || path == fault.path) && lies_in(path, folder_of(fault.path)));
      });
    };
    const bool is_old = std::ranges::any_of(baselines, has_it_too);
    // Errors that leave the compile commands whole matter only when they are new.
    if (fault.code == "kernels/cmake") {
      fault.level = baselines.empty() ? Level::warn : Level::error;
      if (!is_old) {
        findings.push_back(std::move(fault));
      }
      continue;
    }
    fault.blocks = is_old || (fault.blocks && (baselines.empty() || !is_whole_project));
    if (!is_old || std::ranges::all_of(baselines, comes_near)) {
      findings.push_back(std::move(fault));
    }
  }
  return findings;
}

std::vector<Finding> unbuilt_sources(const Revision& head, const Baselines& baselines) {
  const Node& settings = head.settings();
  if (head.project().units.empty()) {
    return {{.code = "kernels/no-sources",
             .message = "the policy leads to no CUDA source, so nothing was checked",
             .hint = "correct the rule's `paths`, or what it names as the project",
             .level = Level::warn,
             .blocks = !cuda_sources(settings, head.tree()).empty()}};
  }
  Strings paths = sources_without_unit(head, baselines);
  if (baselines.empty() && !paths.empty()) {
    const size_t count = paths.size();
    paths.resize(std::min(count, most_files_named));
    return {note("kernels/not-built",
                 concat("not checked, as the project does not build them here: ", join(paths, ", "),
                        count > paths.size() ? concat(" and ", count - paths.size(), " more") : ""))};
  }
  std::vector<Finding> findings;
  for (const std::string& path : paths) {
    // Unlike the commit's own build files, the user's database may simply be older than the source.
    const bool may_be_stale =
        settings["compile-commands"] && std::ranges::all_of(baselines, [&path](const Baseline& one) {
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

std::vector<Finding> unlisted_headers(const Pair& pair) {
  Paths hidden = hidden_inputs(*pair.head);
  for (const Task* base : pair.bases) {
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
