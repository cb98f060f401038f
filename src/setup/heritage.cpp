#include "setup/heritage.hpp"

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "policy/builtin.hpp"
#include "policy/policy.hpp"
#include "policy/yaml.hpp"
#include "setup/path_cover.hpp"

namespace gatehouse::setup {
namespace {

// Within this file, a UsageError says why a hook cannot be carried over.

/// RE2 lacks Python's (?x), under which space and comments count for nothing.
std::string without_verbose_mode(std::string_view expression) {
  if (!trim(expression).starts_with("(?x)")) {
    return std::string(expression);
  }
  return Pattern(R"((\\.|\[(?:\\.|[^\]])*\])|\s|#.*)")
      .replace_all(std::string(trim(expression).substr(4)), R"(\1)");
}

Pattern python_pattern(std::string_view expression) try {
  return Pattern(without_verbose_mode(expression));
} catch (const UsageError&) {
  throw UsageError("RE2 cannot read one of its patterns");
}

/// pygrep looks at one line at a time, and a ban at the whole text.
std::string within_a_line(std::string_view expression) {
  std::string text;
  for (const std::string_view token : Pattern(R"((?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|.)").matches(expression)) {
    text += token == "\\s" ? "[^\\S\\r\\n]"
            : token.starts_with("[^") && !token.starts_with("[^]") && !token.starts_with("[^-")
                ? concat("[^\\n", token.substr(2))
                : std::string(token);
  }
  return text;
}

void require_valid_rules(const std::string& rules) try {
  parse_policy(concat("{extends: [], rules: {", rules, "}}"), "hook", {});
} catch (const UsageError&) {
  throw UsageError("its settings do not fit into a policy");
}

/// Nothing where the list is the `usual` one.
Strings list_setting(std::string_view key, const Strings& items, const Strings& usual) {
  return items == usual ? Strings{} : Strings{concat(key, ": ", yaml_list(items))};
}

class Heir {
 public:
  Heir(const Node& config, const git::Tree& tree) : config_(config) {
    std::ranges::transform(tree.entries(), std::back_inserter(tracked_), &git::Entry::path);
  }

  Heritage take() && {
    Strings carried;
    std::map<std::string, Strings> left_by_reason;
    for (const Node& repo : config_["repos"].children) {
      for (const Node& hook : repo["hooks"].children) {
        try {
          if (!hook["id"].text.starts_with("gatehouse-")) {
            adopt(hook, repo);
            add_missing(carried, {hook["id"].text});
          }
        } catch (const UsageError& reason) {
          add_missing(left_by_reason[reason.what()], {hook["id"].text});
        }
      }
    }
    if (!carried.empty()) {
      heritage_.remarks.push_back(
          concat("Carried over from ", pre_commit_config_name, ": ", join(carried, ", "), '.'));
    }
    for (const auto& [reason, ids] : left_by_reason) {
      heritage_.remarks.push_back(concat("Not carried over: ", join(ids, ", "), " (", reason, ")."));
    }
    return std::move(heritage_);
  }

 private:
  void adopt(const Node& hook, const Node& repo) {
    const Node& by_id = data_["hooks"][hook["id"].text];
    const Node& known =
        by_id ? by_id : data_["hooks"][hook["entry"].text.substr(0, hook["entry"].text.find(' '))];
    const std::string& language = hook["language"].text;
    const Strings stages = (hook["stages"] ? hook["stages"] : config_["default_stages"]).texts();
    const bool sees_files = stages.empty() || std::ranges::any_of(stages, [](const std::string& stage) {
                              return is_one_of(stage, "commit pre-commit push pre-push");
                            });
    if (!sees_files && (known["rule"].text != "subject" || stages == Strings{"manual"})) {
      throw UsageError(concat("run only at the stage ", join(stages, " or ")));
    }
    if (language == "pygrep") {
      adopt_ban(hook);
    } else if (known["formatter"]) {
      adopt_formatter(known["formatter"].text, hook, repo);
    } else if (known["rule"]) {
      adopt_rule(known, hook);
    } else if (hook["entry"] && lower(hook["pass_filenames"].text) == "false" &&
               (language.starts_with("unsupported") || language == "system" || language == "script")) {
      heritage_.commands.emplace(name_for(hook), yaml_text(command_of(hook)));
      throw UsageError("proposed as a gate, in a comment");
    } else {
      throw UsageError("Gatehouse has no such rule");
    }
  }

  static std::string name_for(const Node& hook) {
    return Pattern(R"(^[^A-Za-z0-9]|[^\w.-])").replace_all(hook["id"].text, "_");
  }

