#include "engine/rule.hpp"
#include "checks/messages/subject_format.hpp"
#include "checks/prove/proof.hpp"
#include "git/history.hpp"

namespace gatehouse {
namespace prove {
namespace {

bool calls_for_proof(const Change& change, const git::Oid& start, const Node& settings) {
  const std::string listed = lower(join(settings["types"].texts(), " "));
  const Views types = split(listed, ' ');
  if (const auto& pull = change.pull_request) {
    if (!pull->label_among(settings["exempt-labels"].texts()).empty()) {
      return false;
    }
    if (const bool is_labelled = !pull->label_among(settings["labels"].texts()).empty();
        is_labelled || pull->title) {
      return is_labelled || includes(types, parse_conventional_prefix(*pull->title).type);
    }
  }
  // A feature's branch may mend its own commits, and its tests cannot run on the base.
  bool has_fix = false;
  for (const auto& [commit, message] : messages_between(*change.repository, start, *change.head)) {
    const std::string type = parse_conventional_prefix(first_line(message)).type;
    has_fix |= includes(types, type);
    if (!includes(types, type) && includes(Views{"feat", "refactor", "perf"}, type)) {
      return false;
    }
  }
  return has_fix;
}

}  // namespace
}  // namespace prove

Result check_prove(const RuleInput& input) {
  const Change& change = input.change;
  const Context& context = input.context;
  // Once it has landed, the labels that exempted a change are not known. Of several shards, the first runs
  // tests.
  const bool is_due = change.kind == Change::Kind::range &&
                      includes(input.yaml["when"].texts(), name_of(context.trigger)) &&
                      (context.trigger != Trigger::ci || change.pull_request) && context.shard.index == 0;
  const auto start = is_due ? base_for(change, BaseFor::tests) : std::nullopt;
  if (!start || !prove::calls_for_proof(change, *start, input.yaml)) {
    return {.rule = "prove", .status = Status::skipped};
  }
  const CheckPolicy& rule = *input.policy.rule("prove");
  const prove::Reversal reversal(*change.repository, *start, *change.head, input.policy, input.yaml);
  if (!reversal.changes_source(rule.filter)) {
    return {.rule = "prove", .status = Status::skipped};
  }
  Result result = prove_fix(change, reversal, input.policy, input.yaml, context);
  const Strings labels = input.yaml["exempt-labels"].texts();
  for (Finding& finding : result.findings) {
    // Some fixes cannot be tested, and only a pull request has the label that says so.
    const bool may_be_exempt = finding.code == "prove/no-test" || finding.code == "prove/not-built";
    if (may_be_exempt && !labels.empty()) {
      finding.hint += concat("; or label the pull request ", labels.front());
    }
    if (rule.level != Level::error || (change.pull_request ? change.pull_request->is_draft : may_be_exempt)) {
      finding.blocks = false;
      finding.level = std::min(finding.level, Level::warn);
    }
  }
  return result;
}

Rule prove_rule() {
  return {"prove", Reads::builds, check_prove};
}

}  // namespace gatehouse
