#include "ci/edited_inputs.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "checks/format/formatter.hpp"
#include "gates/files.hpp"
#include "git/ignored.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::ci {
namespace {

using Paths = std::set<std::string>;
using Words = std::set<std::string, std::less<>>;

bool runs_commands(const git::Entry& file) {
  return is_one_of(extension_of(file.path), "sh bash mk") ||
         lower(file_name_of(file.path)).ends_with("makefile") ||
         (file.mode == git::Mode::executable && extension_of(file.path).empty());
}

bool may_be_config(std::string_view path) {
  return is_one_of(extension_of(path), "toml cfg ini yaml yml json jsonc") || path.ends_with("rc");
}

/// The last part of each word, without what make lets a recipe start with. `python -m a.b` names b.py.
void add_words(std::string_view text, Words& words) {
  std::string_view last;
  for (const std::string_view word : command_words(text)) {
    const std::string_view name =
        file_name_of(word.substr(std::min(word.find_first_not_of("@-+"), word.size())));
    words.emplace(name);
    if (std::exchange(last, word) == "-m") {
      words.insert(concat(name.substr(name.rfind('.') + 1), ".py"));
    }
  }
}

/// An INI or TOML file, divided into the sections of some tools and the rest.
struct Sections {
  std::string of_tools;
  std::string rest;

  Sections(std::string_view text, const Strings& tools) {
    bool is_inside = false;
    for (const std::string_view line : lines_with_endings(text)) {
      if (line.starts_with('[')) {
        // A bare [tool] holds each tool's settings as an inline table.
        is_inside = trim(line) == "[tool]" || std::ranges::any_of(tools, [line](const std::string& tool) {
                      return contains(line, tool);
                    });
      }
      (is_inside || line.starts_with("tool.") ? of_tools : rest) += concat(trim_end(line), '\n');
    }
    of_tools = trim(of_tools);
  }
};

class InputFinder {
 public:
  InputFinder(const Change& change, const git::Oid& start)
      : change_(change),
        repository_(*change.repository),
        old_tree_([&change, start] { return git::Tree(*change.repository, start); }) {
    for (const git::FilePair& pair : file_pairs(repository_, start, change.head)) {
      // A config file that moves with its whole folder still applies to the same code.
      const std::string_view folder = folder_of(pair.before.path);
      if (pair.is_renamed() && file_name_of(pair.before.path) == file_name_of(pair.path()) &&
          !folder.empty() && !change.tree->has(std::string(folder.substr(0, folder.size() - 1)))) {
        if (pair.before.oid != pair.after.oid) {
          before_[pair.path()] = {pair.path(), pair.before.mode, pair.before.oid};
        }
        continue;
      }
      before_.try_emplace(pair.path(), git::Entry{pair.path(), git::Mode::absent, {}});
      before_[pair.before.path] = pair.before;
    }
  }

  EditedInputs with_configs(const std::string& check, const Paths& paths) const {
    EditedInputs inputs{check};
    for (const std::string& path : paths) {
      if (const auto old = before_.find(path); old != before_.end()) {
        inputs.configs.insert(*old);
      }
    }
    return inputs;
  }

  /// The edited files that `globs` match.
  Paths named(const Strings& globs) const {
    const Globs names(globs);
    Paths paths;
    for (const auto& [path, old] : before_) {
      if (names.matches(path)) {
        paths.insert(path);
      }
    }
    return paths;
  }

  Paths of_formatters(const CheckPolicy& rule) const {
    Paths paths;
    for (const Lazy<git::Tree>* tree : {&old_tree_, &change_.tree}) {
      format::FormatterSelector selector(rule.parse<FormatSettings>(), repository_, *tree);
      for (const format::Formatter& formatter : selector.formatters()) {
        for (const auto& config : formatter.config) {
          paths.merge(named(config.contains.empty() ? Strings{config.file} : Strings{}));
        }
      }
      std::set<const format::FormatterConfig*> seen;
      for (const git::ChangedFile& file : *change_.files) {
        const auto [formatter, setup] = selector.select(file);
        if (formatter != nullptr && rule.filter.selects(file.path) && seen.insert(setup).second) {
          add_setup(*formatter, *setup, **tree, paths);
        }
      }
    }
    return paths;
  }

  EditedInputs of_gate(const Gate& gate) const {
    Words words{gate.name};
    std::string commands = gate.settings.run;
    const Paths scripts = scripts_of(gate, words, commands);

    Strings linters;
    Strings config_names{'.' + gate.name};
    for (const Node& linter : data_["linter-configs"].children) {
      add_missing(config_names, linter.texts());
      // A linter gate's command may reach its linter in any way.
      if (gate.is_linter() || words.contains(linter.key)) {
        linters.push_back(linter.key);
      }
    }
    // Few changes edit a file that only a linter reads, so any gate may be run again for one.
    Paths configs = named(config_names);
    if (!linters.empty()) {
      configs.merge(configs_named_in(commands, config_names));
      configs.merge(ignore_files_over_changes());
    }
    EditedInputs inputs = with_configs(gate.id(), configs);
    add_shared_configs(linters, inputs);
    inputs.scripts = scripts;
    inputs.is_sure = !linters.empty();
    return inputs;
  }