  static std::string command_of(const Node& hook) {
    const bool is_script = hook["language"].text.ends_with("script");
    std::string command = concat(is_script ? "./" : "", trim(hook["entry"].text));
    for (const std::string& argument : hook["args"].texts()) {
      command += ' ' + shell_quote(argument);
    }
    return command;
  }

  bool is_idle_argument(const std::string& argument) const {
    return includes(data_["idle-arguments"].texts(), argument.substr(0, argument.find('=')));
  }

  Strings arguments_of(const Node& hook) const {
    Strings arguments = hook["args"].texts();
    std::erase_if(arguments, [this](const std::string& argument) { return is_idle_argument(argument); });
    return arguments;
  }

  static void require_none(const Strings& arguments) {
    if (!arguments.empty()) {
      throw UsageError(concat("nothing stands for ", join(arguments, " ")));
    }
  }

  static void add_once(std::map<std::string, Strings>& all, const std::string& name,
                       const Strings& settings) {
    if (all.emplace(name, settings).first->second != settings) {
      throw UsageError("its second use, with other settings");
    }
  }

  void adopt_rule(const Node& known, const Node& hook) {
    const std::string& rule = known["rule"].text;
    Strings settings = known["settings"].texts();
    Strings arguments = arguments_of(hook);
    if (rule == "large-files") {
      const std::string given = arguments.empty() ? "--maxkb=500" : join(arguments, "=");
      if (const auto size = Pattern(R"(^--maxkb=(\d{1,9})$)").find(given)) {
        settings.push_back(concat("max-kib: ", *size));
        arguments.clear();
      }
    }
    if (rule == "subject" && !arguments.empty() && !contains(' ' + join(arguments, " "), " -")) {
      // The hook always allows these two.
      add_missing(arguments, {"feat", "fix"});
      settings.push_back("types: " + yaml_list(std::exchange(arguments, {})));
    }
    require_none(arguments);
    if (rule != "subject") {
      add_missing(settings, scope_of(hook, globs_of_types(known["types"].texts())));
    }
    require_valid_rules(concat(rule, ": ", flow_map(settings)));
    add_once(heritage_.rules, rule, settings);
  }

  void adopt_ban(const Node& hook) {
    Strings arguments = arguments_of(hook);
    const bool ignores_case =
        std::erase(arguments, "--ignore-case") > 0 || includes(hook["args"].texts(), "-i");
    require_none(arguments);
    const std::string pattern =
        (ignores_case ? "(?i)" : "") + within_a_line(without_verbose_mode(hook["entry"].text));
    if (python_pattern(pattern).occurs_in("")) {
      throw UsageError("its pattern matches an empty line");
    }
    Strings settings{"pattern: " + yaml_text(pattern)};
    if (!trim(hook["name"].text).empty()) {
      settings.push_back("message: " + yaml_text(hook["name"].text));
    }
    add_missing(settings, scope_of(hook, {"*"}));
    require_valid_rules(concat("patterns: {ban: {'", name_for(hook), "': ", flow_map(settings), "}}"));
    add_once(heritage_.bans, name_for(hook), settings);
  }

  /// A formatter's own command, with the options of a hook's `entry` and `args`.
  Strings command_with(const Node& hook, const Strings& usual) const {
    Strings given = shell_words(hook["entry"].text);
    const auto program = std::ranges::find(given, usual.front());
    if (!given.empty() && program == given.end()) {
      throw UsageError(concat("its entry is not ", usual.front(), " itself"));
    }
    given.erase(given.begin(), std::find_if(program, given.end(),
                                            [](const std::string& word) { return word.starts_with('-'); }));
    std::ranges::copy(hook["args"].texts(), std::back_inserter(given));

    Strings command = usual;
    for (const std::string& word : given) {
      const std::string argument = word.starts_with("-style") ? '-' + word : word;
      // shfmt's -i is the indent, and black's -l the length of a line.
      const bool is_idle = usual.front() == "shfmt"
                               ? includes(Views{"-w", "--write", "-d", "--diff", "-l", "--list"}, word)
                               : includes(usual, argument) || is_idle_argument(argument);
      if (is_idle) {
        continue;
      }
      if (argument.starts_with("--style")) {
        std::erase(command, "--style=file");
      }
      command.insert(command.end() - (command.back() == "." ? 1 : 0), argument);
    }
    return command;
  }

