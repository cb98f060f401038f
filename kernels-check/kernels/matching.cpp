#include "kernels/matching.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

/// One is enough unless the kernel is a template, which each source instantiates in its own way.
constexpr size_t most_other_sources = 6;

using Pool = std::vector<const Kernel*>;

/// Where several could be meant, the one that spills most, so that no old spill is blamed on the change.
const Kernel* best_of(const Pool& pool, const std::function<bool(const Kernel&)>& fits) {
  const Kernel* best = nullptr;
  for (const Kernel* kernel : pool) {
    if (fits(*kernel) && (best == nullptr || kernel->figures.spill() > best->figures.spill())) {
      best = kernel;
    }
  }
  return best;
}

/// `vanished` are the base's kernels whose names the head lacks.
const Kernel* predecessor(const Kernel& kernel, const Pool& vanished) {
  const Kernel* found = nullptr;
  for (const auto form : {&KernelName::brief, &KernelName::identifier}) {
    const std::string name = (kernel.name.*form)();
    found = found != nullptr
                ? found
                : best_of(vanished, [&](const Kernel& old) { return (old.name.*form)() == name; });
  }
  // Only a renamed kernel has the very same spill.
  return found != nullptr ? found : best_of(vanished, [&kernel](const Kernel& old) {
    return old.figures.spill() > 0 && old.figures == kernel.figures;
  });
}

void compare(const Pair& pair, Kernels Resources::*kind, bool has_base, Comparisons& found) {
  const Kernels& now = pair.head->build->resources.*kind;
  std::map<std::string_view, Pool> by_name;
  for (const Task* base : pair.bases) {
    for (const Kernel& kernel : base->build->resources.*kind) {
      by_name[kernel.name.full].push_back(&kernel);
    }
  }
  std::set<std::string_view> names;
  std::ranges::for_each(now, [&names](const Kernel& kernel) { names.insert(kernel.name.full); });
  Pool vanished;
  for (const auto& [name, kernels] : by_name) {
    if (!names.contains(name)) {
      vanished.insert(vanished.end(), kernels.begin(), kernels.end());
    }
  }
  const bool is_function = kind == &Resources::functions;
  for (const Kernel& kernel : now) {
    const Kernel* old = best_of(by_name[kernel.name.full], [](const Kernel&) { return true; });
    old = old != nullptr ? old : predecessor(kernel, vanished);
    names.insert(old != nullptr ? std::string_view(old->name.full) : "");
    found.push_back({pair.head, kernel, old != nullptr ? std::optional(old->figures) : std::nullopt, has_base,
                     is_function});
  }
  for (const Kernel* kernel : vanished) {
    // After a merge, what only one side had was not this change's to remove.
    const bool was_everywhere = by_name[kernel->name.full].size() >= pair.bases.size();
    if (!is_function && was_everywhere && names.insert(kernel->name.full).second) {
      found.push_back({.task = pair.head, .kernel = *kernel, .is_gone = true});
    }
  }
}

Pattern definition_of(const KernelName& name) {
  return Pattern(
      concat(R"(__(?:global|device)__[^;{}]*?\b()", Pattern::literal(name.identifier()), R"()\s*\([^;{]*\{)"),
      Pattern::Encoding::bytes);
}

/// The base's files that define the kernel: the one that still does, and those that the change took it out
/// of.
Paths earlier_homes(const Comparison& comparison, const std::string& home, const Baseline& baseline) {
  const SourceTree& before = baseline.revision().tree();
  const SourceTree& after = comparison.task->revision.tree();
  Strings paths;
  std::ranges::copy_if(baseline.changed(), std::back_inserter(paths), is_code);
  add_missing(paths, {home});
  std::erase_if(paths, [&before](const std::string& path) { return before.find(path) == nullptr; });
  const Pattern definition = definition_of(comparison.kernel.name);
  const Strings texts = before.read(paths);
  Paths homes;
  for (size_t i = 0; i < paths.size(); ++i) {
    if (definition.occurs_in(texts[i]) &&
        (paths[i] == home || !definition.occurs_in(after.read(paths[i]).value_or("")))) {
      homes.insert(paths[i]);
    }
  }
  return homes;
}

Tasks other_sources(const Comparison& comparison, const std::string& home, Baseline& baseline,
                    Builder& builder) {
  const Paths homes = earlier_homes(comparison, home, baseline);
  Revision& base = baseline.revision();
  Tasks tasks;
  for (const Unit& unit : base.project().units) {
    if (homes.empty() || tasks.size() == most_other_sources) {
      break;
    }
    const Paths reached = base.graph().reach(unit).paths;
    if (std::ranges::any_of(homes, [&reached](const std::string& path) { return reached.contains(path); })) {
      tasks.push_back(&builder.task(base, unit, comparison.task->architecture));
    }
  }
  return tasks;
}

}  // namespace

Comparisons compare_kernels(const Pair& pair, bool has_baselines) {
  const bool has_base =
      has_baselines && (pair.bases.empty() || std::ranges::any_of(pair.bases, &Task::has_succeeded));
  Comparisons found;
  compare(pair, &Resources::kernels, has_base, found);
  compare(pair, &Resources::functions, has_base, found);
  return found;
}

void find_elsewhere(const std::vector<Comparison*>& new_kernels, Baselines& baselines, Builder& builder) {
  Definitions definitions;
  // All instances of a template share the search.
  std::map<std::pair<const Task*, std::string>, Tasks> sources;
  Tasks all;
  for (const Comparison* comparison : new_kernels) {
    const auto [entry, is_first] =
        sources.try_emplace({comparison->task, comparison->kernel.name.identifier()});
    for (auto baseline = baselines.begin(); is_first && baseline != baselines.end(); ++baseline) {
      const std::string home = definitions.of(*comparison->task, comparison->kernel.name).path;
      add_missing(entry->second, other_sources(*comparison, home, *baseline, builder));
    }
    add_missing(all, entry->second);
  }
  builder.build(all);
  for (Comparison* comparison : new_kernels) {
    const KernelName& name = comparison->kernel.name;
    Pool pool;
    for (const Task* task : sources[{comparison->task, name.identifier()}]) {
      const Resources& resources = task->build->resources;
      for (const Kernel& kernel : comparison->is_function ? resources.functions : resources.kernels) {
        pool.push_back(&kernel);
      }
    }
    // It may have entered or left a namespace on the way.
    const auto unqualified = [](const KernelName& one) {
      return one.identifier() + one.brief().substr(one.qualified().size());
    };
    if (const Kernel* old =
            best_of(pool, [&](const Kernel& one) { return unqualified(one.name) == unqualified(name); })) {
      comparison->before = old->figures;
    }
  }
}

Place Definitions::of(const Task& task, const KernelName& name) {
  const Strings paths = task.revision.tracked(task.build->inputs.value_or(Inputs{{task.unit.file}}));
  Strings unread;
  std::ranges::copy_if(paths, std::back_inserter(unread),
                       [this](const auto& path) { return !texts_.contains(path); });
  const Strings texts = task.revision.tree().read(unread);
  for (size_t i = 0; i < unread.size(); ++i) {
    texts_[unread[i]] = texts[i];
  }
  const Pattern definition = definition_of(name);
  for (const std::string& path : paths) {
    const std::string& text = texts_[path];
    if (const auto found = definition.find(text)) {
      return {path, 1 + static_cast<size_t>(std::count(text.data(), found->data(), '\n'))};
    }
  }
  return {task.unit.file};
}

}  // namespace gatehouse::kernels