 private:
  void add_setup(const format::Formatter& formatter, const format::FormatterConfig& setup,
                 const git::Tree& tree, Paths& paths) const {
    for (const git::FoundFile& config : setup.files) {
      const std::string target = tree.resolve(repository_, config.path);
      const git::Entry* submodule = tree.submodule_around(target);
      paths.insert({config.path, submodule != nullptr ? submodule->path : target});
    }
    paths.merge(named(formatter.option_from ? Strings{formatter.option_from->file} : Strings{}));
  }

  std::string text_of(const git::Entry* file) const {
    return file != nullptr && file->is_file() ? repository_.read({file->oid}).front() : "";
  }

  /// Those after an option such as --config, and those that a linter's config extends.
  Paths configs_named_in(const std::string& commands, Strings config_names) const {
    Paths paths;
    const Strings shared = data_["shared-configs"].texts();
    const auto is_candidate = [&shared](const auto& edit) {
      return may_be_config(edit.first) && !includes(shared, file_name_of(edit.first));
    };
    if (std::ranges::none_of(before_, is_candidate)) {
      return paths;
    }
    add_missing(config_names, shared);
    const Globs configs(config_names);
    std::string text = commands;
    for (const git::Entry& file : change_.tree->entries()) {
      text += configs.matches(file.path) ? '\n' + text_of(&file) : "";
    }
    static const Pattern reference(
        R"((?:\s-c|--config[\w-]*|--rcfile|--settings[\w-]*|\bextends?"?)[\s=:"']+([\w./-]+))",
        Pattern::Encoding::bytes);
    for (const Views& found : reference.all_groups(text)) {
      for (const auto& edit : before_) {
        if (is_candidate(edit) && file_name_of(edit.first) == file_name_of(found.front())) {
          paths.insert(edit.first);
        }
      }
    }
    return paths;
  }

  /// ruff and black pass over what git ignores, even if it is tracked.
  Paths ignore_files_over_changes() const {
    const Paths paths = named({".gitignore"});
    const auto ignored =
        paths.empty() ? std::nullopt : std::optional(git::Ignored(repository_, *change_.tree));
    const auto is_ignored = [&ignored](const git::ChangedFile& file) {
      return file.is_file() && ignored->holds(file.path);
    };
    return ignored && std::ranges::any_of(*change_.files, is_ignored) ? paths : Paths();
  }

  /// Only the linters' sections are taken back, as the gate may need the others, such as new dependencies.
  void add_shared_configs(const Strings& linters, EditedInputs& inputs) const {
    for (const std::string& path : linters.empty() ? Paths() : named(data_["shared-configs"].texts())) {
      const Sections old(text_of(&before_.at(path)), linters);
      const Sections now(text_of(change_.tree->find(path)), linters);
      if (old.of_tools != now.of_tools) {
        inputs.configs[path] = {path, git::Mode::file,
                                store_blob(repository_, concat(now.rest, old.of_tools, '\n'))};
      }
    }
  }

  /// The edited ones among the files that the command names, and the scripts that those name in turn. `words`
  /// and `commands` get what is in all of them.
  Paths scripts_of(const Gate& gate, Words& words, std::string& commands) const {
    const GateFiles files(gate);
    add_words(gate.settings.run, words);
    Paths reached;
    for (size_t known = std::string::npos; std::exchange(known, words.size()) != words.size();) {
      Strings implied;
      for (const Node& program : data_["implied-scripts"].children) {
        add_missing(implied, words.contains(program.key) ? program.texts() : Strings{});
      }
      const Globs implied_files(implied);
      for (const git::Entry& file : change_.tree->entries()) {
        const bool is_script = runs_commands(file) || file.path.ends_with(".py");
        const bool is_named = files.names(file.path);
        if ((is_named || implied_files.matches(file.path) ||
             (is_script && words.contains(file_name_of(file.path)))) &&
            reached.insert(file.path).second && (runs_commands(file) || (is_script && is_named))) {
          const std::string text = text_of(&file);
          add_words(text, words);
          commands += '\n' + text;
        }
      }
    }
    Paths edited;
    for (const auto& [path, old] : before_) {
      if (reached.contains(path) || files.names(path)) {
        edited.insert(path);
      }
    }
    return edited;
  }

  const Change& change_;
  const git::Repository& repository_;
  Lazy<git::Tree> old_tree_;
  Node data_ = builtin_data("gates");
  /// Each edited path, and what it would hold without the edit.
  std::map<std::string, git::Entry> before_;
};

}  // namespace

std::vector<EditedInputs> edited_inputs(const Change& change, const git::Oid& start, const Policy& policy) {
  const InputFinder finder(change, start);
  std::vector<EditedInputs> all;
  if (const CheckPolicy* rule = policy.rule("format")) {
    try {
      all.push_back(finder.with_configs(rule->name, finder.of_formatters(*rule)));
    } catch (const Blocked&) {
      // A config file lies in a submodule that is not fetched, and the rule has said so.
    }
  }
  for (const char* id : {"size", "conflict-markers", "trailing-whitespace", "final-newline"}) {
    if (policy.rule(id) != nullptr) {
      all.push_back(finder.with_configs(id, finder.named({".gitattributes"})));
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
