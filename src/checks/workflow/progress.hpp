#pragma once

// Which moves are legal. The same rules admit a new move and replay a ledger.

#include <set>

#include "checks/workflow/ledger.hpp"
#include "model/result.hpp"

namespace gatehouse::workflow {

struct Variant {
  std::string name;
  std::string parent;
  std::string strategy;
  /// Nothing while it is open.
  std::optional<Move> measurement{};

  /// Its tests passed and its benchmarks measured every shape, fast enough or not.
  bool is_valid() const;
  /// Its slowest shape's speed; 0 if it has none.
  double ratio() const;
};

struct StageRecord {
  std::optional<Move> submission{};
  Strings approvers{};
};

struct Freezing {
  std::string digest;
  /// The hash of the move.
  std::string move;
};

class Progress {
 public:
  explicit Progress(Plan plan) : plan_(std::move(plan)), records_(plan_.stages.size()) {}

  /// Why a move of this kind cannot be made in that stage, whatever it holds.
  std::optional<Finding> refusal_of_turn(const Move& move) const;
  /// Why it cannot be made, whatever its gates say.
  std::optional<Finding> refusal(const Move& move) const;
  /// Whether a submission with these results belongs in the ledger: a pass, or a variant's result.
  bool takes_results_of(const Move& submission) const;
  /// The move must be legal.
  void apply(const Move& move);

  const Plan& plan() const { return plan_; }
  bool has_passed_all() const { return passed_ == plan_.stages.size(); }
  /// The first stage that has not passed, or else the last.
  size_t position() const { return std::min(passed_, plan_.stages.size() - 1); }
  const Stage& stage() const { return plan_.stages[position()]; }
  const StageRecord& record(size_t stage) const { return records_[stage]; }
  /// The submission that waits for a review; null if none does.
  const Move* under_review() const;
  const std::optional<Move>& rejection() const { return rejection_; }
  const std::map<std::string, Freezing>& frozen() const { return frozen_; }
  const std::vector<Variant>& variants() const { return variants_; }
  /// Each is null if there is none.
  const Variant* open_variant() const;
  const Variant* best_variant() const;
  const Variant* variant_named(std::string_view name) const;
  /// The latest valid one that has this code or, for none, any.
  const Variant* valid_variant(std::string_view code = {}) const;
  /// The last stage's latest submission of this code.
  const Move* final_submission(const std::string& code) const;

 private:
  std::optional<Finding> refusal_of_submission(const Move& move) const;
  std::optional<Finding> refusal_of_review(const Move& move) const;
  std::optional<Finding> refusal_of_variant(const Move& move) const;
  void apply_submission(const Move& move);
  void apply_review(const Move& move);
  void pass_stage(const Move& move);

  Plan plan_;
  size_t passed_ = 0;
  std::vector<StageRecord> records_;
  std::set<std::string> writers_;
  /// Until it is answered.
  std::optional<Move> rejection_;
  /// Until the stage that made them has passed.
  std::vector<Move> rejections_;
  std::map<std::string, Freezing> frozen_;
  std::vector<Variant> variants_;
  /// By their code.
  std::map<std::string, Move> final_submissions_;
};

/// What two spellings of one identity share: "Ada <ADA@x.org>" is "ada@x.org".
std::string identity_key(std::string_view identity);

}  // namespace gatehouse::workflow
