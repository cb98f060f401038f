#pragma once

// One piece of work: its ledger replayed, and its files in a commit.

#include "checks/workflow/progress.hpp"
#include "git/tree.hpp"

namespace gatehouse::workflow {

/// A fault that keeps a ledger from being used.
struct Unusable : std::exception {
  explicit Unusable(Finding cause) : finding(std::move(cause)) {}
  Result result() const {
    return {.rule = "workflows",
            .status = finding.blocks ? Status::blocked : Status::fail,
            .findings = {finding}};
  }

  Finding finding;
};

struct CommittedLedger {
  git::Oid commit;
  Ledger ledger;
};

/// Its readable versions in these commits. Mending a damaged one is no rewrite.
std::vector<CommittedLedger> ledgers_in(const git::Repository& repository, const git::Oids& commits,
                                        const std::string& path);
/// A remedy.
std::string way_back_to(const git::Oid& commit, const std::string& path);

class Work {
 public:
  /// `workflows` must outlive it. Throws Unusable.
  Work(std::string folder, std::string_view ledger_text, const std::vector<Workflow>& workflows);

  std::string name() const { return std::string(file_name_of(folder_)); }
  const std::string& folder() const { return folder_; }
  std::string path_of(std::string_view file) const { return concat(folder_, '/', file); }
  const Workflow& workflow() const { return *workflow_; }
  const Ledger& ledger() const { return ledger_; }
  const Progress& progress() const { return progress_; }
  /// The move must be legal.
  void record(const Move& move);

  /// Whether the gates' results depend on this path. No ledger and no other work's file is code.
  bool is_code(const std::string& path) const;
  /// A move in the present stage, with the digests that `tree` gives.
  Move move_on(const git::Repository& repository, const git::Tree& tree) const;
  /// A finding for each frozen artifact that `present` has otherwise.
  std::vector<Finding> thawed(const git::Repository& repository, const Move& present) const;
  Finding frozen_finding(const git::Repository& repository, const std::string& artifact) const;
  /// The commit that a move has judged or, after a rebase or a squash, the one that adds the move.
  git::Oid commit_of(const git::Repository& repository, const std::string& move_hash) const;
  /// If one of these commits has a move that the ledger lacks.
  std::optional<Finding> loss_since(const git::Repository& repository, const git::Oids& commits) const;
  /// Whether one of these commits has all its moves.
  bool is_as_in(const git::Repository& repository, const git::Oids& commits) const;

 private:
  std::string folder_;
  const std::vector<Workflow>* workflows_;
  const Workflow* workflow_ = nullptr;
  Ledger ledger_;
  Progress progress_;
};

/// The folder of the work that `path` lies in; empty if it lies in none.
std::string work_folder_of(const std::string& path, const std::vector<Workflow>& workflows);

}  // namespace gatehouse::workflow
