// Finds the link errors that a change causes, without building the whole project.

#include "kernels/analysis/symbols.hpp"

#include "base/paths.hpp"

namespace gatehouse::kernels {
namespace {

using Side = Symbols ObjectFile::*;

struct LostSymbol {
  std::string symbol;
  Side side;
  /// The base's compile that defined it.
  const CompileTask* definer;
  KernelName name = KernelName::demangle(symbol);
  /// The head's compiles that could use or define it.
  CompileTasks candidates{};

  /// The word that a source must have in order to name it, or an empty string.
  std::string word() const {
    const std::string qualified = KernelName{replace_all(name.full, "[abi:cxx11]", "")}.qualified();
    const Views words =
        runs_of(std::string_view(qualified).substr(0, qualified.rfind('(')), is_identifier_byte);
    return words.empty() ? "" : std::string(words.back());
  }
};

class SymbolCheck {
 public:
  SymbolCheck(ProjectRevision& head, BaseRevisions& bases, const std::vector<CompilePair>& pairs,
              Scheduler& scheduler)
      : head_(head), bases_(bases), pairs_(pairs), scheduler_(scheduler) {}

  void run(FindingCollector& findings) {
    for (const CompilePair& pair : pairs_) {
      if (pair.head->has_succeeded() && !pair.head->unit.wrapper) {
        std::ranges::for_each(pair.bases, [this](const CompileTask* base) { add_lost(*base); });
      }
    }
    const CompileTasks removed = removed_sources();
    scheduler_.compile(removed);
    std::ranges::for_each(removed, [this](const CompileTask* base) { add_lost(*base); });

    CompileTasks tasks;
    std::map<std::pair<std::string, const CompileTask*>, CompileTasks> searches;
    for (auto& [key, lost] : lost_) {
      const auto [search, is_new] = searches.try_emplace({lost.word(), lost.definer});
      if (is_new) {
        append(tasks, search->second = candidates_for(lost));
      }
      lost.candidates = search->second;
    }
    scheduler_.compile(tasks);
    for (const auto& [key, lost] : lost_) {
      report(lost, findings);
    }
  }

 private:
  static bool has(const CompileTask& task, const LostSymbol& lost, std::set<std::string> Symbols::*set) {
    return task.has_succeeded() && (task.result->object.*lost.side.*set).contains(lost.symbol);
  }

  void add_lost(const CompileTask& base) {
    for (const Side side : {&ObjectFile::host, &ObjectFile::device}) {
      for (const std::string& symbol :
           base.has_succeeded() ? (base.result->object.*side).exported : Paths{}) {
        const auto defines = [&](const CompilePair& pair) {
          return pair.head->has_succeeded() && (pair.head->result->object.*side).defined.contains(symbol);
        };
        if (symbol != "main" && std::ranges::none_of(pairs_, defines)) {
          lost_.try_emplace({symbol, side == &ObjectFile::host}, LostSymbol{symbol, side, &base});
        }
      }
    }
  }

  /// One compile of each source that the change takes out of the build, other than through the policy.
  CompileTasks removed_sources() {
    const PathFilter filter = filter_of(head_.settings());
    const Project& project = head_.project();
    CompileTasks tasks;
    if (head_.session().context.shard.index > 0 || project.units.empty() ||
        (!project.errors.empty() && project.error_scope != Project::ErrorScope::none)) {
      return tasks;
    }
    for (BaseRevision& base : bases_) {
      Paths kept;
      std::ranges::for_each(project.units, [&](const Unit& unit) { kept.insert(base.old_path(unit.file)); });
      for (const Unit& unit : base.project().units) {
        // After a merge, a source that one side lacks was not removed by the merge itself.
        const auto had_it = [&unit](const BaseRevision& one) { return one.tree().has(unit.file); };
        if (!unit.wrapper && filter.selects(unit.file) && std::ranges::all_of(bases_, had_it) &&
            kept.insert(unit.file).second) {
          tasks.push_back(scheduler_.task(base, unit, any_architecture(head_, unit)));
        }
      }
    }
    return tasks;
  }

  CompileTasks candidates_for(const LostSymbol& lost) {
    const std::string word = lost.word();
    const BytePattern mention(concat(R"(\b)", Pattern::literal(word), R"(\b)"));
    const Views texts = head_.tree().read(*code_files_);
    Paths mentioning;
    for (size_t i = 0; i < texts.size() && !word.empty(); ++i) {
      if (mention.occurs_in(texts[i])) {
        mentioning.insert((*code_files_)[i]);
      }
    }
    auto tasks = transformed<CompileTasks>(pairs_, &CompilePair::head);
    const std::set<const Unit*> including = head_.units_including(mentioning);
    for (const Unit& unit : head_.project().units) {
      const auto is_compiled = [&unit](const CompilePair& pair) { return pair.head->unit.file == unit.file; };
      if (including.contains(&unit) && !unit.wrapper && std::ranges::none_of(pairs_, is_compiled)) {
        tasks.push_back(scheduler_.task(head_, unit, any_architecture(head_, unit)));
      }
    }
    // The bindings that call a launcher are usually plain C++. They get the flags of the source that had it.
    const PathFilter filter = filter_of(head_.settings());
    for (const std::string& path : lost.side == &ObjectFile::host ? mentioning : Paths{}) {
      if (is_host_source(path) && filter.selects(path_as_source(path))) {
        tasks.push_back(scheduler_.task(head_, {.file = path, .flags = lost.definer->unit.flags},
                                        lost.definer->architecture));
      }
    }
    return tasks;
  }

  static void report(const LostSymbol& lost, FindingCollector& findings) {
    const CompileTasks& tasks = lost.candidates;
    const auto user =
        std::ranges::find_if(tasks, [&lost](auto* task) { return has(*task, lost, &Symbols::undefined); });
    if (std::ranges::any_of(tasks, [&lost](auto* task) { return has(*task, lost, &Symbols::defined); })) {
      return;
    }
    const std::string definer = display_path(lost.definer->unit.file);
    const auto unknown = std::ranges::find_if_not(tasks, &CompileTask::has_succeeded);
    if (user != tasks.end()) {
      // A source that was not compiled could be where the definition is now.
      findings.add(Finding{
          .code = "kernels/undefined-symbol",
          .message = concat(lost.name.full, " is still used here, but ", definer, " no longer defines it"),
          .hint = "restore its definition or explicit instantiation, or remove this use",
          .path = (*user)->unit.file,
          .level = unknown == tasks.end() ? Level::error : Level::warn});
    } else if (unknown != tasks.end()) {
      findings.add(not_run(
          "kernels", concat("it is not known whether ", display_path((*unknown)->unit.file), " uses what ",
                            definer, " no longer defines, because it was not compiled")));
    }
  }

  Strings own_code_files() const {
    Strings paths;
    for (const auto& [path, file] : head_.tree().files()) {
      if (file.submodule.empty() && is_code(path)) {
        paths.push_back(path);
      }
    }
    return paths;
  }

  ProjectRevision& head_;
  BaseRevisions& bases_;
  const std::vector<CompilePair>& pairs_;
  Scheduler& scheduler_;
  Lazy<Strings> code_files_{[this] { return own_code_files(); }};
  std::map<std::pair<std::string, bool>, LostSymbol> lost_;
};

}  // namespace

void check_lost_symbols(ProjectRevision& head, BaseRevisions& bases, const std::vector<CompilePair>& pairs,
                        Scheduler& scheduler, FindingCollector& findings) {
  SymbolCheck(head, bases, pairs, scheduler).run(findings);
}

}  // namespace gatehouse::kernels
