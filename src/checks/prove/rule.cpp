#include "checks/messages/subject_format.hpp"
#include "checks/prove/prove.hpp"
#include "checks/prove/verdict.hpp"

namespace gatehouse {
namespace {

bool needs_proof(const Change& change, const git::Oid& start, const ProveSettings& settings) {
  const std::string types = lower(join(settings.types, " "));
  if (const auto& pull = change.pull_request) {
    if (!pull->label_among(settings.exempt_labels).empty()) {
      return false;
    }
    if (const bool is_labelled = !pull->label_among(settings.labels).empty(); is_labelled || pull->title) {
      return is_labelled || is_one_of(parse_conventional_prefix(*pull->title).type, types);
    }
  }
  // A feature branch may fix its own commits, and its tests cannot run on the base.
  bool has_fix = false;
  for (const auto& [commit, message] : messages_between(*change.repository, start, *change.head)) {
    const std::string type = parse_conventional_prefix(first_line(message)).type;
    if (is_one_of(type, types)) {
      has_fix = true;
    } else if (is_one_of(type, "feat refactor perf")) {
      return false;
    }
  }
  return has_fix;
}

Result check_prove(const RuleInput& input, const ProveSettings& settings) {
  const Change& change = input.change;
  const Context& context = input.context;
  // After a merge, the labels that exempted a change are not known. Of several shards, only the first runs
  // tests.
  const bool is_due = change.kind == Change::Kind::range && includes(settings.when, context.trigger) &&
                      (context.trigger != Trigger::ci || change.pull_request) && context.shard.index == 0;
  const auto start = is_due ? base_for(change, BaseFor::tests) : std::nullopt;
  const prove::SplitChange files =
      start && needs_proof(change, *start, settings)
          ? prove::split_change(file_pairs(*change.repository, *start, change.head), input.policy, settings)
          : prove::SplitChange();
  if (std::ranges::none_of(files.sources,
                           [&input](const auto& path) { return input.rule.filter.selects(path); })) {
    return {.rule = "", .status = Status::skipped};
  }
  Result result = prove_fix(change, files, input.policy, settings, context);
  // Some fixes cannot be tested. Only a pull request can have the label that says so.
  const auto* proof = result.data.as<prove::Proof>();
  const bool may_be_exempt =
      proof != nullptr &&
      includes(std::array{prove::Verdict::no_test, prove::Verdict::not_built}, proof->verdict);
  for (Finding& finding : result.findings) {
    if (may_be_exempt && !settings.exempt_labels.empty()) {
      finding.hint += "; or label the pull request " + settings.exempt_labels.front();
    }
    if (settings.level != Level::error ||
        (change.pull_request ? change.pull_request->is_draft : may_be_exempt)) {
      finding.blocks = false;
      finding.level = std::min(finding.level, Level::warn);
    }
  }
  return result;
}

}  // namespace

Rule prove_rule() {
  return make_rule(Reads::builds, check_prove);
}

}  // namespace gatehouse
