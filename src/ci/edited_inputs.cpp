#include "ci/edited_inputs.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "checks/format/formatter.hpp"
#include "checks/lint/linter.hpp"
#include "gates/gate_data.hpp"
#include "gates/inputs.hpp"
#include "git/ignored.hpp"
#include "settings/byte_order_mark.hpp"
#include "settings/conflict_markers.hpp"
#include "settings/final_newline.hpp"
#include "settings/format.hpp"
#include "settings/line_endings.hpp"
#include "settings/pre_commit.hpp"
#include "settings/size.hpp"
#include "settings/tabs.hpp"
#include "settings/trailing_whitespace.hpp"

namespace gatehouse::ci {
namespace {

using Paths = std::set<std::string>;
using Words = std::set<std::string, std::less<>>;

bool is_shell_or_make_script(const git::Entry& file) {
  return is_one_of(extension_of(file.path), "sh bash mk") ||
         lower(file_name_of(file.path)).ends_with("makefile") ||
         (file.mode == git::Mode::executable && extension_of(file.path).empty());
}

bool may_be_config(std::string_view path) {
  return is_one_of(extension_of(path), "toml cfg ini yaml yml json jsonc") || path.ends_with("rc");
}

/// Whether a script's command names this file as something to check or to write, and not as the script or its
/// config. A command that gets no file names is often a generator, whose output has to change along with it.
bool is_subject(const git::Entry& file, const lint::Linter& linter, const git::Tree& old_tree) {
  const std::string command = concat(' ', join(linter.command, " "), ' ', join(linter.args, " "), ' ');
  const std::string name = concat(R"((?:\./)?)", Pattern::literal(file.path), "[ ;'\"]");
  const bool is_script = is_shell_or_make_script(file) || file.path.ends_with(".py");
  const bool is_config = may_be_config(file.path) &&
                         Pattern(R"( (?:-c|--(?:config|rc|settings)[\w-]*)[ =])" + name).occurs_in(command);
  return linter.is_script() && Pattern("[ ='\"]" + name).occurs_in(command) && !is_config &&
         !(is_script && linter.takes_files() && old_tree.find(file.path) != nullptr);
}

/// Adds the file name in each word, without the prefixes of a make recipe. `python -m a.b` also names b.py.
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

/// An INI or TOML file, split into the sections that belong to `tools` and the rest.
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
  InputFinder(const Change& change, const git::Oid& merge_base)
      : change_(change),
        repository_(*change.repository),
        old_tree_([&change, merge_base] { return git::Tree(*change.repository, merge_base); }) {
    for (const git::FilePair& pair : file_pairs(repository_, merge_base, change.head)) {
      // A config file that moves with its whole folder still applies to the same code.
      const std::string_view folder = folder_of(pair.before.path);
      if (pair.is_renamed() && file_name_of(pair.before.path) == file_name_of(pair.path()) &&
          !folder.empty() && !change.tree->has(std::string(folder.substr(0, folder.size() - 1)))) {
        if (pair.before.oid != pair.after.oid) {
          unedited_[pair.path()] = {pair.path(), pair.before.mode, pair.before.oid};
        }
        continue;
      }
      unedited_.try_emplace(pair.path(), git::Entry{pair.path(), git::Mode::absent, {}});
      unedited_[pair.before.path] = pair.before;
    }
  }

  EditedInputs for_configs(const std::string& check, const Paths& paths) const {
    EditedInputs inputs{check};
    for (const std::string& path : paths) {
      if (const auto old = unedited_.find(path); old != unedited_.end()) {
        inputs.configs.push_back(old->second);
        inputs.paths_to_review.insert(path);
      }
    }
    return inputs;
  }

  /// The edited files that `globs` match.
  Paths edited_matching(const Strings& globs) const {
    const Globs names(globs);
    Paths paths;
    for (const auto& [path, old] : unedited_) {
      if (names.matches(path)) {
        paths.insert(path);
      }
    }
    return paths;
  }

  Paths formatter_configs(const CheckPolicy& rule) const {
    Paths paths;
    for (const Lazy<git::Tree>* tree : {&old_tree_, &change_.tree}) {
      format::FormatterSelector selector(rule.parse<FormatSettings>(), repository_, *tree);
      for (const format::Formatter& formatter : selector.formatters()) {
        for (const auto& config : formatter.config) {
          paths.merge(edited_matching(config.contains.empty() ? Strings{config.file} : Strings{}));
        }
      }
      std::set<const format::FormatterConfig*> seen;
      for (const git::ChangedFile& file : *change_.files) {
        for (const auto& [formatter, setup] : selector.select_all(file)) {
          if (rule.filter.selects(file.path, file.interpreter) && seen.insert(setup).second) {
            add_config_files(*setup, **tree, paths);
            paths.merge(
                edited_matching(formatter->option_from ? Strings{formatter->option_from->file} : Strings{}));
          }
        }
      }
    }
    return paths;
  }

