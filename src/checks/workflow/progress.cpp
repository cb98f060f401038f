#include "checks/workflow/progress.hpp"

#include "git/history.hpp"

namespace gatehouse::workflow {
namespace {

Finding illegal(std::string_view kind, std::string message, std::string hint = {}) {
  return {concat("workflows/", kind), std::move(message), std::move(hint)};
}

bool was_measured(const GateOutcome& outcome) {
  return outcome.passed || outcome.ratio.has_value();
}

}  // namespace

std::string identity_key(std::string_view identity) {
  return lower_unicode(
      trim(contains(identity, "<") ? git::Identity::parse(identity).email : std::string(identity)));
}

bool Variant::is_valid() const {
  return measurement && std::ranges::all_of(measurement->gates, was_measured);
}

double Variant::ratio() const {
  std::optional<double> slowest;
  for (size_t i = 0; measurement && i < measurement->gates.size(); ++i) {
    const auto& speed = measurement->gates[i].ratio;
    slowest = speed && (!slowest || speed < slowest) ? speed : slowest;
  }
  return slowest.value_or(0);
}

const Move* Progress::under_review() const {
  if (has_passed_all() || stage().reviews == 0) {
    return nullptr;
  }
  const auto& submission =
      records_[stage().is_only_review() && passed_ > 0 ? passed_ - 1 : passed_].submission;
  return submission ? &*submission : nullptr;
}

const Variant* Progress::open_variant() const {
  return !variants_.empty() && !variants_.back().measurement ? &variants_.back() : nullptr;
}

const Variant* Progress::best_variant() const {
  const Variant* best = nullptr;
  for (const Variant& variant : variants_) {
    best = variant.is_valid() && (best == nullptr || variant.ratio() > best->ratio()) ? &variant : best;
  }
  return best;
}

const Variant* Progress::variant_named(std::string_view name) const {
  const auto found =
      std::ranges::find(variants_, lower(name), [](const Variant& variant) { return lower(variant.name); });
  return found != variants_.end() ? &*found : nullptr;
}

const Variant* Progress::valid_variant(std::string_view code) const {
  const Variant* latest = nullptr;
  for (const Variant& variant : variants_) {
    latest = variant.is_valid() && (code.empty() || variant.measurement->code == code) ? &variant : latest;
  }
  return latest;
}

const Move* Progress::final_submission(const std::string& code) const {
  const auto found = final_submissions_.find(code);
  return found != final_submissions_.end() ? &found->second : nullptr;
}

std::optional<Finding> Progress::refusal_of_turn(const Move& move) const {
  if (move.kind == Move::Kind::start) {
    return illegal("started", "the work has already been started");
  }
  const size_t named = plan_.position_of(move.stage);
  if (named > position()) {
    return illegal("out-of-order", concat(move.stage, " cannot begin before ", stage().name, " has passed"));
  }
  const bool is_recheck = move.kind != Move::Kind::review && !plan_.gates_of(named).empty();
  if (named < position() || (has_passed_all() && !is_recheck)) {
    return illegal("closed", concat(move.stage, " has passed, and is not reopened"));
  }
  if (move.kind == Move::Kind::submit && stage().is_only_review() && !has_passed_all()) {
    return illegal("out-of-order", concat(move.stage, " is passed by a review, not by a submission"));
  }
  if (move.kind == Move::Kind::review && under_review() == nullptr) {
    return illegal("nothing-to-review",
                   concat(move.stage, stage().reviews == 0 ? " takes no review"
                                                           : " has no submission that waits for a review"));
  }
  if (move.kind == Move::Kind::variant && !stage().has_variants) {
    return illegal("out-of-order", concat("the work is at ", move.stage, ", which has no variants"));
  }
  return std::nullopt;
}

std::optional<Finding> Progress::refusal(const Move& move) const {
  if (auto finding = refusal_of_turn(move)) {
    return finding;
  }
  if (move.kind == Move::Kind::variant) {
    return refusal_of_variant(move);
  }
  for (const auto& [path, freezing] : frozen_) {
    if (!move.artifacts.contains(path) || move.artifacts.at(path) != freezing.digest) {
      return illegal("frozen", concat(path, " is frozen, and was changed"));
    }
  }
  for (const std::string& path : plan_.artifacts_through(position())) {
    if (!move.artifacts.contains(path)) {
      return illegal("missing-artifact",
                     concat(move.stage, " needs ", path, ", which is empty or not committed"),
                     "write it in the work's folder, and commit it");
    }
  }
  return move.kind == Move::Kind::submit ? refusal_of_submission(move) : refusal_of_review(move);
}

std::optional<Finding> Progress::refusal_of_submission(const Move& move) const {
  for (const Move& rejection : rejections_) {
    // Touching an earlier stage's file is no answer.
    const auto is_same = [&](const std::string& path) {
      return rejection.artifacts.contains(path) && rejection.artifacts.at(path) == move.artifacts.at(path);
    };
    const size_t reviewing = plan_.position_of(rejection.stage);
    const bool is_reviewed_next =
        position() + (plan_.stages[reviewing].is_only_review() ? 1U : 0U) == reviewing &&
        (!move.code.empty() || !stage().artifacts.empty());
    if (is_reviewed_next && move.code == rejection.code && std::ranges::all_of(stage().artifacts, is_same)) {
      return illegal("unchanged", concat("this is what ", rejection.by, " has rejected"),
                     "revise it, and commit that");
    }
  }
  if (stage().has_variants && open_variant() == nullptr && !variants_.empty() && !has_passed_all() &&
      valid_variant(move.code) == nullptr) {
    return illegal("undeclared-variant", "no variant is open, and this code is that of no valid one",
                   "record its parent and strategy first");
  }
  return std::nullopt;
}

std::optional<Finding> Progress::refusal_of_review(const Move& move) const {
  const std::string reviewer = identity_key(move.by);
  if (writers_.contains(reviewer)) {
    return illegal("self-review", concat(move.by, " has written this work, and so cannot review it"),
                   "have someone else record the review");
  }
  if (!move.approves) {
    return std::nullopt;
  }
  if (!move.is_about_the_same_as(*under_review())) {
    return illegal("changed", "this is no longer what was submitted for review",
                   stage().is_only_review()
                       ? "take the edit back, or reject it so that it can be submitted again"
                       : "have the writer submit it again");
  }
  if (includes(records_[passed_].approvers, reviewer)) {
    return illegal("repeated-review", concat(move.by, " has already approved this"),
                   "have someone else record the next review");
  }
  return std::nullopt;
}

std::optional<Finding> Progress::refusal_of_variant(const Move& move) const {
  if (const Variant* open = open_variant()) {
    return illegal("open-variant", concat("the variant ", open->name, " has no results yet"));
  }
  if (variants_.empty()) {
    return illegal("bad-parent", "the code that the variants start from has not been measured");
  }
  if (variant_named(move.variant) != nullptr) {
    return illegal("variant-name", concat("there is already a variant ", move.variant),
                   "choose another name");
  }
  if (const Variant* parent = variant_named(move.parent); parent == nullptr || !parent->is_valid()) {
    Strings valid;
    for (const Variant& variant : variants_) {
      add_missing(valid, variant.is_valid() ? Strings{variant.name} : Strings{});
    }
    return illegal("bad-parent",
                   parent == nullptr ? concat("there is no variant ", move.parent)
                                     : concat("the variant ", move.parent,
                                              " is not valid, as a test or a benchmark failed"),
                   concat("build on one of: ", join(valid, ", ")));
  }
  if (trim(move.remark).empty()) {
    return illegal("no-strategy", "the variant has no strategy", "say what it tries with --strategy");
  }
  return std::nullopt;
}

bool Progress::takes_results_of(const Move& submission) const {
  const auto has_run = [&submission](const std::string& gate) {
    return std::ranges::find(submission.gates, gate, &GateOutcome::gate) != submission.gates.end();
  };
  if (!std::ranges::all_of(plan_.gates_of(position()), has_run)) {
    return false;
  }
  // The first variant must be valid, or no other could have a parent.
  return submission.gates_passed() || has_passed_all() ||
         (stage().has_variants &&
          (!variants_.empty() || std::ranges::all_of(submission.gates, was_measured)));
}

void Progress::apply(const Move& move) {
  if (move.kind == Move::Kind::review) {
    apply_review(move);
    return;
  }
  writers_.insert(identity_key(move.by));
  if (move.kind == Move::Kind::submit) {
    apply_submission(move);
  } else {
    variants_.push_back({move.variant, variant_named(move.parent)->name, move.remark});
  }
}

void Progress::apply_submission(const Move& move) {
  if (stage().has_variants && open_variant() == nullptr) {
    const Variant* same = valid_variant(move.code);
    const Variant* parent = same != nullptr ? same : valid_variant();
    variants_.push_back(parent == nullptr
                            ? Variant{"baseline", "", "the code as it came"}
                            : Variant{concat("recheck+", variants_.size()), parent->name,
                                      same != nullptr ? "measured again" : "the code has changed"});
  }
  if (stage().has_variants) {
    variants_.back().measurement = move;
  }
  if (position() + 1 == plan_.stages.size()) {
    final_submissions_.insert_or_assign(move.code, move);
  }
  if (has_passed_all() || !move.gates_passed()) {
    return;
  }
  rejection_.reset();
  records_[passed_] = {move};
  if (stage().reviews == 0) {
    pass_stage(move);
  }
}

void Progress::apply_review(const Move& move) {
  if (!move.approves) {
    rejection_ = rejections_.emplace_back(move);
    passed_ = stage().returns_to.empty() ? passed_ : plan_.position_of(stage().returns_to);
    std::fill(records_.begin() + static_cast<std::ptrdiff_t>(passed_), records_.end(), StageRecord{});
    final_submissions_.clear();
    return;
  }
  records_[passed_].approvers.push_back(identity_key(move.by));
  if (records_[passed_].approvers.size() == stage().reviews) {
    if (passed_ + 1 == plan_.stages.size()) {
      final_submissions_.insert_or_assign(move.code, *under_review());
    }
    pass_stage(move);
  }
}

void Progress::pass_stage(const Move& move) {
  for (const auto& [path, digest] : move.artifacts) {
    if (includes(stage().freeze, path)) {
      frozen_.try_emplace(path, Freezing{digest, move.hash});
    }
  }
  std::erase_if(rejections_, [this](const Move& rejection) { return rejection.stage == stage().name; });
  passed_ += 1;
}

}  // namespace gatehouse::workflow
