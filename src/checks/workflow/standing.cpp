#include "checks/workflow/standing.hpp"

#include "base/shell.hpp"
#include "gates/benchmark/speed_report.hpp"

namespace gatehouse::workflow {
namespace {

std::string variant_state(const Variant& variant) {
  if (!variant.measurement) {
    return "open";
  }
  return variant.measurement->gates_passed() ? "passed" : variant.is_valid() ? "slow" : "invalid";
}

/// Each variant below its parent, with the lines that lead to it.
std::vector<std::pair<const Variant*, std::string>> as_tree(const std::vector<Variant>& variants) {
  struct Twig {
    const Variant* variant;
    std::string margin;
    std::string margin_below;
  };
  std::map<std::string, std::vector<const Variant*>> children;
  for (const Variant& variant : variants) {
    children[variant.parent].push_back(&variant);
  }
  std::vector<std::pair<const Variant*, std::string>> rows;
  for (std::vector<Twig> pending{{&variants.front(), "", ""}}; !pending.empty();) {
    const Twig twig = pending.back();
    pending.pop_back();
    rows.emplace_back(twig.variant, twig.margin);
    const auto& below = children[twig.variant->name];
    for (size_t i = below.size(); i > 0; --i) {
      const bool is_last = i == below.size();
      pending.push_back({below[i - 1], twig.margin_below + (is_last ? "└ " : "├ "),
                         twig.margin_below + (is_last ? "  " : "│ ")});
    }
  }
  return rows;
}

}  // namespace

Standing::Standing(const Work& work, Move present, std::string program)
    : work_(work), progress_(work.progress()), present_(std::move(present)), program_(std::move(program)) {
  if (const Move* submitted = progress_.under_review()) {
    state_ = progress_.stage().is_only_review() || submitted->is_about_the_same_as(present_)
                 ? State::awaiting_review
                 : State::in_progress;
  } else if (progress_.has_passed_all()) {
    const Move* last = progress_.final_submission(present_.code);
    const bool has_gates = !progress_.plan().gates_of(progress_.position()).empty();
    if (!missing_artifacts().empty() ||
        (has_gates && (last != nullptr ? !last->gates_passed() : progress_.open_variant() != nullptr))) {
      state_ = State::in_progress;
    } else {
      state_ = has_gates && (last == nullptr || has_other_terms(*last)) ? State::stale : State::complete;
    }
  }
}

Strings Standing::missing_artifacts() const {
  Strings missing;
  for (const std::string& artifact : progress_.plan().artifacts_through(progress_.position())) {
    if (!present_.artifacts.contains(artifact)) {
      missing.push_back(work_.path_of(artifact));
    }
  }
  return missing;
}

bool Standing::has_other_terms(const Move& submission) const {
  const auto& terms = work_.workflow().terms;
  return std::ranges::any_of(submission.gates, [&terms](const GateOutcome& outcome) {
    return !terms.contains(outcome.gate) || terms.at(outcome.gate) != outcome.terms;
  });
}

std::string Standing::headline() const {
  const Plan& plan = progress_.plan();
  if (state_ == State::complete || state_ == State::stale) {
    return concat(work_.name(), " has passed every stage of ", plan.workflow,
                  state_ == State::stale ? ", but not as things are now" : "");
  }
  return concat(work_.name(), " is at ", progress_.stage().name, ", stage ", progress_.position() + 1, " of ",
                plan.stages.size(), " of ", plan.workflow);
}

bool Standing::needs_new_variant() const {
  return state_ == State::in_progress && missing_artifacts().empty() && progress_.stage().has_variants &&
         !progress_.variants().empty() && progress_.open_variant() == nullptr;
}

std::string Standing::next_command() const {
  const std::string name = shell_quote(work_.name());
  return state_ == State::complete && progress_.open_variant() == nullptr ? ""
         : state_ == State::awaiting_review
             ? concat(program_, " stage review ", name,
                      progress_.under_review()->is_about_the_same_as(present_) ? " --approve"
                                                                               : " --reject --note TEXT")
         : needs_new_variant() ? concat(program_, " stage variant ", name, " NAME --strategy TEXT")
                               : concat(program_, " stage submit ", name);
}

std::string Standing::next_step() const {
  const std::string command = concat('`', next_command(), '`');
  if (state_ == State::awaiting_review && !progress_.under_review()->is_about_the_same_as(present_)) {
    return concat("take back the edits made since ", git::Oid(progress_.under_review()->commit).abbreviated(),
                  " was submitted, or have a reviewer run ", command);
  }
  if (state_ == State::awaiting_review) {
    return concat("someone other than the writer runs ", command, ", or `--reject --note TEXT`");
  }
  if (needs_new_variant()) {
    return concat("try another variant with ", command);
  }
  const Strings missing = missing_artifacts();
  const Variant* open = progress_.open_variant();
  return concat(!missing.empty()        ? concat("write and commit ", join(missing, " and "), ", then ")
                : progress_.rejection() ? "revise and commit it, then "
                : open != nullptr       ? concat("commit the code of ", open->name, ", then ")
                                        : "",
                "run ", command);
}

Finding Standing::shortcoming() const {
  const std::string path = work_.path_of(ledger_file_name);
  if (state_ == State::awaiting_review) {
    return {.code = "workflows/no-review",
            .message = concat(progress_.stage().name, " waits for a review"),
            .hint = next_step(),
            .path = path,
            .blocks = true};
  }
  const Move* last = progress_.final_submission(present_.code);
  if (state_ == State::stale && has_other_terms(last != nullptr ? *last : work_.ledger().moves().back())) {
    return {"workflows/stale", "the gates ran under other settings, or another `code`, than this policy has",
            next_step() + " under it; CI goes by the base's policy, so merge a change to the policy first",
            path};
  }
  if (state_ == State::stale) {
    return {"workflows/stale",
            concat("the code has changed since ",
                   join(progress_.plan().gates_of(progress_.position()), " and "), " passed"),
            next_step() + ", and commit the ledger; no review is reopened", path};
  }
  return {"workflows/incomplete", concat("the work is not complete: ", headline()), next_step(), path};
}

Finding Standing::landed() const {
  return note("workflows/landed", concat(work_.name(), " has landed, and the code has moved on since"));
}

Record Standing::facts() const {
  constexpr std::array states{"in-progress", "awaiting-review", "stale", "complete"};
  const Variant* best = progress_.best_variant();
  return {{"work", work_.name()},
          {"workflow", progress_.plan().workflow},
          {"ledger", work_.path_of(ledger_file_name)},
          {"stage", progress_.stage().name},
          {"state", states.at(static_cast<size_t>(state_))},
          {"next", next_command()},
          {"best", best != nullptr ? best->name : ""}};
}

std::vector<Record> Standing::evidence() const {
  const Move* shown = nullptr;
  for (const Move& move : work_.ledger().moves()) {
    if (!move.gates.empty() &&
        (shown == nullptr || move.code == present_.code || shown->code != present_.code)) {
      shown = &move;
    }
  }
  std::vector<Record> records;
  for (const GateOutcome& outcome : shown != nullptr ? shown->gates : std::vector<GateOutcome>{}) {
    records.push_back({{"rule", gate_id(outcome.gate)},
                       {"status", shown->code != present_.code ? "stale"
                                  : outcome.passed             ? "pass"
                                                               : "fail"},
                       {"summary", outcome.summary},
                       {"hardware", outcome.hardware},
                       {"source", work_.path_of(ledger_file_name)}});
  }
  return records;
}

void Standing::describe(Result& result) const {
  result.summary = headline();
  result.untyped = facts();
  result.untyped_lists = {{"stages", {}}, {"variants", {}}, {"evidence", evidence()}};
  Table table{.name_columns = 4, .rows = {{"stage", "state", "submitted by", "approved by"}}};
  for (size_t i = 0; i < progress_.plan().stages.size(); ++i) {
    const StageRecord& record = progress_.record(i);
    const std::string& name = progress_.plan().stages[i].name;
    const std::string state = i < progress_.position()    ? "passed"
                              : i > progress_.position()  ? "later"
                              : state_ == State::complete ? "passed"
                                                          : std::get<std::string>(result.untyped["state"]);
    const std::string writer = record.submission ? record.submission->by : "";
    table.rows.push_back({name, state, writer, join(record.approvers, ", ")});
    result.untyped_lists["stages"].push_back(
        {{"name", name}, {"state", state}, {"submitted_by", writer}, {"approved_by", record.approvers}});
  }
  result.tables = {std::move(table)};
  if (!progress_.variants().empty()) {
    describe_variants(result);
  }
  if (const auto& rejection = progress_.rejection()) {
    result.findings.push_back(
        note("workflows/rejected", concat(rejection->by, " has rejected it in ", rejection->stage, ':')));
    result.findings.back().detail = rejection->remark;
  }
}

void Standing::describe_variants(Result& result) const {
  Table table{
      .name_columns = 3, .rows = {{"variant", "state", "strategy", "slowest shape"}}, .margins = {""}};
  for (const auto& [variant, margin] : as_tree(progress_.variants())) {
    const double ratio = variant->is_valid() ? variant->ratio() : 0;
    table.rows.push_back({variant->name,
                          variant_state(*variant) + (variant == progress_.best_variant() ? ", best" : ""),
                          variant->strategy, ratio > 0 ? speed_text(ratio) : "-"});
    table.margins.push_back(margin);
    table.bars.push_back(speed_bar(ratio));
    result.untyped_lists["variants"].push_back(
        {{"name", variant->name},
         {"parent", variant->parent},
         {"strategy", variant->strategy},
         {"state", variant_state(*variant)},
         {"ratio", ratio},
         {"commit", variant->measurement ? variant->measurement->commit : ""}});
  }
  result.tables.push_back(std::move(table));
}

}  // namespace gatehouse::workflow
