#include "ci/self_exemption.hpp"

#include "checks/registry.hpp"
#include "ci/edited_inputs.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"
#include "report/wording.hpp"

namespace gatehouse::ci {
namespace {

const std::string accepting_label = "policy-change";

Change with_old_configs(const Change& change, const EditedInputs& inputs) {
  const git::ScratchIndex index(*change.repository);
  index.read_tree(*change.head);
  index.put(inputs.configs);
  Change reverted =
      change_of_range(*change.repository, index.commit({*change.head}), {change.commits, change.bases});
  reverted.fork = change.fork;
  reverted.pull_request = change.pull_request;
  reverted.is_for_author = true;
  return reverted;
}

/// The errors that the check finds with the old configs, but that `actual` does not have.
Strings hidden_errors(const Change& change, const EditedInputs& inputs, const Result& actual, Policy policy,
                      Context context) {
  const Change reverted = with_old_configs(change, inputs);
  // A gate's `paths` may leave the config out of its cache key, and the two runs must not share a cached
  // pass.
  for (Gate& gate : policy.gates) {
    gate.settings.env["GATEHOUSE_OLD_CONFIG"] = reverted.repository->tree_of(*reverted.head).hex;
  }
  context.only = {inputs.check};
  const Report report = run_checks(reverted, policy, all_rules(), context);
  const Result* result = report.find(inputs.check);
  Strings errors;
  for (const Finding& finding : result != nullptr ? result->findings : std::vector<Finding>()) {
    const auto is_same = [&finding](const Finding& other) {
      return other.is_error() && other.code == finding.code && other.path == finding.path;
    };
    if (finding.is_error() && std::ranges::none_of(actual.findings, is_same)) {
      errors.push_back(location_prefix(finding) + finding.message);
    }
  }
  return errors;
}

bool has_run_fully(const Result* result) {
  return result != nullptr && result->status != Status::skipped &&
         std::ranges::none_of(result->findings,
                              [](const Finding& finding) { return finding.blocks || finding.is_not_run; });
}

Finding self_exempt_finding(const Change& change, const EditedInputs& inputs, const Strings& errors) {
  auto paths = transformed<Strings>(inputs.configs, &git::Entry::path);
  Finding finding{.code = "policy/self-exempt",
                  .message = concat("without this change's edit to ", join(paths, " and "), ", ",
                                    inputs.check, " would refuse it"),
                  .path = paths.front(),
                  .detail = join(errors, "\n")};
  if (!change.pull_request) {
    // A push or a merge group has no labels, although its pull request may have had this one.
    finding.level = Level::warn;
  } else if (!change.pull_request->label_among({accepting_label}).empty()) {
    finding.level = Level::note;
    finding.message += concat("; the label `", accepting_label, "` accepts that");
  } else {
    finding.hint = concat("revert that edit and fix the findings, or ask a maintainer to add the label `",
                          accepting_label, '`');
  }
  return finding;
}

}  // namespace

std::vector<Finding> check_self_exemption(const Target& target, const Policy& policy, const Report& report,
                                          const Context& context) {
  std::vector<Finding> findings;
  std::map<std::string, std::string> checks_by_path;
  for (const EditedInputs& inputs : find_edited_inputs(target.change, *target.merge_base, policy)) {
    for (const std::string& path : inputs.paths_to_review) {
      checks_by_path.emplace(path, inputs.check);
    }
    const Result* actual = report.find(inputs.check);
    if (!inputs.configs.empty() && has_run_fully(actual)) {
      if (const Strings errors = hidden_errors(target.change, inputs, *actual, policy, context);
          !errors.empty()) {
        findings.push_back(self_exempt_finding(target.change, inputs, errors));
      }
    }
  }
  for (const auto& [path, check] : checks_by_path) {
    if (std::ranges::count(findings, path, &Finding::path) == 0) {
      findings.push_back(
          {.code = "policy/input-changed",
           .message = concat(check, " uses this file, and the change edits it; review the edit"),
           .path = path,
           .level = Level::note});
    }
  }
  return findings;
}

}  // namespace gatehouse::ci
