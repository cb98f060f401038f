#pragma once

// A task: its ledger, replayed through the state machine, and its files in git.

#include "base/lazy.hpp"
#include "checks/workflow/shapes.hpp"
#include "checks/workflow/state_machine.hpp"

namespace gatehouse::workflow {

struct CommittedLedger {
  git::Oid commit;
  Ledger ledger;
};

inline std::string ledger_path(std::string_view task_folder) {
  return concat(task_folder, '/', ledger_file_name);
}
/// The folder of the task that `path` belongs to, or empty if it belongs to none.
std::string task_folder_of(const std::string& path, const std::vector<Workflow>& workflows);
/// The versions of a ledger in these commits. Damaged ones are left out, as repairing them is allowed.
std::vector<CommittedLedger> ledgers_in(const git::Repository& repository, const git::Oids& commits,
                                        const std::string& path);
std::string restore_hint(const git::Oid& commit, const std::string& path);

class Task {
 public:
  /// Throws LedgerError.
  Task(Lazy<git::Repository> repository, std::vector<Workflow> workflows, std::string folder,
       std::string_view ledger_text);

  std::string name() const { return std::string(file_name_of(folder_)); }
  const std::string& folder() const { return folder_; }
  std::string path_of(std::string_view file) const { return concat(folder_, '/', file); }
  std::string ledger_path() const { return path_of(ledger_file_name); }
  const Workflow& workflow() const { return workflow_; }
  const Ledger& ledger() const { return ledger_; }
  const StateMachine& machine() const { return machine_; }
  /// The event must be allowed.
  void record(const Event& event);

  /// Whether the results of the gates depend on this path. Ledgers and the files of other tasks are not code.
  bool is_code(const std::string& path) const;
  /// An event in the current stage, with the digests of the artifacts and the code in `tree`.
  Event event_for(const git::Tree& tree) const;
  /// The shapes that `tree` declares.
  DeclaredShapes shapes_in(const git::Tree& tree) const;
  /// Those of `tree` that no submission has recorded, in any spelling.
  Strings new_shapes_in(const git::Tree& tree) const;
  /// Those of all submissions. They still count after they have been taken out of the file.
  Strings recorded_shapes() const;
  /// Why the shapes in `tree` cannot be submitted.
  std::optional<Finding> check_shapes(const git::Tree& tree) const;
  Finding no_shapes_finding() const;
  /// Returns a finding for each frozen artifact that is different in `current`.
  std::vector<Finding> check_frozen(const Event& current) const;
  Finding frozen_finding(const std::string& artifact) const;
  /// The commit that an event was recorded for or, after a rebase or a squash, the one that adds the event.
  git::Oid commit_of(const Event& event) const;
  /// Returns a finding if one of these commits has an event that the ledger has lost.
  std::optional<Finding> check_append_only(const git::Oids& commits) const;
  /// Whether one of these commits already has all the events of the ledger.
  bool is_unchanged_since(const git::Oids& commits) const;

 private:
  Lazy<git::Repository> repository_;
  std::vector<Workflow> workflows_;
  std::string folder_;
  Workflow workflow_;
  Ledger ledger_;
  StateMachine machine_;
};

}  // namespace gatehouse::workflow
