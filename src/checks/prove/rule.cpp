#include "checks/messages/subject_format.hpp"
#include "checks/prove/prove.hpp"
#include "checks/prove/verdict.hpp"

namespace gatehouse {
namespace {

/// Empty if the change needs a proof.
std::string reason_for_no_proof(const RuleInput& input, const git::Oid& start,
                                const ProveSettings& settings) {
  const Change& change = input.change;
  const std::string types = lower(join(settings.types, " "));
  if (const auto& pull = change.pull_request) {
    if (const std::string label = pull->label_among(settings.exempt_labels); !label.empty()) {
      return "the pull request has the label " + label;
    }
    if (input.has_exempt_author()) {
      return "the author of the pull request is in `exempt-authors`";
    }
    if (const bool is_labelled = !pull->label_among(settings.labels).empty(); is_labelled || pull->title) {
      return is_labelled || is_one_of(type_of_change(*pull->title, settings.types), types)
                 ? ""
                 : "the title of the pull request is not that of a fix";
    }
  }
  // A feature branch may fix its own commits, and its tests cannot run on the base.
  bool has_fix = false;
  bool has_declared_fix = false;
  bool has_declared_feature = false;
  std::string feature;
  // The newest commit comes first.
  for (const auto& [commit, message] : messages_between(*change.repository, start, *change.head)) {
    const std::string type = type_of_change(first_line(message), settings.types);
    const bool is_declared = parse_conventional_prefix(first_line(message)).type == type;
    if (is_one_of(type, types)) {
      has_fix = true;
      has_declared_fix |= is_declared;
      // A plain "Add a bounds check" after a fix is more likely a part of it than a feature.
      feature = has_declared_feature ? feature : "";
    } else if (is_one_of(type, "feat refactor perf") && (is_declared || (has_fix && !has_declared_fix))) {
      has_declared_feature |= is_declared;
      feature = concat("commit ", commit.abbreviated(), " is of the type ", type,
                       ", so a fix on this branch may be for its own code");
    }
  }
  return has_fix ? feature : "no commit has the subject of a fix";
}

/// Empty if the rule applies to this run.
std::string reason_not_due(const Change& change, const Context& context, const ProveSettings& settings) {
  // After a merge, the labels that exempted a change are not known.
  return change.kind != Change::Kind::range ? "it applies only to the commits of a branch"
         : !includes(settings.when, context.trigger)
             ? concat("its `when` does not have ", name_of(context.trigger))
         : context.trigger == Trigger::ci && !change.pull_request ? "in CI, it applies only to a pull request"
         : context.shard.index > 0                                ? "it runs in shard 1"
         : !base_for(change, BaseFor::tests) ? "there is no base on which to run the tests"
                                             : "";
}

Result check_prove(const RuleInput& input, const ProveSettings& settings) {
  const Change& change = input.change;
  const Context& context = input.context;
  const auto skip = [](std::string reason) {
    return Result{.rule = "", .status = Status::skipped, .summary = std::move(reason)};
  };
  if (std::string reason = reason_not_due(change, context, settings); !reason.empty()) {
    return skip(std::move(reason));
  }
  const git::Oid start = base_for(change, BaseFor::tests).value();
  if (std::string reason = reason_for_no_proof(input, start, settings); !reason.empty()) {
    return skip(std::move(reason));
  }
  const prove::SplitChange files =
      prove::split_change(file_pairs(*change.repository, start, change.head), input.policy, settings);
  if (std::ranges::none_of(files.sources,
                           [&input](const auto& path) { return input.rule.filter.selects(path); })) {
    return skip(files.sources.empty() ? "the fix changes no source code"
                                      : "the fix changes no source code in the rule's `paths`");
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
