#include "checks/workflow/status.hpp"

#include "base/shell.hpp"
#include "gates/benchmark/speed_report.hpp"
#include "settings/workflows.hpp"

namespace gatehouse::workflow {
namespace {

std::string variant_state(const Variant& variant) {
  if (!variant.submission) {
    return "open";
  }
  return variant.submission->gates_passed() ? "passed" : variant.is_valid() ? "slow" : "invalid";
}

struct TreeRow {
  const Variant* variant;
  /// The lines that are drawn before the variant, and before its children.
  std::string margin;
  std::string child_margin;
};

/// Puts each variant below its parent. It does not recurse, because a ledger can be very long.
std::vector<TreeRow> as_tree(const std::vector<Variant>& variants) {
  std::map<std::string, std::vector<const Variant*>> children;
  for (const Variant& variant : variants) {
    children[variant.parent].push_back(&variant);
  }
  std::vector<TreeRow> rows;
  for (auto pending = variants.empty() ? rows : std::vector<TreeRow>{{variants.data(), "", ""}};
       !pending.empty();) {
    const TreeRow& row = rows.emplace_back(pending.back());
    pending.pop_back();
    const auto& below = children[row.variant->name];
    for (size_t i = below.size(); i > 0; --i) {
      const bool is_last = i == below.size();
      pending.push_back({below[i - 1], row.child_margin + (is_last ? "└ " : "├ "),
                         row.child_margin + (is_last ? "  " : "│ ")});
    }
  }
  return rows;
}

Table variant_table(const StateMachine& machine) {
  Table table{
      .name_columns = 3, .rows = {{"variant", "state", "strategy", "slowest shape"}}, .margins = {""}};
  const Variant* best = machine.best_variant();
  for (const auto& [variant, margin, child_margin] : as_tree(machine.variants())) {
    table.rows.push_back({variant->name, variant_state(*variant) + (variant == best ? ", best" : ""),
                          variant->strategy, speed_text(variant->ratio())});
    table.margins.push_back(margin);
    table.bars.push_back(speed_bar(variant->ratio()));
  }
  return table;
}

}  // namespace

TaskStatus::TaskStatus(Task task, Event current, std::string program)
    : task_(std::move(task)), current_(std::move(current)), program_(std::move(program)) {
  if (const Event* submitted = machine().under_review()) {
    // A submission whose files have changed has to be made again, unless this stage only reviews.
    const bool can_be_reviewed = machine().stage().is_review_only() || submitted->has_same_files(current_);
    state_ = can_be_reviewed ? TaskState::awaiting_review : TaskState::in_progress;
  } else if (machine().has_passed_all() && missing_artifacts().empty()) {
    const Event* last = machine().final_submission(current_.code);
    if (machine().gates().empty()) {
      state_ = TaskState::complete;
    } else if (last != nullptr ? last->gates_passed() : machine().open_variant() == nullptr) {
      state_ = last == nullptr || ran_under_other_settings(*last) ? TaskState::stale : TaskState::complete;
    }
  }
}

Strings TaskStatus::missing_artifacts() const {
  Strings missing;
  for (const std::string& artifact : machine().artifacts()) {
    if (!current_.artifacts.contains(artifact)) {
      missing.push_back(task_.path_of(artifact));
    }
  }
  return missing;
}

bool TaskStatus::ran_under_other_settings(const Event& submission) const {
  const auto& digests = task_.workflow().settings_digests;
  return std::ranges::any_of(submission.gates, [&digests](const GateOutcome& outcome) {
    return !digests.contains(outcome.gate) || digests.at(outcome.gate) != outcome.settings_digest;
  });
}

std::string TaskStatus::headline() const {
  const Plan& plan = machine().plan();
  if (state_ == TaskState::complete || state_ == TaskState::stale) {
    return concat(task_.name(), " has passed every stage of ", plan.workflow,
                  state_ == TaskState::stale ? ", but not with the current code and settings" : "");
  }
  return concat(task_.name(), " is at ", machine().stage().name, ", stage ", machine().index() + 1, " of ",
                plan.stages.size(), " of ", plan.workflow);
}

bool TaskStatus::needs_new_variant() const {
  return state_ == TaskState::in_progress && missing_artifacts().empty() && machine().stage().has_variants &&
         !machine().variants().empty() && machine().open_variant() == nullptr;
}

std::string TaskStatus::next_command() const {
  const auto command = [this](std::string_view action, std::string_view options) {
    return concat(program_, " stage ", action, ' ', shell_quote(task_.name()), options);
  };
  if (state_ == TaskState::complete && machine().open_variant() == nullptr) {
    return "";
  }
  if (state_ == TaskState::awaiting_review) {
    return command("review", machine().under_review()->has_same_files(current_) ? " --approve"
                                                                                : " --reject --note TEXT");
  }
  return needs_new_variant() ? command("variant", " NAME --strategy TEXT") : command("submit", "");
}

std::string TaskStatus::next_step() const {
  const std::string command = concat('`', next_command(), '`');
  if (state_ == TaskState::awaiting_review) {
    const Event& submitted = *machine().under_review();
    return submitted.has_same_files(current_)
               ? concat("have someone other than the author run ", command, ", or `--reject --note TEXT`")
               : concat("revert the edits made since ", git::Oid(submitted.commit).abbreviated(),
                        " was submitted, or have a reviewer run ", command);
  }
  if (needs_new_variant()) {
    return "try another variant with " + command;
  }
  const Strings missing = missing_artifacts();
  const Variant* open = machine().open_variant();
  return concat(!missing.empty()        ? concat("write and commit ", join(missing, " and "), ", then ")
                : machine().rejection() ? "commit a revision, then "
                : open != nullptr       ? concat("commit the code of ", open->name, ", then ")
                                        : "",
                "run ", command);
}

Finding TaskStatus::incomplete_finding() const {
  Finding finding{"workflows/incomplete", "the task is not complete: " + headline(), next_step(),
                  task_.ledger_path()};
  if (state_ == TaskState::awaiting_review) {
    finding.code = "workflows/no-review";
    finding.message = machine().stage().name + " is waiting for a review";
    finding.blocks = true;
  } else if (state_ == TaskState::stale) {
    const Event* last = machine().final_submission(current_.code);
    finding.code = "workflows/stale";
    if (ran_under_other_settings(last != nullptr ? *last : task_.ledger().events().back())) {
      finding.message = "the gates ran under other settings, or another `code`, than this policy has";
      finding.hint += " under this policy; CI uses the base's policy, so merge a change to the policy first";
    } else {
      finding.message = concat("the code has changed since ", join(machine().gates(), " and "), " passed");
      finding.hint += ", and commit the ledger; that does not reopen any review";
    }
  }
  return finding;
}

Finding TaskStatus::merged_note() const {
  return note("workflows/landed", task_.name() + " has been merged, and the code has changed since");
}

std::vector<GateEvidence> TaskStatus::evidence() const {
  Event shown;
  for (const Event& event : task_.ledger().events()) {
    if (!event.gates.empty() &&
        (shown.gates.empty() || event.code == current_.code || shown.code != current_.code)) {
      shown = event;
    }
  }
  std::vector<GateEvidence> evidence;
  for (const GateOutcome& outcome : shown.gates) {
    const char* status = outcome.passed ? "pass" : "fail";
    evidence.push_back({gate_id(outcome.gate), shown.code == current_.code ? status : "stale",
                        outcome.summary, outcome.hardware, task_.ledger_path()});
  }
  return evidence;
}

Strings TaskStatus::stage_cells(size_t stage) const {
  const bool has_passed = stage < machine().index() || state_ == TaskState::complete;
  const std::string_view state = has_passed                  ? "passed"
                                 : stage > machine().index() ? "later"
                                                             : name_of(state_);
  const auto& submission = machine().state_of(stage).submission;
  return {machine().plan().stages[stage].name, std::string(state), submission ? submission->by : ""};
}

Result TaskStatus::result(std::vector<Finding> findings) const {
  Result result{.rule = std::string(WorkflowsSettings::id),
                .findings = std::move(findings),
                .data = RuleData(*this),
                .summary = headline()};
  Table stages{.name_columns = 4, .rows = {{"stage", "state", "submitted by", "approved by"}}};
  for (size_t i = 0; i < machine().plan().stages.size(); ++i) {
    stages.rows.emplace_back(stage_cells(i)).push_back(join(machine().state_of(i).approvers, ", "));
  }
  result.tables = {std::move(stages)};
  if (!machine().variants().empty()) {
    result.tables.push_back(variant_table(machine()));
  }
  if (const auto& rejection = machine().rejection()) {
    result.findings.push_back(
        note("workflows/rejected",
             concat(rejection->by, " has rejected the submission in ", rejection->stage, ':')));
    result.findings.back().detail = rejection->text;
  }
  return result;
}

Record TaskStatus::summary_record() const {
  const Variant* best = machine().best_variant();
  return {{"work", task_.name()},
          {"workflow", machine().plan().workflow},
          {"ledger", task_.ledger_path()},
          {"stage", machine().stage().name},
          {"state", std::string(name_of(state_))},
          {"next", next_command()},
          {"best", best != nullptr ? best->name : ""}};
}

Record TaskStatus::record() const {
  Records stages;
  for (size_t i = 0; i < machine().plan().stages.size(); ++i) {
    const Strings cells = stage_cells(i);
    stages.push_back({{"name", cells[0]},
                      {"state", cells[1]},
                      {"submitted_by", cells[2]},
                      {"approved_by", machine().state_of(i).approvers}});
  }
  Records variants;
  for (const auto& [variant, margin, child_margin] : as_tree(machine().variants())) {
    variants.push_back({{"name", variant->name},
                        {"parent", variant->parent},
                        {"strategy", variant->strategy},
                        {"state", variant_state(*variant)},
                        {"ratio", variant->ratio()},
                        {"commit", variant->submission ? variant->submission->commit : ""}});
  }
  Record all = summary_record();
  all.insert({{"stages", stages}, {"variants", variants}, {"evidence", records_of(evidence())}});
  return all;
}

Record GateEvidence::record() const {
  return {
      {"rule", rule}, {"status", status}, {"summary", summary}, {"hardware", hardware}, {"source", source}};
}

std::vector<GateEvidence> WorkflowsData::evidence() const {
  std::vector<GateEvidence> all;
  for (const TaskStatus& task : tasks) {
    append(all, task.evidence());
  }
  return all;
}

Record WorkflowsData::record() const {
  auto summaries = transformed<Records>(tasks, &TaskStatus::summary_record);
  return {{"works", summaries}, {"evidence", records_of(evidence())}};
}

Result result_of(const LedgerError& error) {
  Result result{.rule = std::string(WorkflowsSettings::id), .findings = {error.finding}};
  result.update_status(Level::error);
  return result;
}

}  // namespace gatehouse::workflow
