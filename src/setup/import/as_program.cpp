// Hooks that become a formatter, a linter or a gate.

#include "base/shell.hpp"
#include "checks/format/formatter.hpp"
#include "checks/lint/linter.hpp"
#include "policy/tool_pins.hpp"
#include "setup/import/importer.hpp"

namespace gatehouse::setup {
namespace {

/// A command that starts a built-in formatter or linter.
struct KnownCommand {
  /// Its entry under `programs` in rules/pre-commit.yaml.
  const Node* tool;
  std::string program;
  Strings arguments;
};

/// What stands before the program in "env ruff", "python -m ruff" and "uv run --frozen ruff".
size_t launcher_length(const HookDraft& draft, const Strings& words) {
  static const Pattern python(R"(^(?:env|python3? -m) )");
  static const Pattern manager(R"(^(?:uv|poetry|pdm) run(?: --(?:frozen|locked|no-sync|quiet))* )");
  const std::string line = join(words, " ");
  if (const auto found = python.find(line);
      found && (*found == "env " || draft.hook.language() == "python")) {
    return split_words(*found).size();
  }
  const size_t length = split_words(manager.find(line).value_or("")).size();
  // Without the manager, the program is only found if it can be pinned.
  const bool can_be_pinned = length > 0 && length < words.size() && known_package(words[length]) &&
                             !precommit_data()["programs"][words[length]]["needs-project"] &&
                             draft.project.pin_of(package_name(known_package(words[length]).value_or("")));
  return can_be_pinned ? length : 0;
}

KnownCommand known_command(const HookDraft& draft) {
  Strings words = draft.hook.command();
  words.erase(words.begin(), words.begin() + static_cast<ptrdiff_t>(launcher_length(draft, words)));
  for (const Node& tool : precommit_data()["programs"].children) {
    const Views start = split_words(tool.key);
    if (draft.hook.language() != "script" && words.size() >= start.size() &&
        std::equal(start.begin(), start.end(), words.begin())) {
      return {&tool, words.front(), Strings(words.begin() + std::ssize(start), words.end())};
    }
  }
  throw NotImportable("it is not a built-in formatter or linter");
}

bool has_any_option(const Strings& arguments, const Node& options) {
  return without_options(arguments, options.texts()) != arguments;
}

/// The arguments that still matter beside the built-in command.
Strings remaining_arguments(const KnownCommand& command, const Strings& builtin) {
  Strings dropped = (*command.tool)["drop"].texts();
  append(dropped, (*command.tool)["warn"].texts());
  Strings arguments = without_options(command.arguments, dropped);
  std::erase_if(arguments,
                [&](const std::string& word) { return word.starts_with('-') && includes(builtin, word); });
  return arguments;
}

bool has_same_items(Strings first, Strings second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  return first == second;
}

/// The first use of a tool changes its built-in definition, and a later one starts `from` it.
Outline start_definition(HookDraft& draft, Outline& rule, const std::string& list, const std::string& tool) {
  Outline& listed = rule[list];
  listed.kind = Outline::Kind::list;
  Outline definition{.key = includes(listed.values, tool) ? draft.unused_key(rule["define"]) : tool};
  if (definition.key != tool) {
    definition.set("from", tool);
  }
  if (definition.key == tool || list == "formatters") {
    listed.values.push_back(definition.key);
  }
  return definition;
}

void finish_definition(HookDraft& draft, Outline& rule, Outline definition) {
  draft.becomes(rule.key, definition.key);
  if (!definition.children.empty()) {
    rule["define"].children.push_back(std::move(definition));
  }
}

/// Empty for a hook that runs at commit, which Gatehouse repeats at push and in CI.
Strings triggers_of(const ConfigHook& hook) {
  if (hook.runs_at("pre-commit")) {
    return {};
  }
  if (hook.runs_at("pre-push")) {
    return {"push", "ci"};
  }
  if (hook.runs_at("manual")) {
    return {"manual"};
  }
  throw NotImportable(concat("it runs only at the stage ", join(hook.stages(), " or ")));
}

/// The `files` of a linter. The config's top-level `exclude` goes to the rule if it can.
Strings linter_files(HookDraft& draft) {
  const ConfigHook& hook = draft.hook;
  if (hook.always_runs() && !hook.takes_files()) {
    return {"*"};
  }
  const FileSelection selection = files_of(hook, draft.project);
  Strings files = selection.as_one_list();
  if (hook.always_runs() && files != Strings{"*"}) {
    throw NotImportable("it also has to run when none of its files has changed");
  }
  if (draft.may_exclude_in_lint_rule) {
    draft.rule("lint").set_if_any("exclude", selection.excluded_everywhere);
  } else {
    append(files, negated(selection.excluded_everywhere));
  }
  return files;
}

bool names_a_folder(const Strings& arguments, const ProjectFiles& project) {
  return std::ranges::any_of(arguments, [&project](const std::string& word) {
    const std::string path = fs::path(word.substr(word.find('=') + 1)).lexically_normal();
    return path == "." || (!path.empty() && project.has_folder(path));
  });
}

/// A program that sees only some files finds those that an argument names by itself or after "=". This adds
/// those in other forms, such as -xFILE, @FILE and A,B.
void add_files_to_read(Outline& definition, Strings reads, const Strings& arguments,
                       const ProjectFiles& project) {
  const size_t known = reads.size();
  for (const std::string& word : arguments) {
    const std::string plain = word.substr(word.find('=') + 1);
    const auto value = Pattern("^(?:-[A-Za-z]|@)([^=]+)$").find(word).value_or(plain);
    for (const std::string_view part : split(value, ',')) {
      if (const std::string path = fs::path(part).lexically_normal();
          part != plain && project.has_file(path)) {
        add_missing(reads, {path});
      }
    }
  }
  if (reads.size() > known) {
    definition.set_list("reads", reads);
  }
}

/// pre-commit starts every hook at the root, and passes no config file by itself.
bool would_start_differently(const LintSettings::Define& linter, const ProjectFiles& project) {
  return linter.start_in == LintSettings::Define::StartIn::config &&
         std::ranges::any_of(linter.config, [&project](const auto& config) {
           return project.has_match("/*/**/" + config.file) ||
                  (!config.args.empty() && project.has_file(config.file));
         });
}

void import_linter(HookDraft& draft, const KnownCommand& command) {
  const LintSettings::Define& builtin = *lint::find_builtin_linter((*command.tool)["linter"].text);
  Outline& rule = draft.rule("lint");
  Outline definition = start_definition(draft, rule, "linters", builtin.name);
  const Strings arguments = remaining_arguments(command, builtin.command);
  definition.set_if_any("args", arguments);
  add_files_to_read(definition, builtin.reads, arguments, draft.project);
  if (const Strings files = linter_files(draft); !has_same_items(files, builtin.files)) {
    definition.set_list("files", files);
  }
  if (!draft.hook.takes_files()) {
    definition.set("input", "none");
  } else if (builtin.scope == LintSettings::Define::Scope::file && names_a_folder(arguments, draft.project)) {
    definition.set("scope", "project");
  }
  if (would_start_differently(builtin, draft.project)) {
    definition.set("start-in", "root");
  }
  if (has_any_option(command.arguments, (*command.tool)["warn"])) {
    definition.set("level", "warn");
  }
  definition.set_if_any("when", triggers_of(draft.hook));
  add_tool_packages(draft, command.program, *command.tool, definition);
  finish_definition(draft, rule, std::move(definition));
}

void import_formatter(HookDraft& draft, const KnownCommand& command) {
  const FormatSettings::Define builtin =
      format::find_builtin_formatter((*command.tool)["formatter"].text).value();
  const Strings arguments = remaining_arguments(command, builtin.command);
  if (!draft.hook.runs_at("pre-commit") || !draft.hook.takes_files() || draft.hook.always_runs() ||
      names_a_folder(arguments, draft.project)) {
    throw NotImportable("it does not just format the files of a commit");
  }
  Outline& rule = draft.rule("format");
  Outline definition = start_definition(draft, rule, "formatters", builtin.name);
  definition.set_if_any("args", arguments);
  add_files_to_read(definition, builtin.reads, arguments, draft.project);
  const FileSelection selection = files_of(draft.hook, draft.project);
  if (!has_same_items(selection.as_one_list(), builtin.files)) {
    definition.set_list("files", selection.as_one_list());
  }
  rule.set_if_any("exclude", selection.excluded_everywhere);
  if (const Node& starter = draft.hook.known["started-by"]; starter && draft.hook.repo != "local") {
    definition.set_list("command", starter.texts());
    draft.outcome.notes.push_back(draft.hook.known["note"].text);
  } else {
    add_tool_packages(draft, command.program, *command.tool, definition);
  }
  finish_definition(draft, rule, std::move(definition));
}

/// True only for an `echo` of fixed text, which cannot fail and changes nothing.
bool only_prints(const Strings& command) {
  static const Pattern echo(R"(\s*echo(?: +(?:"[^"$`\\]*"|'[^']*'|[\w.,:=-]+))*\s*)");
  return command.front() == "echo" || (command.size() == 3 && is_one_of(command[0], "sh bash") &&
                                       command[1] == "-c" && echo.matches_all_of(command[2]));
}

Strings script_command(const ConfigHook& hook) {
  const std::string language = hook.language();
  if (language == "fail") {
    return {"sh", "-c", R"(printf '%s\n' "$0" "$@"; exit 1)", join(split_words(hook["entry"].text), " ")};
  }
  if (!is_one_of(language, "python system script")) {
    throw NotImportable(concat("it has to be installed as a hook of the language ", language));
  }
  Strings command = hook.command();
  if (command.empty()) {
    throw NotImportable("it has no `entry`");
  }
  if (language == "script" && !contains(command.front(), "/")) {
    command.front().insert(0, "./");
  }
  return command;
}

/// A command that checks the whole project before a push has to pass, whether or not it did before.
bool is_like_a_gate(const ConfigHook& hook) {
  return !hook.takes_files() && hook.language() != "python" && triggers_of(hook) == Strings{"push", "ci"};
}

void import_gate(HookDraft& draft, const Strings& command, const Strings& links) {
  Outline& gates = draft.policy["gates"];
  Outline& gate = gates[draft.unused_key(gates)];
  gate.set("run", shell_line(command));
  if (!draft.hook.always_runs()) {
    const FileSelection files = files_of(draft.hook, draft.project);
    gate.set_if_any("paths", files.paths == Strings{"*"} ? Strings{} : files.paths);
    gate.set_if_any("exclude", files.all_excluded());
  }
  gate.set_if_any("link", links);
  draft.becomes("gate", gate.key);
}

/// The private checkout lacks the ignored folders in which a command may expect to find programs.
Strings folders_to_link(const Strings& command) {
  const std::string line = join(command, " ");
  Strings folders;
  if (Pattern(R"(\b(?:npx|npm|pnpm|yarn|bunx?|node|node_modules)\b)").occurs_in(line)) {
    folders.emplace_back("node_modules");
  }
  if (Pattern(R"(\.venv/|\b(?:poetry|pdm) run\b)").occurs_in(line)) {
    folders.emplace_back(".venv");
  }
  return folders;
}

}  // namespace

std::string HookDraft::unused_key(const Outline& entries) const {
  const std::string name = Pattern(R"(^[^a-z0-9]|[^\w.-])").replace_all(lower(hook.name()), "_");
  std::string key = name;
  for (int number = 2; entries.find(key) != nullptr || lint::find_builtin_linter(key) != nullptr ||
                       format::find_builtin_formatter(key);
       ++number) {
    key = concat(name, '-', number);
  }
  return key;
}

void import_as_known_tool(HookDraft& draft) {
  const KnownCommand command = known_command(draft);
  if (has_any_option(command.arguments, (*command.tool)["as-script"]) ||
      has_any_option(command.arguments, precommit_data()["options-that-need-pip"])) {
    throw NotImportable("its arguments change what the tool does");
  }
  if ((*command.tool)["linter"]) {
    import_linter(draft, command);
  } else {
    import_formatter(draft, command);
  }
}

void import_as_script(HookDraft& draft) {
  const ConfigHook& hook = draft.hook;
  Strings command = script_command(hook);
  if (hook.known["rule-only"] || hook.known["started-by"]) {
    throw NotImportable("it does not work as a script");
  }
  if (has_any_option(command, precommit_data()["options-that-need-pip"])) {
    throw NotImportable("it installs packages while it runs");
  }
  if (is_like_a_gate(hook)) {
    import_gate(draft, command, folders_to_link(command));
    return;
  }
  Outline& rule = draft.rule("lint");
  rule["linters"].kind = Outline::Kind::list;
  Outline definition{.key = draft.unused_key(rule["define"])};
  definition.set_list("command", {});
  const bool reads_only_its_files =
      hook.known["scope"].text == "file" && hook.takes_files() && !names_a_folder(command, draft.project);
  definition.set_list("files", linter_files(draft));
  if (!hook.takes_files()) {
    definition.set("input", "none");
  } else if (!reads_only_its_files && files_of(hook, draft.project).needs_text) {
    definition.set("input", "text-files");
  }
  if (reads_only_its_files) {
    definition.set("scope", "file");
    definition.set_if_any("reads", hook.known["reads"].texts());
    add_files_to_read(definition, hook.known["reads"].texts(), command, draft.project);
  }
  definition.set_if_any("when", triggers_of(hook));
  if (only_prints(command)) {
    definition.set_list("when", {"manual"});
    draft.outcome.notes.emplace_back("It only prints advice, so it now runs only on request.");
  }
  add_script_packages(draft, definition);
  // Only a virtual environment is sure to have a program named python.
  if (command.front() == "python" && hook.language() == "python" && definition.find("with") == nullptr &&
      definition.find("python") == nullptr) {
    command.front() = "python3";
  }
  definition.set_list("command", command);
  definition.set_if_any("link", folders_to_link(command));
  finish_definition(draft, rule, std::move(definition));
}

}  // namespace gatehouse::setup
