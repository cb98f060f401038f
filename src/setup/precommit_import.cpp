#include "setup/precommit_import.hpp"

#include "base/shell.hpp"
#include "checks/format/formatter.hpp"
#include "policy/builtin.hpp"
#include "policy/policy.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::setup {
namespace {

// In this file, a UsageError gives the reason why a hook cannot be imported.

/// The contents of rules/pre-commit.yaml.
struct PrecommitData {
  struct Hook {
    std::string rule;
    std::string formatter;
    Strings settings;
    Strings types;
  };
  std::map<std::string, Hook> hooks;
  Strings ignored_arguments;
  std::map<std::string, Strings> globs_by_type;
};

const PrecommitData& precommit_data() {
  static const PrecommitData data = [] {
    const Node file = builtin_data("pre-commit");
    PrecommitData parsed{{}, file["ignored-arguments"].texts(), {}};
    for (const Node& hook : file["hooks"].children) {
      parsed.hooks[hook.key] = {hook["rule"].text, hook["formatter"].text, hook["settings"].texts(),
                                hook["types"].texts()};
    }
    for (const Node& type : file["types"].children) {
      parsed.globs_by_type[type.key] = type.texts();
    }
    return parsed;
  }();
  return data;
}

/// RE2 lacks Python's verbose mode, (?x), in which white space and comments are ignored. It also takes {,n}
/// literally, and spells \Z as \z.
std::string python_to_re2(std::string_view expression) try {
  std::string text(expression);
  if (const auto parts = Pattern(R"((?s)^\s*\(\?([a-z]*)x([a-z]*)\)(.*))").groups(expression)) {
    const std::string flags = concat(parts->at(0), parts->at(1));
    text =
        concat(flags.empty() ? "" : concat("(?", flags, ')'),
               Pattern(R"((\\.|\[(?:\\.|[^\]])*\])|\s|#.*)").replace_all(std::string(parts->at(2)), R"(\1)"));
  }
  std::string converted;
  for (const std::string_view token :
       Pattern(R"((?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|\{,\d*\}|.)").matches(text)) {
    converted += token == "\\Z"            ? "\\z"
                 : token.starts_with("{,") ? concat("{0", token.substr(1))
                                           : std::string(token);
  }
  const Pattern compiled(converted);
  return converted;
} catch (const UsageError&) {
  throw UsageError("RE2 cannot read one of its patterns");
}

/// pygrep searches one line at a time, but a banned pattern searches the whole text.
std::string limited_to_one_line(std::string_view expression) {
  std::string text;
  for (const std::string_view token : Pattern(R"((?s)\\.|\[\^?\]?(?:\\.|[^\]])*\]|.)").matches(expression)) {
    text += token == "\\s" ? "[^\\S\\r\\n]"
            : token.starts_with("[^") && !token.starts_with("[^]") && !token.starts_with("[^-")
                ? concat("[^\\n", token.substr(2))
                : std::string(token);
  }
  return text;
}

/// Nothing where the list has its default value.
Strings list_setting(std::string_view key, const Strings& items, const Strings& defaults) {
  return items == defaults ? Strings{} : Strings{concat(key, ": ", yaml_list(items))};
}

Strings globs_of_types(const Strings& types) {
  Strings globs;
  for (const std::string& type : types) {
    const auto found = precommit_data().globs_by_type.find(type);
    if (found == precommit_data().globs_by_type.end()) {
      throw UsageError(concat("Gatehouse has no glob for its file type '", type, "'"));
    }
    add_missing(globs, found->second);
  }
  return types.empty() || includes(globs, "*") ? Strings{"*"} : globs;
}

/// Each glob stands for one file extension, so two different ones never match the same file.
Strings common_globs(Strings globs, const Strings& others) {
  if (others == Strings{"*"} || globs == Strings{"*"}) {
    return others == Strings{"*"} ? globs : others;
  }
  std::erase_if(globs,
                [&others](const auto& glob) { return !glob.starts_with('!') && !includes(others, glob); });
  if (globs.empty() || globs.front().starts_with('!')) {
    throw UsageError("no file has all of its types");
  }
  return globs;
}

bool is_ignored_argument(const std::string& argument) {
  return includes(precommit_data().ignored_arguments, argument.substr(0, argument.find('=')));
}

Strings arguments_of(const Node& hook) {
  Strings arguments = hook["args"].texts();
  std::erase_if(arguments, is_ignored_argument);
  return arguments;
}

void require_no_arguments(const Strings& arguments) {
  if (!arguments.empty()) {
    throw UsageError("Gatehouse has no setting for " + join(arguments, " "));
  }
}

std::string policy_key_for(const Node& hook) {
  return Pattern(R"(^[^A-Za-z0-9]|[^\w.-])").replace_all(hook["id"].text, "_");
}

/// A formatter's built-in command, with the options of a hook's `entry` and `args`.
Strings formatter_command(const Node& hook, const Strings& builtin) {
  Strings given = shell_words(hook["entry"].text);
  const auto program = std::ranges::find(given, builtin.front());
  if (!given.empty() && program == given.end()) {
    throw UsageError(concat("its entry is not ", builtin.front(), " itself"));
  }
  given.erase(given.begin(),
              std::find_if(program, given.end(), [](const auto& word) { return word.starts_with('-'); }));
  append(given, hook["args"].texts());

  Strings command = builtin;
  for (const std::string& word : given) {
    const std::string argument = word.starts_with("-style") ? '-' + word : word;
    // shfmt's -i is the indent, and black's -l is the line length.
    if (builtin.front() == "shfmt" ? includes(Views{"-w", "--write", "-d", "--diff", "-l", "--list"}, word)
                                   : includes(builtin, argument) || is_ignored_argument(argument)) {
      continue;
    }
    if (argument.starts_with("--style")) {
      std::erase(command, "--style=file");
    }
    command.insert(command.end() - (command.back() == "." ? 1 : 0), argument);
  }
  return command;
}

/// Adds an entry to `entries`, if a policy accepts `settings` under the keys that `parents` open.
void add_entry(std::map<std::string, Strings>& entries, std::string_view parents, const std::string& name,
               const Strings& settings) {
  try {
    const std::string closing(static_cast<size_t>(std::ranges::count(parents, '{')), '}');
    parse_policy(
        concat("{extends: [], rules: {", parents, '\'', name, "': ", flow_map(settings), closing, "}}"),
        "hook", {});
  } catch (const UsageError&) {
    throw UsageError("its settings are not valid in a policy");
  }
  if (entries.emplace(name, settings).first->second != settings) {
    throw UsageError("it is used a second time, with different settings");
  }
}

struct Importer {
  const Node& config;
  const Strings& tracked_paths;
  PrecommitImport result{};

