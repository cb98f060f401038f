#pragma once

// Decides which events a task allows. The same code checks a new event and replays a ledger. It does no I/O.

#include <set>

#include "checks/workflow/ledger.hpp"

namespace gatehouse::workflow {

struct Variant {
  std::string name;
  std::string parent;
  std::string strategy;
  /// Nothing while the variant is open.
  std::optional<Event> submission{};

  /// Its tests passed and its benchmarks measured every shape, whether or not they were fast enough.
  bool is_valid() const;
  /// The speed of its slowest shape, or 0 if it has none or is not valid.
  double ratio() const;
};

class StateMachine {
 public:
  struct StageState {
    std::optional<Event> submission{};
    Strings approvers{};
  };

  explicit StateMachine(Plan plan) : plan_(std::move(plan)), stages_(plan_.stages.size()) {}

  /// Returns why an event of this kind is not allowed in the stage that it names.
  std::optional<Finding> check_order(const Event& event) const;
  /// Returns why the event is not allowed, whatever the results of its gates are.
  std::optional<Finding> check(const Event& event) const;
  /// Whether a submission with these results belongs in the ledger: a pass does, and a variant's result.
  bool should_record(const Event& submission) const;
  /// The event must be allowed.
  void apply(const Event& event);

  const Plan& plan() const { return plan_; }
  bool has_passed_all() const { return passed_ == plan_.stages.size(); }
  /// The current stage is the first that has not passed, or else the last.
  size_t index() const { return std::min(passed_, plan_.stages.size() - 1); }
  const Stage& stage() const { return plan_.stages[index()]; }
  Strings gates() const { return plan_.gates_of(index()); }
  Strings artifacts() const { return plan_.artifacts_through(index()); }
  const StageState& state_of(size_t stage) const { return stages_[stage]; }
  /// The rejection that no new submission has answered yet.
  const std::optional<Event>& rejection() const { return open_rejection_; }
  /// For each frozen artifact, the event that froze it.
  const std::map<std::string, Event>& frozen() const { return frozen_; }
  const std::vector<Variant>& variants() const { return variants_; }

  // Each of the following returns null if there is none.
  const Event* under_review() const;
  /// The latest submission of this code in the last stage.
  const Event* final_submission(const std::string& code) const;
  const Variant* open_variant() const;
  const Variant* best_variant() const;
  const Variant* variant_named(std::string_view name) const;
  /// The latest valid variant that has this code, or else the latest valid one.
  const Variant* default_parent(std::string_view code) const;

 private:
  bool has_valid_variant(std::string_view code) const;
  std::optional<Finding> check_submission(const Event& event) const;
  std::optional<Finding> check_review(const Event& event) const;
  std::optional<Finding> check_variant(const Event& event) const;
  void apply_submission(const Event& event);
  void apply_review(const Event& event);
  void pass_stage(const Event& event);

  Plan plan_;
  size_t passed_ = 0;
  std::vector<StageState> stages_;
  std::set<std::string> authors_;
  std::optional<Event> open_rejection_;
  /// Each is kept until the stage in which it was made has passed.
  std::vector<Event> rejections_;
  std::map<std::string, Event> frozen_;
  std::vector<Variant> variants_;
  /// By the digest of their code.
  std::map<std::string, Event> final_submissions_;
};

/// The same for all spellings of one identity: "Ada <ADA@x.org>" gives "ada@x.org".
std::string identity_key(std::string_view identity);

}  // namespace gatehouse::workflow