  /// A script's own files count as its config, because an edit to them can switch it off just as well.
  Paths linter_configs(const CheckPolicy& rule) const {
    Paths paths;
    const std::vector<lint::Linter> linters = lint::linters_of(rule.parse<LintSettings>());
    for (const Lazy<git::Tree>* tree : {&old_tree_, &change_.tree}) {
      lint::LinterSelector selector(repository_, *tree);
      for (const lint::Linter& linter : linters) {
        std::set<const FoundConfig*> seen;
        for (const git::ChangedFile& file : *change_.files) {
          const FoundConfig* config =
              rule.filter.selects(file.path, file.interpreter) ? selector.select(linter, file) : nullptr;
          if (config != nullptr && seen.insert(config).second) {
            FoundConfig settings = *config;
            std::erase_if(settings.files,
                          [&](const git::Entry& one) { return is_subject(one, linter, *old_tree_); });
            add_config_files(settings, **tree, paths);
          }
        }
      }
    }
    return paths;
  }

  EditedInputs for_gate(const Gate& gate) const {
    Words words{gate.name};
    std::string commands = gate.settings.run;
    Paths scripts = scripts_of(gate, words, commands);

    Strings linters;
    Strings config_names{'.' + gate.name};
    for (const auto& [linter, files] : gate_data().linter_configs) {
      add_missing(config_names, files);
      // A gate with `findings` runs some linter, even if its command does not show which.
      if (gate.is_linter() || words.contains(linter)) {
        linters.push_back(linter);
      }
    }
    // Few changes edit a linter's own config file, so it is cheap to run every gate again when one does.
    Paths configs = edited_matching(config_names);
    if (!linters.empty()) {
      configs.merge(configs_named_in(commands, config_names));
      configs.merge(gitignores_hiding_changes());
    }
    EditedInputs inputs = for_configs(gate.id(), configs);
    add_shared_configs(linters, inputs);
    if (linters.empty()) {
      inputs.paths_to_review.clear();
    }
    inputs.paths_to_review.merge(scripts);
    return inputs;
  }

 private:
  void add_config_files(const FoundConfig& setup, const git::Tree& tree, Paths& paths) const {
    for (const git::FoundFile& config : setup.files) {
      const std::string target = tree.resolve(repository_, config.path);
      const git::Entry* submodule = tree.enclosing_submodule(target);
      paths.insert({config.path, submodule != nullptr ? submodule->path : target});
    }
  }

  std::string text_of(const git::Entry* file) const {
    return file != nullptr && file->is_file() ? repository_.read({file->oid}).front() : "";
  }

  /// The edited files that follow an option such as --config, or that a linter's config extends.
  Paths configs_named_in(const std::string& commands, Strings config_names) const {
    Paths paths;
    const Strings& shared = gate_data().shared_configs;
    const auto is_candidate = [&shared](const auto& edit) {
      return may_be_config(edit.first) && !includes(shared, file_name_of(edit.first));
    };
    if (std::ranges::none_of(unedited_, is_candidate)) {
      return paths;
    }
    add_missing(config_names, shared);
    const Globs configs(config_names);
    std::string text = commands;
    for (const git::Entry& file : change_.tree->entries()) {
      text += configs.matches(file.path) ? '\n' + text_of(&file) : "";
    }
    static const BytePattern reference(
        R"((?:\s-c|--config[\w-]*|--rcfile|--settings[\w-]*|\bextends?"?)[\s=:"']+([\w./-]+))");
    for (const Views& found : reference.all_groups(text)) {
      for (const auto& edit : unedited_) {
        if (is_candidate(edit) && file_name_of(edit.first) == file_name_of(found.front())) {
          paths.insert(edit.first);
        }
      }
    }
    return paths;
  }

  /// ruff and black skip a file that git ignores, even if it is tracked.
  Paths gitignores_hiding_changes() const {
    const Paths paths = edited_matching({".gitignore"});
    const auto ignored =
        paths.empty() ? std::nullopt : std::optional(git::Ignored(repository_, *change_.tree));
    const auto is_ignored = [&ignored](const git::ChangedFile& file) {
      return file.is_file() && ignored->matches(file.path);
    };
    return ignored && std::ranges::any_of(*change_.files, is_ignored) ? paths : Paths();
  }

