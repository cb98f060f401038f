#include "checks/workflow/verify.hpp"

#include "base/shell.hpp"
#include "checks/workflow/stage_gates.hpp"
#include "checks/workflow/status.hpp"
#include "engine/changes.hpp"
#include "settings/workflows.hpp"

namespace gatehouse::workflow {
namespace {

/// Where the branch starts or, if that is not known, where the change does.
git::Oids branch_starts(const Change& change) {
  const git::Oids starts =
      change.kind == Change::Kind::staged ? git::Oids() : bases_for(change, BaseFor::tests);
  return starts.empty() ? change.bases : starts;
}

struct Verifier {
  const Change& change;
  const Policy& policy;
  const Context& context;
  WorkflowsSettings settings = policy.settings_for<WorkflowsSettings>();
  std::vector<Workflow> workflows = workflows_of(policy);
  git::Oids starts = branch_starts(change);

  /// Returns nothing for a folder that holds no task. Throws LedgerError.
  std::optional<TaskStatus> open(const std::string& folder) const {
    const std::string path = ledger_path(folder);
    if (const auto file = change.tree->find_file(*change.repository, path, git::Links::inside)) {
      const Task task(change.repository, workflows, folder, file->read_text(*change.repository));
      return TaskStatus(task, task.event_for(*change.tree), *context.program);
    }
    for (const Workflow& workflow : workflows) {
      for (const std::string& artifact : workflow.plan.artifacts_through(workflow.plan.stages.size() - 1)) {
        if (change.tree->has(concat(folder, '/', artifact))) {
          throw LedgerError(
              {"workflows/no-ledger", "the task has artifacts, but no ledger",
               concat("`git add` the ledger, or create it with `", *context.program, " stage start ",
                      shell_quote(file_name_of(folder)), "`; to abandon the task, remove its whole folder"),
               path});
        }
      }
    }
    return std::nullopt;
  }

  std::vector<CommittedLedger> old_ledgers(const Task& task) const {
    return ledgers_in(*change.repository, starts, task.ledger_path());
  }

  /// A task that was finished before the branch began does not satisfy `required-for`.
  bool was_finished(const Task& task) const {
    return std::ranges::any_of(old_ledgers(task), [&](const CommittedLedger& old) {
      return Task(change.repository, workflows, task.folder(), old.ledger.text()).machine().has_passed_all();
    });
  }

  /// Finds the problems that count at any stage.
  std::vector<Finding> check_integrity(const TaskStatus& status) const {
    const Task& task = status.task();
    std::vector<Finding> findings = task.check_frozen(status.current());
    git::Oids earlier = starts;
    add_missing(earlier, change.bases);
    // A force-push must not remove a rejection.
    add_missing(earlier, bases_for(change, BaseFor::gate_inputs));
    for (const git::Commit& commit : change.commits) {
      earlier.push_back(*commit.oid);
    }
    if (auto finding = task.check_append_only(earlier)) {
      findings.push_back(std::move(*finding));
    }
    const bool is_new = !starts.empty() && old_ledgers(task).empty();
    if (const std::string missing =
            is_new ? task.ledger().plan().missing_requirement(task.workflow().plan) : "";
        !missing.empty()) {
      findings.push_back({"workflows/other-workflow",
                          concat("the policy requires ", missing, ", but the task was started without that"),
                          "start again under another name", task.ledger_path(), 1});
    }
    return findings;
  }

