#include "engine/rule.hpp"
#include "checks/workflow/audit.hpp"
#include "checks/workflow/gates.hpp"
#include "engine/changes.hpp"
#include "git/branches.hpp"

namespace gatehouse {
namespace workflow {
namespace {

/// Whether the change is about to become part of a branch that others build on.
bool is_landing(const RuleInput& input) {
  const Change& change = input.change;
  if (change.pull_request) {
    return !change.pull_request->is_draft;
  }
  return change.push && git::Branches(*change.repository, input.policy.trunk, input.policy.long_lived,
                                      change.push->remote, change.push->branches())
                            .is_mainline(change.head_name);
}

/// A merge makes commits that no reviewer has signed, and brings trunk's other changes into the code.
bool has_landed(const RuleInput& input) {
  return input.context.trigger == Trigger::ci && !input.change.pull_request;
}

/// What to say of a work of this branch that is not complete.
std::optional<Finding> verdict_on(const Standing& standing, const RuleInput& input) {
  if (standing.state() == Standing::State::complete) {
    return std::nullopt;
  }
  Finding finding = standing.shortcoming();
  if (standing.state() == Standing::State::stale) {
    finding.level = has_landed(input) ? Level::warn : Level::error;
  } else if (!input.yaml["require-complete"].flag() || !is_landing(input)) {
    // A reviewer has to fetch the work in order to review it.
    finding.level = std::exchange(finding.blocks, false) ? Level::warn : Level::note;
  }
  return finding;
}

/// Any program can write a ledger, so CI does not take its word for the results that complete a work.
void rerun_final_gates(const Work& work, const RuleInput& input, Result& result) {
  const Change& change = input.change;
  if (!input.context.untrusted_reason.empty()) {
    result.findings.push_back(
        note("workflows/not-rerun", concat("the results in the ledger of ", work.name(),
                                           " are not confirmed, as ", input.context.untrusted_reason)));
    return;
  }
  Change whole = change_of_whole_tree(*change.repository, change.head);
  whole.fork = change.fork;
  const Report report = run_final_gates_of(work, whole, input.policy, input.context);
  Strings confirmed;
  for (const Result& gate : report.results) {
    if (gate.status == Status::pass) {
      confirmed.push_back(gate.rule);
      continue;
    }
    const auto weightiest = std::ranges::max_element(gate.findings, {}, &Finding::level);
    Finding finding = weightiest != gate.findings.end() ? *weightiest : note("", "it was left out");
    const bool has_failed = gate.status == Status::fail || gate.status == Status::warn;
    finding.code = has_failed ? "workflows/rerun-failed" : "workflows/not-rerun";
    finding.message =
        concat("the ledger says that ", gate.rule, " passed, ",
               has_failed ? "but it fails here: " : "and CI cannot confirm that: ", finding.message);
    finding.level = gate.status == Status::skipped ? Level::warn : Level::error;
    finding.path = work.path_of(ledger_file_name);
    finding.line = 0;
    result.findings.push_back(std::move(finding));
  }
  if (!confirmed.empty()) {
    result.summary += concat(", and ", join(confirmed, " and "), " passed again");
  }
}

void audit_work(const Audit& audit, const Work& work, const RuleInput& input, Result& result) {
  const Standing standing = audit.standing_of(work);
  std::ranges::move(audit.faults(work, standing), std::back_inserter(result.findings));
  if (input.change.kind != Change::Kind::range || audit.is_old(work)) {
    return;
  }
  if (!has_landed(input)) {
    std::ranges::move(audit.unsigned_reviews(work), std::back_inserter(result.findings));
  }
  if (auto finding = verdict_on(standing, input)) {
    result.findings.push_back(std::move(*finding));
  }
  result.summary += concat(result.summary.empty() ? "" : "; ", standing.headline());
  if (input.change.pull_request && standing.state() == Standing::State::complete) {
    rerun_final_gates(work, input, result);
  }
  result.untyped_lists["works"].push_back(standing.facts());
  std::ranges::move(standing.evidence(), std::back_inserter(result.untyped_lists["evidence"]));
}

}  // namespace
}  // namespace workflow

Result check_workflows(const RuleInput& input) {
  const workflow::Audit audit(input.change, input.policy, *input.context.program);
  Result result{.rule = "workflows", .untyped_lists = {{"works", {}}, {"evidence", {}}}};
  Strings uncovered = input.change.kind == Change::Kind::range ? audit.paths_needing_work() : Strings{};
  bool has_work = false;
  for (const std::string& folder : audit.touched_folders()) {
    try {
      if (const auto work = audit.open(folder)) {
        workflow::audit_work(audit, *work, input, result);
        if (!uncovered.empty() && !audit.is_old(*work) && !audit.had_passed(*work)) {
          has_work = true;
          std::erase_if(uncovered, [&work](const std::string& path) { return work->is_code(path); });
        }
      }
    } catch (const workflow::Unusable& error) {
      result.findings.push_back(error.finding);
    }
  }
  if (!uncovered.empty()) {
    result.findings.push_back(
        {.code = "workflows/required",
         .message = "a change to this file must go through a workflow",
         .hint = has_work ? "the workflow's `code` leaves it out; add it there"
                          : concat("begin one with `", *input.context.program, " stage start NAME`"),
         .path = uncovered.front(),
         .level = workflow::is_landing(input) ? Level::error : Level::warn});
  }
  return result;
}

Rule workflows_rule() {
  return {"workflows", Reads::records, check_workflows};
}

}  // namespace gatehouse
