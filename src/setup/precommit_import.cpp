#include "setup/precommit_import.hpp"

#include "base/error.hpp"
#include "policy/policy.hpp"
#include "setup/import/importer.hpp"

namespace gatehouse::setup {
namespace {

/// The stages at which git runs a hook that Gatehouse does not have.
Strings stages_without_hook(const ConfigHook& hook) {
  Strings stages = hook.stages();
  // What a merge commit brings in is checked when it is pushed.
  std::erase_if(stages, [](const std::string& stage) {
    return is_one_of(stage, "pre-commit pre-merge-commit commit-msg pre-push manual");
  });
  return stages;
}

void require_valid(const Outline& policy) try {
  parse_policy(yaml_of(policy), "policy", {});
} catch (const UsageError&) {
  throw NotImportable("a policy cannot hold one of its arguments or dependencies");
}

/// Drops the maps that were opened and then not needed, and puts a rule's definitions last.
void tidy_rules(Outline& rules) {
  for (Outline& rule : rules.children) {
    rule.children.remove_if(
        [](const Outline& child) { return child.key == "define" && child.children.empty(); });
    rule.children.sort(
        [](const Outline& a, const Outline& b) { return a.key != "define" && b.key == "define"; });
  }
}

struct ConfigImporter {
  const std::vector<ConfigHook>& hooks;
  const ProjectFiles& project;
  /// The names in the `pre-commit` rule. Each selects every hook that has it as its id or its alias.
  Strings for_prek{};
  /// Why a hook needs prek, by its position.
  std::map<size_t, std::string> reasons{};

  /// Tries each way in turn, from the most to the least native.
  ImportedHook import_natively(const ConfigHook& hook, Outline& policy) const {
    if (hook.id().starts_with("gatehouse-") && (!hook["entry"] || hook["entry"].text == hook.id())) {
      return {hook.id(), "rule", "gatehouse", {"It calls Gatehouse, as the installed hooks do."}};
    }
    if (hook.repo == "meta") {
      throw NotImportable("it is about the pre-commit config itself");
    }
    if (hook.repo != "local" && !hook.known) {
      throw NotImportable("Gatehouse does not know this hook of " + hook.repo);
    }
    if (includes(hook["stages"].texts(), "commit-msg") && hook.stages().size() > 1) {
      throw NotImportable("it checks both files and messages");
    }
    const bool has_unconditional = std::ranges::any_of(hooks, [](const ConfigHook& other) {
      return other.always_runs() && !other.takes_files() && !has_rule(other);
    });
    std::string reason;
    for (const auto way : {import_as_rule, import_as_known_tool, import_as_script}) {
      if (way == import_as_rule && !has_rule(hook)) {
        continue;
      }
      try {
        HookDraft draft{hook, project, policy, !has_unconditional, {hook.id(), "", ""}};
        way(draft);
        require_valid(draft.policy);
        policy = std::move(draft.policy);
        return draft.outcome;
      } catch (const NotImportable& error) {
        const bool says_more = way != import_as_known_tool || contains(error.what(), "wheel");
        reason = reason.empty() && says_more ? error.what() : reason;
      }
    }
    throw NotImportable(reason);
  }

  ImportedHook import_hook(size_t index, Outline& policy) {
    const ConfigHook& hook = hooks[index];
    if (!includes(for_prek, hook.id()) && !includes(for_prek, hook.name())) {
      try {
        return import_natively(hook, policy);
      } catch (const NotImportable& error) {
        reasons[index] = error.what();
        for_prek.push_back(hook.name());
      }
    }
    const std::string reason =
        reasons.contains(index) ? reasons[index] : "another hook of the same name needs it";
    return {hook.id(), "pre-commit", hook.name(), {concat("It needs prek, because ", reason, '.')}};
  }

