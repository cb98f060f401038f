#include "checks/lint/rule.hpp"
#include "checks/messages/pre_commit_hooks.hpp"

namespace gatehouse {
namespace {

/// prek selects the files. This only avoids starting it, or fetching the hook, where it would select none.
Strings globs_of(const pre_commit::Hook& hook) try {
  const Pattern compiled(hook.files);
  return {hook.files.empty() || contains(hook.files, "{,") ? "*" : concat(regex_prefix, hook.files)};
} catch (const UsageError&) {
  return {"*"};
}

/// Each hook is a linter whose command is prek. Nothing if it has no stage that gets files.
std::optional<lint::Linter> linter_for(const pre_commit::Hook& hook, const RuleInput& input,
                                       Result& problems) {
  LintSettings::Define definition;
  definition.name = hook.name;
  const Strings globs = globs_of(hook);
  definition.files.assign(globs.begin(), globs.end());
  const Globs selected(globs);
  if (!input.context.wants(hook.full_id()) ||
      std::ranges::none_of(
          input.files, [&selected](const git::ChangedFile* file) { return selected.matches(file->path); })) {
    return std::nullopt;
  }
  const Strings stages =
      input.context.runs(hook.full_id()) ? stages_of(hook, input, problems) : Strings{"pre-commit"};
  const Strings wanted{"pre-commit", "pre-push", "pre-merge-commit", "manual"};
  const auto stage = std::ranges::find_first_of(wanted, stages);
  if (stage == wanted.end()) {
    return std::nullopt;
  }
  if (*stage != "pre-commit") {
    definition.when =
        *stage == "manual" ? List<Trigger>{Trigger::manual} : List<Trigger>{Trigger::push, Trigger::ci};
  }
  const Strings command = prek_command(hook, *stage, input.context);
  definition.command.assign(command.begin(), command.end());
  definition.path_prefix = "--files=";
  definition.env = {{"SKIP", ""}, {"PREK_SKIP", ""}};
  lint::Linter linter(definition, PreCommitSettings::id, true);
  linter.takes_any_path = true;
  return linter;
}

Result check_pre_commit(const RuleInput& input, const PreCommitSettings& settings) {
  Result others = pre_commit::check_messages(input, settings);
  std::vector<lint::Linter> linters;
  for (const pre_commit::Hook& hook :
       pre_commit::find_hooks(settings, *input.change.repository, *input.change.tree)) {
    if (auto linter = linter_for(hook, input, others)) {
      linters.push_back(std::move(*linter));
    }
  }
  Result result = run_linters(input, linters, {settings.whole_tree, settings.timeout});
  append(result.findings, others.findings);
  return result;
}

}  // namespace

Rule pre_commit_rule() {
  Rule rule = make_rule(Reads::files, check_pre_commit);
  rule.copies_files = true;
  return rule;
}

}  // namespace gatehouse
