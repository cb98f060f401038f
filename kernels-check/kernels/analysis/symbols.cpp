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
    // An operator is used without its name, but not without that of its class.
    static const Pattern of_operator(R"((\w+)(?:<.*>)?::operator\b)");
    if (const auto owner = of_operator.find(name.full)) {
      return std::string(*owner);
    }
    const std::string qualified = KernelName{replace_all(name.full, "[abi:cxx11]", "")}.qualified();
    const Views words =
        runs_of(std::string_view(qualified).substr(0, qualified.rfind('(')), is_identifier_byte);
    return words.empty() ? "" : std::string(words.back());
  }
};

/// The names of the templates that a compile instantiates explicitly, perhaps in a macro.
Paths instantiated_templates(const CompileTask& task) {
  static const BytePattern instantiation(
      R"(\btemplate[\s\\]+(?:(?:struct|class)\s+(?:\w+::)*(\w+)|\w[^;{(]*?\b(\w+)\s*(?:<[^;{(]*>)?\s*\())");
  const ProjectRevision& revision = *task.revision;
  Paths names;
  for (const std::string_view text :
       revision.tree().read(revision.tracked(task.result->inputs.value_or(Inputs{{task.unit.file}})))) {
    std::ranges::for_each(instantiation.all_groups(text),
                          [&names](const Views& found) { names.insert(concat(found[0], found[1])); });
  }
  return names;
}

Finding unknown_symbols(std::string message) {
  return {.code = "kernels/symbols-unknown",
          .message = std::move(message),
          .hint = "build and link the project, for example in a gate",
          .level = Level::warn,
          .is_not_run = true};
}

class SymbolCheck {
 public:
  SymbolCheck(ProjectRevision& head, const BaseRevisions& bases, const std::vector<CompilePair>& pairs,
              Scheduler& scheduler)
      : head_(head), bases_(bases), pairs_(pairs), scheduler_(scheduler) {}

  void run(const CompileTasks& removed, FindingCollector& findings) {
    for (const CompilePair& pair : pairs_) {
      if (pair.head->has_succeeded() && !pair.head->unit.wrapper) {
        std::ranges::for_each(pair.bases, [this](const CompileTask* base) { add_lost(*base); });
      }
    }
    for (const CompileTask* base : removed) {
      add_lost(*base);
      if (!base->has_succeeded()) {
        findings.add(unknown_symbols(concat("it is not known whether anything uses what ",
                                            display_path(base->unit.file),
                                            " defined, because it was not compiled at the base")));
      }
    }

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
    if (!base.has_succeeded()) {
      return;
    }
    // The object file does not show that an instantiation is explicit if its own source uses it too.
    const Lazy<Paths> templates([&base] { return instantiated_templates(base); });
    const auto is_instantiated = [&templates](const std::string& symbol) {
      const std::string name = KernelName::demangle(symbol).abbreviated();
      return std::ranges::any_of(*templates, [&name](const std::string& one) {
        return KernelName{name.substr(0, name.find('<'))}.identifier() == one;
      });
    };
    for (const Side side : {&ObjectFile::host, &ObjectFile::device}) {
      const Symbols& symbols = base.result->object.*side;
      for (const std::string& symbol : symbols.defined) {
        const auto defines = [&](const CompilePair& pair) {
          return pair.head->has_succeeded() && (pair.head->result->object.*side).defined.contains(symbol);
        };
        if (symbol != "main" && std::ranges::none_of(pairs_, defines) &&
            (symbols.exported.contains(symbol) || is_instantiated(symbol))) {
          lost_.try_emplace({symbol, side == &ObjectFile::host}, LostSymbol{symbol, side, &base});
        }
      }
    }
  }

  bool is_changed(const std::string& path) const {
    return std::ranges::any_of(bases_, [&path](auto& base) { return base.changed().contains(path); });
  }

  /// The files that mention the symbol. A single mention in a header is its declaration, which uses nothing.
  Paths files_mentioning(const LostSymbol& lost) const {
    const std::string word = lost.word();
    const bool is_class = contains(lost.name.full, "::operator");
    const BytePattern mention(concat(R"(\b)", Pattern::literal(word), R"(\b)"));
    const Views texts = head_.tree().read(*code_files_);
    Paths paths;
    size_t in_headers = 0;
    for (size_t i = 0; i < texts.size() && !word.empty(); ++i) {
      const size_t count = contains(texts[i], word) ? mention.matches(without_comments(texts[i])).size() : 0;
      if (count > 0) {
        paths.insert((*code_files_)[i]);
        in_headers += is_header((*code_files_)[i]) ? count : 0;
      }
    }
    std::erase_if(paths,
                  [&](const std::string& path) { return in_headers == 1 && is_header(path) && !is_class; });
    return paths;
  }