  /// A hook that turns out to need prek takes its earlier namesakes along, which then must not run twice.
  PrecommitImport import_all() {
    PrecommitImport result;
    size_t known = 0;
    do {
      known = for_prek.size();
      result = {};
      for (const std::string_view key : {"tools", "rules", "gates"}) {
        result.policy[key];
      }
      for (size_t i = 0; i < hooks.size(); ++i) {
        result.hooks.push_back(import_hook(i, result.policy));
      }
    } while (for_prek.size() != known);
    tidy_rules(result.policy["rules"]);
    if (!for_prek.empty()) {
      result.policy["tools"].set("prek", precommit_data()["prek"].text);
      result.policy["rules"]["pre-commit"].set_list("hooks", for_prek);
    }
    return result;
  }
};

void add_general_notes(const ConfigHook& hook, ImportedHook& outcome) {
  const Strings missing = stages_without_hook(hook);
  if (!missing.empty()) {
    if (missing == hook.stages()) {
      outcome.notes.clear();
    }
    outcome.notes.push_back(concat("Gatehouse has no git hook for the stage ", join(missing, " or "),
                                   ", so it runs there only after `prek install --hook-type ",
                                   join(missing, " --hook-type "), "`."));
  }
  if (hook.stages() == Strings{"manual"}) {
    outcome.notes.push_back(
        concat("It runs only with `gatehouse check --only ", outcome.becomes, ':', outcome.name, "`."));
  }
  const auto is_empty = [](const Node& exclude) { return exclude && exclude.text.empty(); };
  if (is_empty(hook["exclude"]) || is_empty(hook.config["exclude"])) {
    outcome.notes.emplace_back(
        "It gets no files, because pre-commit takes an empty `exclude` to match them all.");
  }
}

bool fixes_files(const ConfigHook& hook, const ImportedHook& outcome) {
  const Strings command = hook.command();
  const auto has_any = [&command](std::string_view options) {
    return std::ranges::any_of(command,
                               [options](const std::string& word) { return is_one_of(word, options); });
  };
  return !has_any("--check --check-only --dry-run --diff") &&
         (outcome.becomes == "format" || hook.known["fixes"] || has_any("--fix --write-changes --in-place"));
}

std::string verdict_on_config(const std::vector<ConfigHook>& hooks, const PrecommitImport& imported) {
  const auto with_prek =
      static_cast<size_t>(std::ranges::count(imported.hooks, "pre-commit", &ImportedHook::becomes));
  if (with_prek > 0) {
    return concat("Keep ", precommit_config_name, ", because it defines ", pluralize(with_prek, "hook"),
                  " of the `pre-commit` rule. The other hooks can be removed from it.");
  }
  if (std::ranges::any_of(hooks, [](const ConfigHook& hook) { return !stages_without_hook(hook).empty(); })) {
    return concat("Keep ", precommit_config_name, " for the stages that Gatehouse has no git hook for.");
  }
  return concat("No hook needs pre-commit or prek any more, so you can delete ", precommit_config_name, '.');
}

}  // namespace

PrecommitImport import_precommit_config(std::string_view config, const ProjectFiles& project,
                                        const TagsOfCommit& tags_of) try {
  const std::vector<ConfigHook> hooks = read_hooks(config, tags_of);
  PrecommitImport result = ConfigImporter{hooks, project}.import_all();
  for (size_t i = 0; i < hooks.size(); ++i) {
    add_general_notes(hooks[i], result.hooks[i]);
    result.has_fixers |= fixes_files(hooks[i], result.hooks[i]);
    result.commands += lower(concat(hooks[i].id(), ' ', hooks[i]["entry"].text, ' ',
                                    join(hooks[i]["additional_dependencies"].texts(), " "), '\n'));
  }
  if (!hooks.empty()) {
    result.messages.push_back(verdict_on_config(hooks, result));
  }
  return result;
} catch (const UsageError& error) {
  return {.messages = {concat("Nothing was imported: ", error.what(), '.')}};
}

Strings report_of_import(const PrecommitImport& imported) {
  Strings lines;
  if (!imported.hooks.empty()) {
    lines.push_back(
        concat("Imported ", pluralize(imported.hooks.size(), "hook"), " from ", precommit_config_name, ':'));
  }
  const std::map<std::string, std::string> nouns{
      {"format", "the formatter"}, {"lint", "the linter"}, {"rule", "the rule"}, {"gate", "the gate"}};
  for (const ImportedHook& hook : imported.hooks) {
    const std::string fate = hook.becomes == "pre-commit" ? "is listed in the `pre-commit` rule"
                             : hook.name == "gatehouse"
                                 ? "is no longer needed"
                                 : concat("is now ", nouns.at(hook.becomes), " `", hook.name, '`');
    lines.emplace_back(trim_end(concat("  ", hook.id, ' ', fate, ". ", join(hook.notes, " "))));
  }
  append(lines, imported.messages);
  return lines;
}

}  // namespace gatehouse::setup
