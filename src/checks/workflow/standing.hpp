#pragma once

// Where a work stands with the files that it has now, and what comes next.

#include "checks/workflow/work.hpp"

namespace gatehouse::workflow {

class Standing {
 public:
  /// `stale`: every stage has passed, but for other code or under other settings.
  enum class State { in_progress, awaiting_review, stale, complete };

  /// `present` is from Work::move_on. `program` is how the user can call gatehouse.
  Standing(const Work& work, Move present, std::string program);

  State state() const { return state_; }
  const Move& present() const { return present_; }
  /// "softmax is at sketch, stage 2 of 5 of kernel-port".
  std::string headline() const;
  /// Empty if there is nothing left to do.
  std::string next_command() const;
  /// That command, after what has to be done for it.
  std::string next_step() const;
  /// Why the work is not complete; it must not be.
  Finding shortcoming() const;
  /// What to say instead of a stale work that the branch has no part in.
  Finding landed() const;

  Record facts() const;
  /// The gates that the ledger has for the present code, or else for the latest.
  std::vector<Record> evidence() const;
  /// Adds the stages and the tree of variants, as tables and as data.
  void describe(Result& result) const;

 private:
  Strings missing_artifacts() const;
  bool has_other_terms(const Move& submission) const;
  bool needs_new_variant() const;
  void describe_variants(Result& result) const;

  const Work& work_;
  const Progress& progress_;
  Move present_;
  std::string program_;
  State state_ = State::in_progress;
};

}  // namespace gatehouse::workflow
