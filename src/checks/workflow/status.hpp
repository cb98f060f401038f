#pragma once

// The state of a task given its current files, and what to do next.

#include "checks/workflow/task.hpp"
#include "model/result.hpp"

namespace gatehouse::workflow {

/// A task is `stale` if every stage has passed, but for other code or under other settings.
enum class TaskState { in_progress, awaiting_review, stale, complete };

constexpr auto names_of(TaskState /*type*/) {
  return std::to_array<std::string_view>({"in-progress", "awaiting-review", "stale", "complete"});
}

/// The result of a gate, as a ledger has recorded it.
struct GateEvidence {
  std::string rule;
  /// "pass", "fail" or "stale".
  std::string status;
  std::string summary;
  std::string hardware;
  /// The path of the ledger.
  std::string source;

  Record record() const;
};

/// Also the figures of a `gatehouse stage` command.
class TaskStatus {
 public:
  /// `current` comes from Task::event_for(). `program` is how the user can call gatehouse.
  TaskStatus(Task task, Event current, std::string program);

  const Task& task() const { return task_; }
  const Event& current() const { return current_; }
  TaskState state() const { return state_; }
  /// For example "softmax is at sketch, stage 2 of 5 of kernel-port".
  std::string headline() const;
  /// Empty if there is nothing left to do.
  std::string next_command() const;
  /// That command, together with what has to be done before it.
  std::string next_step() const;
  /// Says why the task is not complete. It must not be called for a complete task.
  Finding incomplete_finding() const;
  /// Replaces that finding for a stale task that was merged before the current branch began.
  Finding merged_note() const;
  /// The gate results that the ledger has for the current code, or else the latest ones.
  std::vector<GateEvidence> evidence() const;

  /// A result with these findings and with the tables of stages and variants. Its status is not set yet.
  Result result(std::vector<Finding> findings) const;
  Record summary_record() const;
  Record record() const;

 private:
  const StateMachine& machine() const { return task_.machine(); }
  Strings missing_artifacts() const;
  bool ran_under_other_settings(const Event& submission) const;
  bool needs_new_variant() const;
  /// The stage's name, its state and who has submitted it.
  Strings stage_cells(size_t stage) const;

  Task task_;
  Event current_;
  std::string program_;
  TaskState state_ = TaskState::in_progress;
};

/// The figures of the rule `workflows`.
struct WorkflowsData {
  std::vector<TaskStatus> tasks;

  std::vector<GateEvidence> evidence() const;
  Record record() const;
};

/// The result for a task whose ledger cannot be used.
Result result_of(const LedgerError& error);

}  // namespace gatehouse::workflow