  void import_hook(const Node& hook, const Node& repo) {
    const auto& hooks = precommit_data().hooks;
    const std::string& entry = hook["entry"].text;
    const auto found =
        hooks.find(hooks.contains(hook["id"].text) ? hook["id"].text : entry.substr(0, entry.find(' ')));
    const PrecommitData::Hook known = found != hooks.end() ? found->second : PrecommitData::Hook();
    const std::string& language = hook["language"].text;
    const Strings stages = (hook["stages"] ? hook["stages"] : config["default_stages"]).texts();
    const bool gets_files = stages.empty() || std::ranges::any_of(stages, [](const std::string& stage) {
                              return is_one_of(stage, "commit pre-commit push pre-push");
                            });
    if (!gets_files && (known.rule != "subject" || stages == Strings{"manual"})) {
      throw UsageError("it runs only at the stage " + join(stages, " or "));
    }
    if (language == "pygrep") {
      import_ban(hook);
    } else if (!known.formatter.empty()) {
      import_formatter(*format::find_builtin_formatter(known.formatter), hook, repo);
    } else if (!known.rule.empty()) {
      import_rule(known, hook);
    } else if (hook["entry"] && lower(hook["pass_filenames"].text) == "false" &&
               (language.starts_with("unsupported") || language == "system" || language == "script")) {
      const Strings arguments = hook["args"].texts();
      result.commands.emplace(policy_key_for(hook),
                              yaml_text(concat(language.ends_with("script") ? "./" : "", trim(entry),
                                               arguments.empty() ? "" : " ", shell_line(arguments))));
      throw UsageError("a comment in the policy suggests it as a gate");
    } else {
      throw UsageError("Gatehouse has no matching rule");
    }
  }

  void import_rule(const PrecommitData::Hook& known, const Node& hook) {
    Strings settings = known.settings;
    Strings arguments = arguments_of(hook);
    if (known.rule == "large-files") {
      const std::string given = arguments.empty() ? "--maxkb=500" : join(arguments, "=");
      if (const auto size = Pattern(R"(^--maxkb=(\d{1,9})$)").find(given)) {
        settings.push_back(concat("max-kib: ", *size));
        arguments.clear();
      }
    }
    if (known.rule == "subject" && !arguments.empty() && !contains(' ' + join(arguments, " "), " -")) {
      // The hook always allows these two.
      add_missing(arguments, {"feat", "fix"});
      settings.push_back("types: " + yaml_list(std::exchange(arguments, {})));
    }
    require_no_arguments(arguments);
    if (known.rule != "subject") {
      add_missing(settings, path_settings(hook, globs_of_types(known.types)));
    }
    add_entry(result.rules, "", known.rule, settings);
  }