  /// Reverts only the linters' sections, because the gate may need the others, such as a new dependency.
  void add_shared_configs(const Strings& linters, EditedInputs& inputs) const {
    for (const std::string& path : linters.empty() ? Paths() : edited_matching(gate_data().shared_configs)) {
      const Sections old(text_of(&unedited_.at(path)), linters);
      const Sections now(text_of(change_.tree->find(path)), linters);
      if (old.of_tools != now.of_tools) {
        std::erase_if(inputs.configs, [&path](const git::Entry& config) { return config.path == path; });
        inputs.configs.push_back(
            {path, git::Mode::file, store_blob(repository_, concat(now.rest, old.of_tools, '\n'))});
        inputs.paths_to_review.insert(path);
      }
    }
  }

  /// The edited files among those that the command names and the scripts that those name in turn. The text of
  /// every script that is reached is added to `commands`, and its words to `words`.
  Paths scripts_of(const Gate& gate, Words& words, std::string& commands) const {
    const GateFiles files(gate);
    add_words(gate.settings.run, words);
    Paths reached;
    for (size_t known = std::string::npos; std::exchange(known, words.size()) != words.size();) {
      Strings implied;
      for (const auto& [program, scripts] : gate_data().implied_scripts) {
        add_missing(implied, words.contains(program) ? scripts : Strings{});
      }
      const Globs implied_files(implied);
      for (const git::Entry& file : change_.tree->entries()) {
        const bool is_script = is_shell_or_make_script(file) || file.path.ends_with(".py");
        const bool is_in_command = files.names(file.path);
        if ((is_in_command || implied_files.matches(file.path) ||
             (is_script && words.contains(file_name_of(file.path)))) &&
            reached.insert(file.path).second &&
            (is_shell_or_make_script(file) || (is_script && is_in_command))) {
          const std::string text = text_of(&file);
          add_words(text, words);
          commands += '\n' + text;
        }
      }
    }
    Paths edited;
    for (const auto& [path, old] : unedited_) {
      if (reached.contains(path) || files.names(path)) {
        edited.insert(path);
      }
    }
    return edited;
  }

  const Change& change_;
  const git::Repository& repository_;
  Lazy<git::Tree> old_tree_;
  /// Each edited path, with the entry that it would have without the edit.
  std::map<std::string, git::Entry> unedited_;
};

}  // namespace

std::vector<EditedInputs> find_edited_inputs(const Change& change, const git::Oid& merge_base,
                                             const Policy& policy) {
  const InputFinder finder(change, merge_base);
  std::vector<EditedInputs> all;
  for (const auto& [id, configs_of] : {std::pair(FormatSettings::id, &InputFinder::formatter_configs),
                                       std::pair(LintSettings::id, &InputFinder::linter_configs)}) {
    try {
      if (const CheckPolicy* rule = policy.rule(id)) {
        all.push_back(finder.for_configs(rule->name, (finder.*configs_of)(*rule)));
      }
    } catch (const Blocked&) {
      // A config file is in a submodule that is not fetched. The rule has already reported that.
    }
  }
  if (policy.is_on<PreCommitSettings>()) {
    // prek's hooks may be any linter.
    Strings names{'/' + policy.settings_for<PreCommitSettings>().config};
    for (const auto& [linter, files] : gate_data().linter_configs) {
      add_missing(names, files);
    }
    for (const LintSettings::Define& linter : policy.settings_for<LintSettings>().define) {
      add_missing(names, transformed<Strings>(linter.config, &LintSettings::Define::Config::file));
    }
    all.push_back(finder.for_configs(std::string(PreCommitSettings::id), finder.edited_matching(names)));
  }
  for (const std::string_view id :
       {SizeSettings::id, ConflictMarkersSettings::id, TrailingWhitespaceSettings::id,
        FinalNewlineSettings::id, LineEndingsSettings::id, ByteOrderMarkSettings::id, TabsSettings::id}) {
    if (policy.rule(id) != nullptr) {
      all.push_back(finder.for_configs(std::string(id), finder.edited_matching({".gitattributes"})));
    }
  }
  for (const Gate& gate : policy.gates) {
    if (gate.level != Level::off) {
      all.push_back(finder.for_gate(gate));
    }
  }
  return all;
}

}  // namespace gatehouse::ci