  CompileTasks candidates_for(const LostSymbol& lost) {
    const Paths mentioning = files_mentioning(lost);
    auto tasks = transformed<CompileTasks>(pairs_, &CompilePair::head);
    const std::set<const Unit*> including = head_.units_including(mentioning);
    for (const Unit& unit : head_.project().units) {
      if (including.contains(&unit) && !unit.wrapper && !is_affected(unit.file)) {
        tasks.push_back(scheduler_.task(head_, unit, any_architecture(head_, unit)));
      }
    }
    // The bindings that call a launcher are usually plain C++, and the definition may have moved to any
    // source. These get the flags of the source that had it.
    const PathFilter filter = filter_of(head_.settings());
    std::vector<Unit> others;
    for (const std::string& path : *code_files_) {
      const bool is_binding =
          is_host_source(path) && lost.side == &ObjectFile::host && filter.selects(path_as_source(path));
      const bool may_define = !is_header(path) && mentioning.contains(path) && is_changed(path) &&
                              find_by(head_.project().units, path, &Unit::file) == nullptr;
      if (is_binding || may_define) {
        others.push_back({.file = path, .flags = lost.definer->unit.flags});
      }
    }
    const auto reaching = IncludeGraph(head_.tree(), others).units_reaching(others, [&](auto& path) {
      return mentioning.contains(path);
    });
    for (const Unit* unit : reaching) {
      tasks.push_back(scheduler_.task(head_, *unit, lost.definer->architecture));
    }
    return tasks;
  }

  bool is_affected(const std::string& path) const {
    return is_changed(path) ||
           std::ranges::any_of(pairs_, [&path](auto& pair) { return pair.head->unit.file == path; });
  }

  void report(const LostSymbol& lost, FindingCollector& findings) const {
    const CompileTasks& tasks = lost.candidates;
    const std::string& old_file = lost.definer->unit.file;
    const auto definers =
        filtered<CompileTasks>(tasks, [&lost](auto* task) { return has(*task, lost, &Symbols::defined); });
    // An older definition that lies further from the use may belong to another program.
    const auto user = std::ranges::find_if(tasks, [&](const CompileTask* task) {
      return has(*task, lost, &Symbols::undefined) &&
             std::ranges::none_of(definers, [&](const CompileTask* other) {
               return is_affected(other->unit.file) ||
                      shared_folder_size(task->unit.file, other->unit.file) >=
                          shared_folder_size(task->unit.file, old_file);
             });
    });
    const auto unknown = filtered<CompileTasks>(tasks, std::not_fn(&CompileTask::has_succeeded));
    if (user != tasks.end()) {
      // An edited source that was not compiled could be where the definition is now.
      const bool is_certain = definers.empty() && std::ranges::none_of(unknown, [this](auto* task) {
                                return is_affected(task->unit.file);
                              });
      findings.add(Finding{.code = "kernels/undefined-symbol",
                           .message = concat(lost.name.full, " is still used here, but ",
                                             display_path(old_file), " no longer defines it"),
                           .hint = "restore its definition or explicit instantiation, or remove this use",
                           .path = (*user)->unit.file,
                           .level = is_certain ? Level::error : Level::warn});
    } else if (definers.empty() && !unknown.empty()) {
      findings.add(unknown_symbols(
          concat("it is not known whether ", display_path(unknown.front()->unit.file), " uses what ",
                 display_path(old_file), " no longer defines, because it was not compiled")));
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
  const BaseRevisions& bases_;
  const std::vector<CompilePair>& pairs_;
  Scheduler& scheduler_;
  Lazy<Strings> code_files_{[this] { return own_code_files(); }};
  std::map<std::pair<std::string, bool>, LostSymbol> lost_;
};

}  // namespace

void check_lost_symbols(ProjectRevision& head, const BaseRevisions& bases,
                        const std::vector<CompilePair>& pairs, const CompileTasks& removed,
                        Scheduler& scheduler, FindingCollector& findings) {
  SymbolCheck(head, bases, pairs, scheduler).run(removed, findings);
}

}  // namespace gatehouse::kernels
