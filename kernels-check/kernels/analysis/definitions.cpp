#include "kernels/analysis/definitions.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

/// One is enough unless the kernel is a template, which each source instantiates in its own way.
constexpr size_t max_other_sources = 6;

Pattern definition_of(const KernelName& name) {
  return Pattern(
      concat(R"(__(?:global|device)__[^;{}]*?\b()", Pattern::literal(name.identifier()), R"()\s*\([^;{]*\{)"),
      Pattern::Encoding::bytes);
}

}  // namespace

void Definitions::load(const SourceTree& tree, const Strings& paths) {
  Strings unread;
  std::ranges::copy_if(paths, std::back_inserter(unread), [&](const std::string& path) {
    return tree.find(path) != nullptr && !texts_.contains(tree.find(path)->oid);
  });
  Strings texts = tree.read(unread);
  for (size_t i = 0; i < unread.size(); ++i) {
    texts_[tree.find(unread[i])->oid] = std::move(texts[i]);
  }
}

std::string_view Definitions::text_of(const SourceTree& tree, const std::string& path) const {
  const SourceTree::File* file = tree.find(path);
  return file != nullptr ? std::string_view(texts_.at(file->oid)) : "";
}

Place Definitions::of(const CompileTask& task, const KernelName& name) {
  const SourceTree& tree = task.revision.tree();
  const Strings paths = task.revision.tracked(task.build->inputs.value_or(Inputs{{task.unit.file}}));
  load(tree, paths);
  const Pattern definition = definition_of(name);
  for (const std::string& path : paths) {
    const std::string_view text = text_of(tree, path);
    if (const auto found = definition.find(text)) {
      return {path, line_number_in(text, *found)};
    }
  }
  return {task.unit.file};
}

/// The files that the change has taken the kernel out of.
Paths Definitions::files_left(const KernelName& name, const SourceTree& head, const BaseRevision& baseline) {
  const SourceTree& base = baseline.revision().tree();
  Strings paths;
  std::ranges::copy_if(baseline.changed(), std::back_inserter(paths), is_code);
  load(base, paths);
  load(head, paths);
  Paths left;
  // The bare word is for a kernel whose __global__ is hidden in a macro.
  for (const Pattern& sign :
       {definition_of(name),
        Pattern(concat(R"(\b)", Pattern::literal(name.identifier()), R"(\b)"), Pattern::Encoding::bytes)}) {
    std::ranges::copy_if(paths, std::inserter(left, left.end()), [&](const std::string& path) {
      return sign.occurs_in(text_of(base, path)) && !sign.occurs_in(text_of(head, path));
    });
  }
  return left;
}

std::vector<Definitions::Lead> Definitions::leads(const Comparison& comparison, BaseRevision& baseline,
                                                  Scheduler& scheduler) {
  const CompileTask& head = *comparison.task;
  ProjectRevision& base = baseline.revision();
  const std::vector<Unit>& units = base.project().units;
  const Paths left = files_left(comparison.kernel.name, head.revision.tree(), baseline);
  const std::string home = of(head, comparison.kernel.name).path;
  const auto with_move =
      base.graph().reaching(units, [&left](const std::string& path) { return left.contains(path); });
  const auto with_home = base.graph().reaching(
      units, [&](const std::string& path) { return path == home && base.tree().find(path) != nullptr; });

  std::vector<const Unit*> found(with_move.begin(), with_move.end());
  add_missing(found, {with_home.begin(), with_home.end()});
  // An instance of a template most likely comes from a source that the change has touched.
  std::stable_partition(found.begin(), found.end(),
                        [&baseline](const Unit* unit) { return baseline.changed().contains(unit->file); });
  found.resize(std::min(found.size(), max_other_sources));
  std::vector<Lead> all;
  std::ranges::transform(found, std::back_inserter(all), [&](const Unit* unit) {
    return Lead{&scheduler.task(base, *unit, head.architecture), with_move.contains(unit)};
  });
  return all;
}

void Definitions::find_elsewhere(const std::vector<Comparison*>& new_kernels, BaseRevisions& bases,
                                 Scheduler& scheduler) {
  // All instances of a template share the search.
  std::map<std::pair<const CompileTask*, std::string>, std::vector<Lead>> searches;
  CompileTasks tasks;
  for (const Comparison* comparison : new_kernels) {
    const auto [search, is_first] =
        searches.try_emplace({comparison->task, comparison->kernel.name.identifier()});
    for (auto baseline = bases.begin(); is_first && baseline != bases.end(); ++baseline) {
      for (const Lead& lead : leads(*comparison, *baseline, scheduler)) {
        search->second.push_back(lead);
        tasks.push_back(lead.task);
      }
    }
  }
  scheduler.build(tasks);
  for (Comparison* comparison : new_kernels) {
    const KernelName& name = comparison->kernel.name;
    for (const Lead& lead : searches[{comparison->task, name.identifier()}]) {
      const Resources& resources = lead.task->build->resources;
      for (const Kernel& old : comparison->is_function ? resources.functions : resources.kernels) {
        const bool is_it =
            old.name.full == name.full || (lead.has_moved && old.name.instance() == name.instance());
        if (is_it && (!comparison->before || old.figures.spill() > comparison->before->spill())) {
          comparison->before = old.figures;
        }
      }
    }
  }
}

}  // namespace gatehouse::kernels
