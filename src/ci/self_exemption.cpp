#include "ci/self_exemption.hpp"

#include "checks/registry.hpp"
#include "ci/edited_inputs.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"

namespace gatehouse::ci {
namespace {

const std::string accepting_label = "policy-change";

/// The same change without its edits to the configs.
Change without_edits_to(const EditedInputs& inputs, const Change& change) {
  const git::Repository& repository = *change.repository;
  std::vector<git::Entry> entries;
  for (const auto& [path, entry] : inputs.configs) {
    entries.push_back(entry);
  }
  const git::ScratchIndex index(repository);
  index.read_tree(*change.head);
  index.put(entries);
  Change other = change_of_range(repository, index.commit({*change.head}), {change.commits, change.bases});
  other.fork = change.fork;
  other.pull_request = change.pull_request;
  other.is_for_author = true;
  return other;
}

bool is_refusal(const Finding& finding) {
  return finding.level == Level::error && !finding.blocks;
}

/// What the check refuses with the old config, and does not refuse as it is.
Strings hidden_refusals(const EditedInputs& inputs, const Result& actual, const Target& target, Policy policy,
                        Context context) {
  const Change change = without_edits_to(inputs, target.change);
  // A gate's `paths` may leave the config out, and then the two runs must still not share a pass.
  for (Gate& gate : policy.gates) {
    gate.settings.env["GATEHOUSE_OLD_CONFIG"] = change.repository->tree_of(*change.head).hex;
  }
  context.only = {inputs.check};
  const Report other = run_checks(change, policy, all_rules(), context);
  const auto result = std::ranges::find(other.results, inputs.check, &Result::rule);
  Strings lines;
  for (const Finding& finding : result != other.results.end() ? result->findings : std::vector<Finding>()) {
    const auto is_same = [&finding](const Finding& one) {
      return is_refusal(one) && one.code == finding.code && one.path == finding.path;
    };
    if (is_refusal(finding) && std::ranges::none_of(actual.findings, is_same)) {
      lines.push_back(concat(finding.path, finding.line > 0 ? concat(':', finding.line) : "",
                             finding.path.empty() ? "" : ": ", finding.message));
    }
  }
  return lines;
}

bool has_judged_all(const Result& result) {
  return result.status != Status::skipped &&
         std::ranges::none_of(result.findings,
                              [](const Finding& finding) { return finding.blocks || finding.is_not_run; });
}

Finding self_exemption(const EditedInputs& inputs, const Strings& refusals, const Target& target) {
  Strings paths;
  std::ranges::transform(inputs.configs, std::back_inserter(paths),
                         [](const auto& config) { return config.first; });
  Finding finding{
      .code = "policy/self-exempt",
      .message = concat("without this change's edit to ", join(paths, " and "), ", ", inputs.check,
                        " would refuse it"),
      .hint = concat("take that edit out and mend the findings, or have a maintainer add the label `",
                     accepting_label, '`'),
      .path = inputs.configs.begin()->first,
      .detail = join(refusals, "\n")};
  const std::optional<PullRequestInfo>& proposal = target.change.pull_request;
  if (!proposal) {
    // A push or a merge group has no label, though its pull request may have had one.
    finding.level = Level::warn;
    finding.hint = "";
  } else if (!proposal->label_among({accepting_label}).empty()) {
    finding.level = Level::note;
    finding.message += concat("; the label `", accepting_label, "` accepts that");
    finding.hint = "";
  }
  return finding;
}

}  // namespace

std::vector<Finding> judge_edited_inputs(const Target& target, const Policy& policy, const Report& report,
                                         const Context& context) {
  std::vector<Finding> findings;
  std::map<std::string, std::string> readers;
  for (const EditedInputs& inputs : edited_inputs(target.change, *target.start, policy)) {
    for (const std::string& path : inputs.scripts) {
      readers.emplace(path, inputs.check);
    }
    for (const auto& [path, old] : inputs.configs) {
      if (inputs.is_sure) {
        readers.emplace(path, inputs.check);
      }
    }
    const auto actual = std::ranges::find(report.results, inputs.check, &Result::rule);
    if (inputs.configs.empty() || actual == report.results.end() || !has_judged_all(*actual)) {
      continue;
    }
    if (const Strings refusals = hidden_refusals(inputs, *actual, target, policy, context);
        !refusals.empty()) {
      findings.push_back(self_exemption(inputs, refusals, target));
    }
  }
  for (const auto& [path, check] : readers) {
    if (std::ranges::find(findings, path, &Finding::path) == findings.end()) {
      findings.push_back(note("policy/input-changed",
                              concat(check, " uses this file as the change has it, so review the edit")));
      findings.back().path = path;
    }
  }
  return findings;
}

}  // namespace gatehouse::ci