  void import_ban(const Node& hook) {
    Strings arguments = arguments_of(hook);
    const bool ignores_case =
        std::erase(arguments, "--ignore-case") > 0 || includes(hook["args"].texts(), "-i");
    require_no_arguments(arguments);
    const std::string pattern =
        python_to_re2((ignores_case ? "(?i)" : "") + limited_to_one_line(python_to_re2(hook["entry"].text)));
    if (Pattern(pattern).occurs_in("")) {
      throw UsageError("its pattern matches an empty line");
    }
    Strings settings{"pattern: " + yaml_text(pattern)};
    if (!trim(hook["name"].text).empty()) {
      settings.push_back("message: " + yaml_text(hook["name"].text));
    }
    add_missing(settings, path_settings(hook, {"*"}));
    add_entry(result.bans, "patterns: {ban: {", policy_key_for(hook), settings);
  }

  void import_formatter(const FormatSettings::Define& builtin, const Node& hook, const Node& repo) {
    Strings files = included_paths(hook, builtin.files);
    for (const std::string& pattern : excluded_paths(hook)) {
      files.push_back('!' + pattern);
    }
    const Strings command = formatter_command(hook, builtin.command);
    // A formatter runs in a folder that holds only the files which it is known to read.
    Strings reads = builtin.reads;
    for (const std::string& argument : command) {
      const std::string path = fs::path(argument.substr(argument.find_last_of("=:") + 1)).lexically_normal();
      add_missing(reads, includes(tracked_paths, path) ? Strings{path} : Strings{});
    }
    Strings settings = list_setting("files", files, builtin.files);
    add_missing(settings, list_setting("command", command, builtin.command));
    add_missing(settings, list_setting("reads", reads, builtin.reads));
    add_entry(result.formatters, "format: {define: {", builtin.name, settings);
    if (contains(repo["repo"].text, "mirrors-clang-format")) {
      result.clang_format_version = Pattern(R"(^v?(\d\d)\.)").find(repo["rev"].text).value_or("");
    }
  }

  Strings path_settings(const Node& hook, const Strings& defaults) const {
    Strings settings = list_setting("paths", included_paths(hook, defaults), defaults);
    add_missing(settings, list_setting("exclude", excluded_paths(hook), {}));
    return settings;
  }

  /// The config's and the hook's value of `key`, as path patterns.
  Strings expressions(const Node& hook, std::string_view key) const {
    Strings patterns;
    for (const Node* owner : {&config, &hook}) {
      if (const std::string& expression = (*owner)[key].text; !expression.empty()) {
        add_missing(patterns, {concat(regex_prefix, python_to_re2(expression))});
      }
    }
    return patterns;
  }

  /// A file must have the hook's types and match both `files` expressions. `defaults` are the files that the
  /// hook gets unless the config says otherwise.
  Strings included_paths(const Node& hook, const Strings& defaults) const {
    const bool replaces_defaults = hook["types_or"] || (hook["entry"] && (hook["types"] || hook["files"]));
    Strings paths = replaces_defaults ? globs_of_types(hook["types_or"].texts()) : defaults;
    for (const std::string& type : hook["types"].texts()) {
      paths = common_globs(paths, globs_of_types({type}));
    }
    for (const std::string& pattern : expressions(hook, "files")) {
      if (paths == Strings{"*"}) {
        paths = {pattern};
      } else {
        paths.push_back('&' + pattern);
      }
    }
    return paths;
  }

  Strings excluded_paths(const Node& hook) const {
    Strings patterns = expressions(hook, "exclude");
    if (const Strings types = hook["exclude_types"].texts(); !types.empty()) {
      add_missing(patterns, globs_of_types(types));
    }
    return patterns;
  }
};

}  // namespace

PrecommitImport import_precommit_config(std::string_view config, const Strings& tracked_paths) try {
  const Node root = parse_yaml(config, std::string(precommit_config_name));
  Importer importer{root, tracked_paths};
  Strings imported;
  std::map<std::string, Strings> skipped_by_reason;
  for (const Node& repo : root["repos"].children) {
    for (const Node& hook : repo["hooks"].children) {
      try {
        if (!hook["id"].text.starts_with("gatehouse-")) {
          importer.import_hook(hook, repo);
          add_missing(imported, {hook["id"].text});
        }
      } catch (const UsageError& reason) {
        add_missing(skipped_by_reason[reason.what()], {hook["id"].text});
      }
    }
  }
  Strings& messages = importer.result.messages;
  if (!imported.empty()) {
    messages.push_back(concat("Imported from ", precommit_config_name, ": ", join(imported, ", "), '.'));
  }
  for (const auto& [reason, ids] : skipped_by_reason) {
    messages.push_back(concat("Not imported: ", join(ids, ", "), " (", reason, ")."));
  }
  return std::move(importer.result);
} catch (const UsageError& error) {
  return {.messages = {concat("Nothing was imported: ", error.what(), '.')}};
}

}  // namespace gatehouse::setup
