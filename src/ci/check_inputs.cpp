#include "ci/check_inputs.hpp"

#include "base/shell.hpp"
#include "checks/format/formatter.hpp"
#include "engine/gate_files.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::ci {
namespace {

using Paths = std::set<std::string>;

bool runs_commands(const git::Entry& file) {
  return is_among(extension_of(file.path), "sh bash mk") ||
         lower(file_name_of(file.path)).ends_with("makefile") ||
         (file.mode == git::Mode::executable && extension_of(file.path).empty());
}

/// The lines of an INI or TOML file that lie under a heading with `tool` in it, or that name it.
std::string settings_for(std::string_view tool, std::string_view text) {
  std::string lines;
  bool is_inside = false;
  for (const std::string_view line : lines_with_endings(text)) {
    is_inside = line.starts_with('[') ? contains(line, tool) : is_inside;
    lines += is_inside || contains(line.substr(0, line.find('=')), concat(tool, '.')) ? line : "";
  }
  return lines;
}

class InputFinder {
 public:
  InputFinder(const Change& change, const git::Oid& start)
      : change_(change),
        repository_(*change.repository),
        old_tree_([&change, start] { return git::Tree(*change.repository, start); }) {
    for (const git::FilePair& pair : file_pairs(repository_, start, change.head)) {
      touched_.insert({pair.before.path, pair.after.path});
    }
  }

  Paths named(const Strings& globs) const {
    const Globs names(globs);
    Paths paths;
    std::ranges::copy_if(touched_, std::inserter(paths, paths.end()),
                         [&names](const std::string& path) { return names.matches(path); });
    return paths;
  }

  Paths of_formatters(const CheckPolicy& rule) const {
    const std::vector<format::Formatter> formatters = format::formatters_of(rule.settings);
    Paths paths;
    for (const format::Formatter& formatter : formatters) {
      Strings names = formatter.definition["reads"].texts();
      for (const Node& config : formatter.definition["config"].children) {
        add_missing(names, config["contains"] ? Strings{} : Strings{config["file"].text});
      }
      // Nearly every project has a .gitignore, which only some formatters read.
      std::erase(names, ".gitignore");
      paths.merge(named(names));
    }
    for (const Lazy<git::Tree>* tree : {&old_tree_, &change_.tree}) {
      format::SetupFinder finder(repository_, *tree);
      std::set<const format::Setup*> seen;
      for (const git::ChangedFile& file : *change_.files) {
        const auto [formatter, setup] = finder.assign(file, formatters);
        if (formatter != nullptr && rule.filter.selects(file.path) && seen.insert(setup).second) {
          add_setup(*formatter, *setup, **tree, paths);
        }
      }
    }
    return paths;
  }

  EditedInputs of_gate(const Gate& gate) const {
    EditedInputs inputs{gate.id()};
    std::set<std::string> words{gate.name};
    for (const std::string& script : scripts_of(gate, words)) {
      if (touched_.contains(script)) {
        inputs.scripts.insert(script);
      }
    }
    inputs.configs = named({'.' + gate.name});
    for (const Node& linter : data_["linter-configs"].children) {
      // A linter gate's command may reach its linter in any way.
      if (gate.is_linter() || words.contains(linter.key)) {
        inputs.configs.merge(named(linter.texts()));
        inputs.configs.merge(shared_configs_of(linter.key));
      }
    }
    return inputs;
  }

 private:
  void add_setup(const format::Formatter& formatter, const format::Setup& setup, const git::Tree& tree,
                 Paths& paths) const {
    for (const git::FoundFile& config : setup.files) {
      const std::string target = tree.resolve(repository_, config.path);
      const git::Entry* submodule = tree.submodule_around(target);
      for (const std::string& path : {config.path, submodule != nullptr ? submodule->path : target}) {
        if (touched_.contains(path)) {
          paths.insert(path);
        }
      }
    }
    paths.merge(named(formatter.definition["option-from"]["file"].texts()));
  }

  std::string text_in(const git::Tree& tree, const std::string& path) const {
    const git::Entry* file = tree.find(path);
    return file != nullptr && file->is_file() ? repository_.read({file->oid}).front() : "";
  }

  Paths shared_configs_of(const std::string& tool) const {
    Paths paths = named(data_["shared-configs"].texts());
    std::erase_if(paths, [&](const std::string& path) {
      return settings_for(tool, text_in(*old_tree_, path)) ==
             settings_for(tool, text_in(*change_.tree, path));
    });
    return paths;
  }

  /// The files that the command names, and the scripts that those name in turn. `words` gets the names of all
  /// the programs that they may start.
  Strings scripts_of(const Gate& gate, std::set<std::string>& words) const {
    const GateFiles files(gate);
    Strings scripts;
    std::ranges::copy_if(touched_, std::back_inserter(scripts),
                         [&files](const std::string& path) { return files.names(path); });
    for (const git::Entry& file : change_.tree->entries()) {
      if (files.names(file.path)) {
        add_missing(scripts, {file.path});
      }
    }
    std::ranges::for_each(command_words(gate.command),
                          [&words](auto word) { words.emplace(file_name_of(word)); });
    for (size_t i = 0; i < scripts.size(); ++i) {
      const git::Entry* script = change_.tree->find(scripts[i]);
      const std::string text =
          script != nullptr && runs_commands(*script) ? text_in(*change_.tree, script->path) : "";
      for (const std::string_view word : command_words(text)) {
        words.emplace(file_name_of(word));
        for (const std::string& path :
             {path_beside("", word), path_beside(script->path, file_name_of(word))}) {
          const git::Entry* inner = change_.tree->find(path);
          if (inner != nullptr && (runs_commands(*inner) || path.ends_with(".py"))) {
            add_missing(scripts, {path});
          }
        }
      }
    }
    return scripts;
  }

  const Change& change_;
  const git::Repository& repository_;
  Lazy<git::Tree> old_tree_;
  Node data_ = builtin_data("gates");
  Paths touched_;
};

}  // namespace

std::vector<EditedInputs> edited_inputs(const Change& change, const git::Oid& start, const Policy& policy) {
  const InputFinder finder(change, start);
  std::vector<EditedInputs> all;
  if (const CheckPolicy* rule = policy.rule("format")) {
    try {
      all.push_back({rule->name, finder.of_formatters(*rule)});
    } catch (const Blocked&) {
      // A config file lies in a submodule that is not fetched, and the rule has said so.
    }
  }
  for (const char* id : {"size", "conflict-markers", "trailing-whitespace", "final-newline"}) {
    if (policy.rule(id) != nullptr) {
      all.push_back({id, finder.named({".gitattributes"})});
    }
  }
  for (const Gate& gate : policy.gates) {
    if (gate.level != Level::off) {
      all.push_back(finder.of_gate(gate));
    }
  }
  std::erase_if(all,
                [](const EditedInputs& inputs) { return inputs.configs.empty() && inputs.scripts.empty(); });
  return all;
}

}  // namespace gatehouse::ci