  void adopt_formatter(const std::string& name, const Node& hook, const Node& repo) {
    const Node definition = builtin_data("formatters")[name];
    const Strings usual = definition["files"].texts();
    const Selection selection = selection_of(hook, usual);
    Strings files = selection.paths;
    for (const std::string& glob : selection.exclude) {
      files.push_back('!' + glob);
    }
    const Strings command = command_with(hook, definition["command"].texts());
    Strings settings = list_setting("files", files, usual);
    add_missing(settings, list_setting("command", command, definition["command"].texts()));
    // A formatter runs in a folder that holds only the files which it is known to read.
    Strings reads = definition["reads"].texts();
    for (const std::string& argument : command) {
      const std::string path = fs::path(argument.substr(argument.find_last_of("=:") + 1)).lexically_normal();
      add_missing(reads, includes(tracked_, path) ? Strings{path} : Strings{});
    }
    add_missing(settings, list_setting("reads", reads, definition["reads"].texts()));
    require_valid_rules(concat("format: {define: {", name, ": ", flow_map(settings), "}}"));
    add_once(heritage_.formatters, name, settings);
    if (contains(repo["repo"].text, "mirrors-clang-format")) {
      heritage_.clang_format_version = Pattern(R"(^v?(\d\d)\.)").find(repo["rev"].text).value_or("");
    }
  }

  struct Selection {
    Strings paths;
    Strings exclude;
  };

  Strings scope_of(const Node& hook, const Strings& usual) const {
    const Selection selection = selection_of(hook, usual);
    Strings settings = list_setting("paths", selection.paths, usual);
    add_missing(settings, list_setting("exclude", selection.exclude, {}));
    return settings;
  }

  Strings globs_of_types(const Strings& types) const {
    Strings globs;
    for (const std::string& type : types) {
      if (!data_["types"][type]) {
        throw UsageError(concat("its type '", type, "' has no glob"));
      }
      add_missing(globs, data_["types"][type].texts());
    }
    return types.empty() ? Strings{"*"} : globs;
  }

  /// `usual` are the files that the hook takes unless the config says otherwise.
  Selection selection_of(const Node& hook, const Strings& usual) const {
    const bool replaces_usual = hook["types_or"] || (hook["entry"] && (hook["types"] || hook["files"]));
    std::vector<Strings> kinds{replaces_usual ? Strings{"*"} : usual,
                               globs_of_types(hook["types_or"].texts())};
    for (const std::string& type : hook["types"].texts()) {
      kinds.push_back(globs_of_types({type}));
    }
    const std::vector<Globs> required(kinds.begin(), kinds.end());
    const Pattern files[] = {python_pattern(config_["files"].text), python_pattern(hook["files"].text)};
    const PathTest is_taken = [&](const std::string& path) {
      return files[0].occurs_in(path) && files[1].occurs_in(path) &&
             std::ranges::all_of(required, [&path](const Globs& globs) { return globs.matches(path); });
    };
    Strings spelled{without_verbose_mode(config_["files"].text), without_verbose_mode(hook["files"].text)};
    std::ranges::for_each(kinds, [&spelled](const Strings& globs) { add_missing(spelled, globs); });
    add_missing(spelled, usual);
    const Strings imagined = imagined_paths(spelled);
    const auto is_as_usual = [&is_taken, globs = Globs(usual)](const std::string& path) {
      return globs.matches(path) == is_taken(path);
    };
    const bool is_usual =
        std::ranges::all_of(tracked_, is_as_usual) && std::ranges::all_of(imagined, is_as_usual);
    Selection selection{is_usual ? usual : globs_for(imagined, is_taken), {}};
    if (selection.paths.empty()) {
      throw UsageError("it matches no tracked file");
    }
    for (const Node* exclude : {&config_["exclude"], &hook["exclude"]}) {
      if (!exclude->text.empty()) {
        const Pattern pattern = python_pattern(exclude->text);
        add_missing(selection.exclude,
                    globs_for(imagined_paths({without_verbose_mode(exclude->text)}),
                              [&pattern](const std::string& path) { return pattern.occurs_in(path); }));
      }
    }
    if (const Strings types = hook["exclude_types"].texts(); !types.empty()) {
      add_missing(selection.exclude, globs_of_types(types));
    }
    return selection;
  }

  Strings globs_for(const Strings& imagined, const PathTest& test) const {
    auto globs = cover_paths(tracked_, imagined, test);
    if (!globs) {
      throw UsageError("its paths would take too many globs");
    }
    return std::move(*globs);
  }

  const Node& config_;
  Strings tracked_;
  const Node data_ = builtin_data("pre-commit");
  Heritage heritage_;
};

}  // namespace

Heritage inherit(std::string_view config, const git::Tree& tree) try {
  return Heir(parse_yaml(config, std::string(pre_commit_config_name)), tree).take();
} catch (const UsageError& error) {
  Heritage nothing;
  nothing.remarks = {concat("Nothing is carried over: ", error.what(), '.')};
  return nothing;
}

}  // namespace gatehouse::setup