  /// Under `signed-reviews`, checks the approvals that the branch adds.
  void check_signatures(const Task& task, std::vector<Finding>& findings) const {
    if (!settings.signed_reviews || !change.head || starts.empty()) {
      return;
    }
    const std::string path = task.ledger_path();
    const auto signer_of = [&](const Event& event) {
      const auto commit = commit_adding(*change.repository, change.head->hex, event.hash, path);
      return commit ? identity_key(trusted_signer_of(*change.repository, *commit)) : "";
    };
    const auto old = old_ledgers(task);
    const std::vector<Event>& events = task.ledger().events();
    std::set<std::string> authors;
    for (size_t i = old.empty() ? 0 : old.front().ledger.events().size(); i < events.size(); ++i) {
      const Event& event = events[i];
      if (event.kind == Event::Kind::submit) {
        authors.insert(signer_of(event));
      }
      if (event.kind != Event::Kind::review || !event.approves) {
        continue;
      }
      if (const std::string signer = signer_of(event); signer.empty() || signer != identity_key(event.by)) {
        findings.push_back({"workflows/unsigned-review",
                            "the commit that adds this review has no trusted signature of " + event.by,
                            "have the reviewer commit it with `git commit -S`, and give git the reviewers' "
                            "keys, for example with gpg.ssh.allowedSignersFile",
                            path, event.line});
      } else if (authors.contains(signer)) {
        findings.push_back(
            {"workflows/self-review", event.by + " has signed both a submission and this review",
             "have the author commit the ledger before someone else reviews", path, event.line});
      }
    }
  }
};

/// Whether the change is about to become part of a branch that others build on.
bool is_being_merged(const RuleInput& input) {
  const Change& change = input.change;
  if (change.pull_request) {
    return !change.pull_request->is_draft;
  }
  return change.push && git::Branches(*change.repository, input.policy.trunk, input.policy.long_lived,
                                      change.push->remote, change.push->branches())
                            .is_mainline(change.head_name);
}

/// Any program could write a ledger, so CI runs the gates that complete a task again.
void confirm_final_gates(const Task& task, const RuleInput& input, Result& result) {
  if (!input.context.is_trusted()) {
    result.findings.push_back(
        note("workflows/not-rerun", concat("the results in the ledger of ", task.name(),
                                           " are not confirmed, because ", input.context.untrusted_reason)));
    return;
  }
  Change whole = change_of_whole_tree(*input.change.repository, input.change.head);
  whole.fork = input.change.fork;
  Strings confirmed;
  for (const Result& gate : run_final_gates(task, whole, input.policy, input.context).results) {
    if (gate.status == Status::pass) {
      confirmed.push_back(gate.rule);
      continue;
    }
    Finding finding = gate.findings.empty() ? note("", "it was left out")
                                            : std::ranges::max(gate.findings, {}, &Finding::level);
    finding.code = has_failed(gate) ? "workflows/rerun-failed" : "workflows/not-rerun";
    finding.message =
        concat("the ledger says that ", gate.rule, " passed, but ",
               has_failed(gate) ? "it fails here: " : "CI cannot confirm that: ", finding.message);
    finding.level = gate.status == Status::skipped ? Level::warn : Level::error;
    finding.path = task.ledger_path();
    finding.line = 0;
    result.findings.push_back(std::move(finding));
  }
  if (!confirmed.empty()) {
    result.summary += concat(", and ", join(confirmed, " and "), " passed again");
  }
}

/// Checks how far a task has come, if the branch has added events to it.
void check_progress(const Verifier& verifier, const TaskStatus& status, const RuleInput& input,
                    Result& result) {
  // A merge creates commits that no reviewer has signed, and brings trunk's other changes into the code.
  const bool is_merged = input.context.trigger == Trigger::ci && !input.change.pull_request;
  if (!is_merged) {
    verifier.check_signatures(status.task(), result.findings);
  }
  result.summary += concat(result.summary.empty() ? "" : "; ", status.headline());
  if (status.state() != TaskState::complete) {
    Finding& finding = result.findings.emplace_back(status.incomplete_finding());
    if (status.state() == TaskState::stale) {
      finding.level = is_merged ? Level::warn : Level::error;
    } else if (!verifier.settings.require_complete || !is_being_merged(input)) {
      // An unfinished task has to be pushed before a reviewer can fetch it.
      finding.level = std::exchange(finding.blocks, false) ? Level::warn : Level::note;
    }
  } else if (input.change.pull_request) {
    confirm_final_gates(status.task(), input, result);
  }
}

Result check_workflows(const RuleInput& input, const WorkflowsSettings& settings) {
  const Change& change = input.change;
  const Verifier verifier{change, input.policy, input.context, settings};
  const bool is_range = change.kind == Change::Kind::range;
  git::ChangedFiles files = verifier.starts == change.bases
                                ? *change.files
                                : changed_files(*change.repository, verifier.starts, change.head);
  const Globs required(settings.required_for);
  Strings without_task;
  for (const git::ChangedFile& file : files) {
    if (is_range && !file.is_deleted() && required.matches(file.path)) {
      without_task.push_back(file.path);
    }
  }
  files.insert(files.end(), change.files->begin(), change.files->end());
  std::set<std::string> folders;
  for (const git::ChangedFile& file : files) {
    folders.insert(task_folder_of(file.path, verifier.workflows));
    // Moving an artifact away also changes its task.
    for (const git::Entry& origin : file.origins) {
      folders.insert(task_folder_of(origin.path, verifier.workflows));
    }
  }
  std::erase_if(folders, [&](const auto& folder) {
    return folder.empty() || !input.rule.filter.selects(ledger_path(folder));
  });

  Result result;
  WorkflowsData data;
  bool has_task = false;
  for (const std::string& folder : folders) {
    try {
      const auto status = verifier.open(folder);
      if (status) {
        append(result.findings, verifier.check_integrity(*status));
      }
      if (!status || !is_range || status->task().is_unchanged_since(verifier.starts)) {
        continue;
      }
      check_progress(verifier, *status, input, result);
      data.tasks.push_back(*status);
      if (!without_task.empty() && !verifier.was_finished(status->task())) {
        has_task = true;
        std::erase_if(without_task, [&](const std::string& path) { return status->task().is_code(path); });
      }
    } catch (const LedgerError& error) {
      result.findings.push_back(error.finding);
    }
  }
  if (!without_task.empty()) {
    result.findings.push_back(
        {.code = "workflows/required",
         .message = "a change to this file must go through a workflow",
         .hint = has_task ? "add the file to the workflow's `code`, which leaves it out"
                          : concat("start a task with `", *input.context.program, " stage start NAME`"),
         .path = without_task.front(),
         .level = is_being_merged(input) ? Level::error : Level::warn});
  }
  result.data = RuleData(std::move(data));
  return result;
}

Result verify_task(const Verifier& verifier, const TaskStatus& status, const VerifyOptions& options) {
  std::vector<Finding> findings = verifier.check_integrity(status);
  verifier.check_signatures(status.task(), findings);
  Result result = status.result(std::move(findings));
  // Trunk keeps changing after a task has been merged.
  if (status.state() == TaskState::stale && options.task.empty() &&
      status.task().is_unchanged_since(verifier.starts)) {
    result.findings.push_back(status.merged_note());
  } else if (status.state() != TaskState::complete) {
    const bool is_allowed = status.state() == TaskState::in_progress && !options.requires_complete;
    result.findings.emplace_back(status.incomplete_finding()).level = is_allowed ? Level::note : Level::error;
  }
  result.update_status(Level::error);
  return result;
}

}  // namespace

Report verify_tasks(const Change& change, const Policy& policy, const Context& context,
                    const VerifyOptions& options) {
  const Verifier verifier{change, policy, context};
  std::set<std::string> folders;
  for (const git::Entry& entry : change.tree->entries()) {
    folders.insert(task_folder_of(entry.path, verifier.workflows));
  }
  Report report{.head = change.head};
  for (const std::string& folder : folders) {
    try {
      const bool is_wanted =
          options.task.empty() ? !folder.empty() : lower(file_name_of(folder)) == lower(options.task);
      if (const auto status = is_wanted ? verifier.open(folder) : std::nullopt) {
        if (options.rerun_on && status->task().machine().has_passed_all()) {
          append(report.results,
                 std::move(run_final_gates(status->task(), *options.rerun_on, policy, context).results));
        }
        report.results.push_back(verify_task(verifier, *status, options));
      }
    } catch (const LedgerError& error) {
      report.results.push_back(result_of(error));
    }
  }
  if (report.results.empty()) {
    throw Blocked(concat("the commit has no ledger", options.task.empty() ? "" : " of " + options.task,
                         "; commit it, or start a task with `", *context.program, " stage start NAME`"));
  }
  return report;
}

}  // namespace gatehouse::workflow

namespace gatehouse {

Rule workflows_rule() {
  return make_rule(Reads::records, workflow::check_workflows);
}

}  // namespace gatehouse
