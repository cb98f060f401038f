// Hooks that a built-in rule replaces.

#include "base/files.hpp"
#include "base/glob.hpp"
#include "setup/import/expressions.hpp"
#include "setup/import/importer.hpp"

namespace gatehouse::setup {
namespace {

void require_stage(const ConfigHook& hook, std::string_view stage) {
  if (!hook.runs_at(stage)) {
    throw NotImportable(concat("it runs only at the stage ", join(hook.stages(), " or ")));
  }
}

void require_no_arguments(const Strings& arguments) {
  if (!arguments.empty()) {
    throw NotImportable("Gatehouse has no setting for " + join(arguments, " "));
  }
}

/// Removes each use of an option from `arguments`, and returns the values. `names` are its spellings.
Strings take_values(Strings& arguments, const Strings& names) {
  Strings values;
  Strings rest;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const size_t equals = arguments[i].find('=');
    const bool is_option = includes(names, arguments[i].substr(0, equals));
    if (is_option && equals != std::string::npos) {
      values.push_back(arguments[i].substr(equals + 1));
    } else if (is_option && i + 1 < arguments.size()) {
      values.push_back(arguments[++i]);
    } else {
      rest.push_back(arguments[i]);
    }
  }
  arguments = std::move(rest);
  return values;
}

/// `paths` is left out where the hook gets the files that it gets by default.
void add_rule_paths(const HookDraft& draft, Outline& settings, bool has_default_paths) {
  const FileSelection files = files_of(draft.hook, draft.project);
  ConfigHook unchanged;
  unchanged.keys = has_default_paths ? draft.hook.known : Node();
  if (files.paths != files_of(unchanged, draft.project).paths) {
    settings.set_list("paths", files.paths);
  }
  settings.set_if_any("exclude", files.all_excluded());
}

/// Two hooks can share a rule if they get the same files. Of two flags, the stricter one holds.
void merge_into_rule(Outline& rule, const Outline& settings, bool is_new) {
  for (const std::string_view key : {"paths", "exclude"}) {
    const auto values = [key](const Outline& map) {
      return map.find(key) != nullptr ? map.find(key)->values : Strings{};
    };
    if (!is_new && values(rule) != values(settings)) {
      throw NotImportable(concat("another hook uses the rule ", rule.key, " for other files"));
    }
  }
  for (const Outline& setting : settings.children) {
    const Outline* earlier = rule.find(setting.key);
    if (earlier == nullptr || earlier->values == Strings{"false"}) {
      rule[setting.key] = setting;
    } else if (*earlier != setting && setting.values != Strings{"false"}) {
      throw NotImportable(concat("another hook uses the rule ", rule.key, " with other settings"));
    }
  }
}

void add_to_rule(HookDraft& draft, const std::string& id, const Outline& settings) {
  const bool is_new = draft.policy["rules"].find(id) == nullptr;
  merge_into_rule(draft.rule(id), settings, is_new);
  draft.becomes("rule", id);
}

void import_pygrep(HookDraft& draft) {
  const ConfigHook& hook = draft.hook;
  const Strings arguments = hook["args"].texts();
  require_no_arguments(without_options(arguments, {"-i", "--ignore-case", "--multiline"}));
  const std::string expression = respelled(hook["entry"].text);
  const std::string pattern = checked_expression(
      concat(includes(arguments, "-i") || includes(arguments, "--ignore-case") ? "(?i)" : "",
             includes(arguments, "--multiline") ? "(?s)" + expression : limited_to_one_line(expression)));
  if (Pattern(pattern).occurs_in("")) {
    throw NotImportable("its pattern matches an empty line");
  }
  if (hook.stages() == Strings{"commit-msg"}) {
    Outline& patterns = draft.rule("banned-terms")["patterns"];
    patterns.kind = Outline::Kind::list;
    patterns.values.push_back(pattern);
    draft.becomes("rule", "banned-terms");
    return;
  }
  require_stage(hook, "pre-commit");
  Outline& bans = draft.rule("patterns")["ban"];
  Outline& ban = bans[draft.unused_key(bans)];
  ban.set("pattern", pattern);
  if (!trim(hook["name"].text).empty()) {
    ban.set("message", std::string(trim(hook["name"].text)));
  }
  add_rule_paths(draft, ban, false);
  draft.becomes("rule", "patterns/" + ban.key);
}

void import_fail(HookDraft& draft) {
  require_stage(draft.hook, "pre-commit");
  const FileSelection files = files_of(draft.hook, draft.project);
  if (files.needs_text || draft.hook.always_runs()) {
    throw NotImportable("no path pattern stands for the files that it refuses");
  }
  Outline settings;
  settings.set_list("paths", files.paths);
  settings.set_if_any("exclude", files.all_excluded());
  settings.set("message", join(split_words(draft.hook["entry"].text), " "));
  add_to_rule(draft, "never-commit", settings);
}

Strings protected_branches(Strings& arguments) {
  Strings branches = take_values(arguments, {"-b", "--branch"});
  if (branches.empty()) {
    branches = {"main", "master"};
  }
  for (const std::string& pattern : take_values(arguments, {"-p", "--pattern"})) {
    // The hook matches from the start of the name.
    branches.push_back(concat(regex_prefix, checked_expression(concat("^(?:", respelled(pattern), ')'))));
  }
  return branches;
}

/// The settings that the hook's entry in rules/pre-commit.yaml and its arguments give.
Outline rule_settings(const ConfigHook& hook) {
  const Node& known = hook.known;
  Outline settings;
  for (const Node& setting : known["settings"].children) {
    if (setting.kind == Node::Kind::list) {
      settings.set_list(setting.key, setting.texts());
    } else {
      settings.set(setting.key, setting.text);
    }
  }
  Strings arguments = without_options(hook["args"].texts(), known["drop"].texts());
  for (const Node& option : known["options"].children) {
    const Strings values = take_values(arguments, option.texts());
    if (values.size() > 1) {
      throw NotImportable(concat("it has several values for ", option.texts().front()));
    }
    if (!values.empty()) {
      settings.set(option.key, values.front());
    }
  }
  if (known["rule"].text == "branch") {
    settings.set_list("protect", protected_branches(arguments));
  }
  if (known["rule"].text == "subject" && !arguments.empty() && !contains(' ' + join(arguments, " "), " -")) {
    // The hook always allows these two.
    add_missing(arguments, {"feat", "fix"});
    settings.set_list("types", std::exchange(arguments, {}));
  }
  require_no_arguments(arguments);
  return settings;
}

void import_header(HookDraft& draft, Outline settings) {
  const std::string file = fs::path(settings["file"].values.front()).lexically_normal();
  if (!draft.project.has_file(file)) {
    throw NotImportable(concat("its header, ", file, ", is not a tracked file"));
  }
  settings.set("file", file);
  const FileSelection files = files_of(draft.hook, draft.project);
  settings.set_list("paths", files.paths);
  settings.set_if_any("exclude", files.all_excluded());
  Outline& headers = draft.rule("headers")["define"];
  settings.key = draft.unused_key(headers);
  headers.children.push_back(std::move(settings));
  draft.becomes("rule", "headers");
}

}  // namespace

bool has_rule(const ConfigHook& hook) {
  return is_one_of(hook.language(), "pygrep fail") || hook.known["rule"];
}

void import_as_rule(HookDraft& draft) {
  const ConfigHook& hook = draft.hook;
  if (hook.language() == "pygrep") {
    import_pygrep(draft);
    return;
  }
  if (hook.language() == "fail") {
    import_fail(draft);
    return;
  }
  if (hook["entry"].text != (hook.known["entry"] ? hook.known["entry"].text : hook.id())) {
    throw NotImportable("the config replaces its `entry`");
  }
  const std::string& id = hook.known["rule"].text;
  require_stage(hook, id == "subject" ? "commit-msg" : "pre-commit");
  Outline settings = rule_settings(hook);
  if (hook.known["note"]) {
    draft.outcome.notes.push_back(hook.known["note"].text);
  }
  if (id == "headers") {
    import_header(draft, std::move(settings));
    return;
  }
  if (!is_one_of(id, "subject branch")) {
    add_rule_paths(draft, settings, true);
  }
  add_to_rule(draft, id, settings);
}

}  // namespace gatehouse::setup
