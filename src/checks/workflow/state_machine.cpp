#include "checks/workflow/state_machine.hpp"

#include "git/history.hpp"

namespace gatehouse::workflow {
namespace {

using Kind = Event::Kind;

bool was_measured(const GateOutcome& outcome) {
  return outcome.passed || outcome.ratio.has_value();
}

}  // namespace

std::string identity_key(std::string_view identity) {
  return lower_unicode(
      trim(contains(identity, "<") ? git::Identity::parse(identity).email : std::string(identity)));
}

bool Variant::is_valid() const {
  return submission && std::ranges::all_of(submission->gates, was_measured);
}

double Variant::ratio() const {
  std::optional<double> slowest;
  for (const GateOutcome& gate : is_valid() ? submission->gates : std::vector<GateOutcome>()) {
    slowest = gate.ratio && (!slowest || gate.ratio < slowest) ? gate.ratio : slowest;
  }
  return slowest.value_or(0);
}

const Event* StateMachine::under_review() const {
  const auto& submission =
      stages_[stage().is_review_only() && index() > 0 ? index() - 1 : index()].submission;
  return !has_passed_all() && stage().reviews > 0 && submission ? &*submission : nullptr;
}

const Event* StateMachine::final_submission(const std::string& code) const {
  return final_submissions_.contains(code) ? &final_submissions_.at(code) : nullptr;
}

const Variant* StateMachine::open_variant() const {
  return !variants_.empty() && !variants_.back().submission ? &variants_.back() : nullptr;
}

const Variant* StateMachine::best_variant() const {
  const auto best = std::ranges::max_element(
      variants_, {}, [](const Variant& variant) { return std::pair(variant.is_valid(), variant.ratio()); });
  return best != variants_.end() && best->is_valid() ? &*best : nullptr;
}

const Variant* StateMachine::variant_named(std::string_view name) const {
  const auto found =
      std::ranges::find(variants_, lower(name), [](const Variant& variant) { return lower(variant.name); });
  return found != variants_.end() ? &*found : nullptr;
}

const Variant* StateMachine::default_parent(std::string_view code) const {
  const Variant* parent = nullptr;
  for (const Variant& variant : variants_) {
    if (variant.is_valid() &&
        (parent == nullptr || variant.submission->code == code || parent->submission->code != code)) {
      parent = &variant;
    }
  }
  return parent;
}

bool StateMachine::has_valid_variant(std::string_view code) const {
  const Variant* parent = default_parent(code);
  return parent != nullptr && parent->submission->code == code;
}

std::optional<Finding> StateMachine::check_order(const Event& event) const {
  if (event.kind == Kind::start) {
    return Finding{"workflows/started", "the task has already been started"};
  }
  const size_t named = plan_.index_of(event.stage);
  if (named > index()) {
    return Finding{"workflows/out-of-order",
                   concat(event.stage, " cannot begin before ", stage().name, " has passed")};
  }
  // A finished task may still run the gates of its last stage again.
  if (named < index() || (has_passed_all() && (event.kind == Kind::review || gates().empty()))) {
    return Finding{"workflows/closed", concat(event.stage, " has passed, and cannot be reopened")};
  }
  if (event.kind == Kind::submit && stage().is_review_only() && !has_passed_all()) {
    return Finding{"workflows/out-of-order", event.stage + " is passed by a review, not by a submission"};
  }
  if (event.kind == Kind::review && under_review() == nullptr) {
    return Finding{
        "workflows/nothing-to-review",
        event.stage + (stage().reviews == 0 ? " does not take reviews" : " has no submission to review")};
  }
  if (event.kind == Kind::variant && !stage().has_variants) {
    return Finding{"workflows/out-of-order",
                   concat("the task is at ", event.stage, ", which has no variants")};
  }
  return std::nullopt;
}

std::optional<Finding> StateMachine::check(const Event& event) const {
  if (auto finding = check_order(event)) {
    return finding;
  }
  if (event.kind == Kind::variant) {
    return check_variant(event);
  }
  for (const auto& [path, freeze] : frozen_) {
    if (event.digest_of(path) != freeze.digest_of(path)) {
      return Finding{"workflows/frozen", path + " is frozen, but it was changed"};
    }
  }
  for (const std::string& path : artifacts()) {
    if (!event.artifacts.contains(path)) {
      return Finding{
          "workflows/missing-artifact",
          concat(event.stage, " needs ", path, ", which is empty or not committed, or is still the template"),
          "write it in the task's folder, and commit it"};
    }
  }
  return event.kind == Kind::submit ? check_submission(event) : check_review(event);
}

std::optional<Finding> StateMachine::check_submission(const Event& event) const {
  for (const Event& rejection : rejections_) {
    // Only this stage's own artifacts count: an edit to those of an earlier stage does not answer a
    // rejection.
    const auto is_same = [&](const std::string& path) {
      return rejection.digest_of(path) == event.digest_of(path);
    };
    const size_t rejected_in = plan_.index_of(rejection.stage);
    const bool is_reviewed_there =
        index() + (plan_.stages[rejected_in].is_review_only() ? 1U : 0U) == rejected_in &&
        (!event.code.empty() || !stage().artifacts.empty());
    if (is_reviewed_there && event.code == rejection.code &&
        std::ranges::all_of(stage().artifacts, is_same)) {
      return Finding{"workflows/unchanged",
                     concat(rejection.by, " has already rejected exactly this submission"),
                     "revise it, and commit the revision"};
    }
  }
  if (stage().has_variants && open_variant() == nullptr && !variants_.empty() && !has_passed_all() &&
      !has_valid_variant(event.code)) {
    return Finding{"workflows/undeclared-variant",
                   "this code is new, but no variant has been declared for it",
                   "declare one with `gatehouse stage variant` first"};
  }
  return std::nullopt;
}

std::optional<Finding> StateMachine::check_review(const Event& event) const {
  const std::string reviewer = identity_key(event.by);
  if (authors_.contains(reviewer)) {
    return Finding{"workflows/self-review", event.by + " is an author of this task, and so cannot review it",
                   "have someone else record the review"};
  }
  if (event.approves && !event.has_same_files(*under_review())) {
    return Finding{"workflows/changed", "the files have changed since they were submitted for review",
                   stage().is_review_only()
                       ? "revert the edit, or reject it so that it can be submitted again"
                       : "have the author submit them again"};
  }
  if (event.approves && includes(stages_[passed_].approvers, reviewer)) {
    return Finding{"workflows/repeated-review", event.by + " has already approved this submission",
                   "have someone else record the next review"};
  }
  return std::nullopt;
}

std::optional<Finding> StateMachine::check_variant(const Event& event) const {
  if (const Variant* open = open_variant()) {
    return Finding{"workflows/open-variant", concat("the variant ", open->name, " has no results yet")};
  }
  if (variants_.empty()) {
    return Finding{"workflows/bad-parent", "the code that the variants start from has not been measured"};
  }
  if (variant_named(event.variant) != nullptr) {
    return Finding{"workflows/variant-name", "there is already a variant " + event.variant,
                   "choose another name"};
  }
  if (const Variant* parent = variant_named(event.parent); parent == nullptr || !parent->is_valid()) {
    Strings valid;
    for (const Variant& variant : variants_) {
      add_missing(valid, variant.is_valid() ? Strings{variant.name} : Strings{});
    }
    return Finding{"workflows/bad-parent",
                   parent == nullptr
                       ? "there is no variant " + event.parent
                       : concat("the variant ", event.parent, " is not valid, because a gate failed"),
                   "build on one of: " + join(valid, ", ")};
  }
  if (trim(event.text).empty()) {
    return Finding{"workflows/no-strategy", "the variant has no strategy",
                   "say what it tries with --strategy"};
  }
  return std::nullopt;
}

bool StateMachine::should_record(const Event& submission) const {
  const auto has_run = [&submission](const std::string& gate) {
    return std::ranges::count(submission.gates, gate, &GateOutcome::gate) > 0;
  };
  // The first variant must be valid, or no other could have a parent.
  const bool is_variant =
      stage().has_variants && (!variants_.empty() || std::ranges::all_of(submission.gates, was_measured));
  return std::ranges::all_of(gates(), has_run) &&
         (submission.gates_passed() || has_passed_all() || is_variant);
}

void StateMachine::apply(const Event& event) {
  if (event.kind == Kind::review) {
    apply_review(event);
    return;
  }
  authors_.insert(identity_key(event.by));
  if (event.kind == Kind::submit) {
    apply_submission(event);
  } else {
    variants_.push_back({event.variant, variant_named(event.parent)->name, event.text});
  }
}

void StateMachine::apply_submission(const Event& event) {
  if (stage().has_variants && open_variant() == nullptr) {
    const Variant* parent = default_parent(event.code);
    variants_.push_back(parent == nullptr ? Variant{"baseline", "", "the original code"}
                                          : Variant{concat("recheck+", variants_.size()), parent->name,
                                                    has_valid_variant(event.code) ? "measured again"
                                                                                  : "the code has changed"});
  }
  if (stage().has_variants) {
    variants_.back().submission = event;
  }
  if (index() + 1 == plan_.stages.size()) {
    final_submissions_[event.code] = event;
  }
  if (has_passed_all() || !event.gates_passed()) {
    return;
  }
  open_rejection_.reset();
  stages_[passed_] = {event};
  if (stage().reviews == 0) {
    pass_stage(event);
  }
}

void StateMachine::apply_review(const Event& event) {
  if (!event.approves) {
    open_rejection_ = rejections_.emplace_back(event);
    passed_ = stage().returns_to.empty() ? passed_ : plan_.index_of(stage().returns_to);
    std::ranges::fill(std::span(stages_).subspan(passed_), StageState{});
    final_submissions_.clear();
    return;
  }
  stages_[passed_].approvers.push_back(identity_key(event.by));
  if (stages_[passed_].approvers.size() == stage().reviews) {
    if (passed_ + 1 == plan_.stages.size()) {
      final_submissions_[event.code] = *under_review();
    }
    pass_stage(event);
  }
}

void StateMachine::pass_stage(const Event& event) {
  for (const std::string& path : stage().freeze) {
    if (event.artifacts.contains(path)) {
      frozen_.try_emplace(path, event);
    }
  }
  std::erase_if(rejections_, [this](const Event& rejection) { return rejection.stage == stage().name; });
  passed_ += 1;
}

}  // namespace gatehouse::workflow
