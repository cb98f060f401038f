#include "kernels/analysis/definitions.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

/// One is enough unless the kernel is a template, which each source instantiates in its own way.
constexpr size_t max_other_sources = 6;

/// A source of a base that may have had a kernel.
struct OldSource {
  CompileTask* task = nullptr;
  /// The change has removed the kernel from one of its files, perhaps into another namespace.
  bool has_lost_kernel = false;
};

Pattern definition_pattern(const KernelName& name) {
  return BytePattern(concat(R"(__(?:global|device)__[^;{}]*?\b()", Pattern::literal(name.identifier()),
                            R"()\s*\([^;{]*\{)"));
}

/// The files from which the change has removed a kernel.
Paths files_that_lost(const KernelName& name, const SourceTree& head, const BaseRevision& base) {
  auto paths = filtered<Strings>(base.changed(), is_code);
  const Views before = base.tree().read(paths);
  const Views after = head.read(paths);
  // The bare word finds a kernel whose __global__ is hidden in a macro.
  const Pattern word = BytePattern(concat(R"(\b)", Pattern::literal(name.identifier()), R"(\b)"));
  Paths found;
  for (const Pattern& pattern : {definition_pattern(name), word}) {
    for (size_t i = 0; i < paths.size(); ++i) {
      if (pattern.occurs_in(before[i]) && !pattern.occurs_in(after[i])) {
        found.insert(paths[i]);
      }
    }
  }
  return found;
}

std::vector<OldSource> old_sources(const Comparison& comparison, BaseRevisions& bases, Scheduler& scheduler) {
  const CompileTask& head = *comparison.task;
  std::vector<OldSource> sources;
  for (BaseRevision& base : bases) {
    const std::string defined_in = find_definition(comparison).first;
    const auto losers =
        base.units_including(files_that_lost(comparison.kernel.name, head.revision->tree(), base));
    const auto includers = base.units_including(base.tree().has(defined_in) ? Paths{defined_in} : Paths{});
    std::vector<const Unit*> units(losers.begin(), losers.end());
    add_missing(units, {includers.begin(), includers.end()});
    // An instance of a template most likely comes from a source that the change has edited.
    std::stable_partition(units.begin(), units.end(),
                          [&base](const Unit* unit) { return base.changed().contains(unit->file); });
    for (const Unit* unit : std::span(units).first(std::min(units.size(), max_other_sources))) {
      sources.push_back({scheduler.task(base, *unit, head.architecture), losers.contains(unit)});
    }
  }
  return sources;
}

}  // namespace

std::pair<std::string, size_t> find_definition(const Comparison& comparison) {
  const CompileTask& task = *comparison.task;
  if (task.unit.is_triton()) {
    return {task.unit.file, comparison.kernel.line};
  }
  const Strings paths = task.revision->tracked(task.result->inputs.value_or(Inputs{{task.unit.file}}));
  const Views texts = task.revision->tree().read(paths);
  const Pattern definition = definition_pattern(comparison.kernel.name);
  for (size_t i = 0; i < paths.size(); ++i) {
    if (const auto found = definition.find(texts[i])) {
      return {paths[i], line_number_in(texts[i], *found)};
    }
  }
  return {task.unit.file, 0};
}

void match_in_other_sources(const std::vector<Comparison*>& new_kernels, BaseRevisions& bases,
                            Scheduler& scheduler) {
  // All instances of a template share one search.
  std::map<std::pair<const CompileTask*, std::string>, std::vector<OldSource>> searches;
  CompileTasks tasks;
  for (const Comparison* comparison : new_kernels) {
    if (const auto [search, is_new] =
            searches.try_emplace({comparison->task, comparison->kernel.name.identifier()});
        is_new) {
      search->second = old_sources(*comparison, bases, scheduler);
      std::ranges::transform(search->second, std::back_inserter(tasks), &OldSource::task);
    }
  }
  scheduler.compile_regardless_of_time(tasks);
  for (Comparison* comparison : new_kernels) {
    const KernelName& name = comparison->kernel.name;
    for (const OldSource& source : searches[{comparison->task, name.identifier()}]) {
      const Resources& resources = source.task->result->resources;
      for (const Kernel& old : comparison->is_function ? resources.functions : resources.kernels) {
        const bool is_same =
            old.name.full == name.full || (source.has_lost_kernel && old.name.instance() == name.instance());
        if (is_same && (!comparison->base || old.usage.spill() > comparison->base->spill())) {
          comparison->base = old.usage;
          comparison->base_code = source.task->result->object.code_of(old);
        }
      }
    }
  }
}

}  // namespace gatehouse::kernels
