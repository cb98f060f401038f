#include "review/bundle.hpp"

#include "base/hash.hpp"
#include "checks/format/rule.hpp"
#include "checks/registry.hpp"
#include "checks/stack/figures.hpp"
#include "checks/stack/titles.hpp"
#include "engine/run_rules.hpp"
#include "github/owners.hpp"

namespace gatehouse::review {
namespace {

Strings touched_paths(const size::Measurement& measurement) {
  std::set<std::string> paths;
  for (const size::FileSize& file : measurement.files) {
    paths.insert({file.pair.before.path, file.pair.after.path});
  }
  return {paths.begin(), paths.end()};
}

/// Takes out what tells one run from another.
void make_repeatable(Result& result) {
  result.cached = false;
  result.duration.reset();
  if (const auto* format = result.data.as<format::FormatData>()) {
    result.data = RuleData(format::FormatData{format->files});
  }
}

std::optional<StackPosition> position_among_branches(const ci::Run& run, const Report& report,
                                                     Context context) {
  const auto judged = std::ranges::find(report.results, "stack", &Result::rule);
  Result result = judged != report.results.end() ? *judged : Result();
  if (judged == report.results.end()) {
    Policy policy = run.policy();
    policy.rules = {policy.rule_or_default("stack")};
    policy.rules.front().level = Level::note;
    context.only = {"stack"};
    result = run_rules(run.target().change, policy, all_rules(), context).results.front();
  }
  const auto* figures = result.data.as<stack::Figures>();
  const auto slices = figures != nullptr ? figures->slices : std::vector<stack::SliceFigures>();
  const auto own = std::ranges::find(slices, run.target().change.head, &stack::SliceFigures::commit);
  if (own == slices.end() || slices.size() < 2) {
    return std::nullopt;
  }
  return StackPosition{static_cast<size_t>(own - slices.begin()) + 1, slices.size(), "branches"};
}

std::optional<StackPosition> position_in_title(const PullRequestInfo& proposal) {
  const auto marker = stack::marker_in(proposal.title.value_or(""));
  return marker ? std::optional(StackPosition{marker->position, marker->total, "title"}) : std::nullopt;
}

void gather_guidance(const ci::Run& run, const git::Tree& baseline, const Strings& touched, Bundle& bundle) {
  const Change& change = run.target().change;
  const git::Repository& repository = *change.repository;
  Strings named = run.policy().yaml["guidance"].texts();
  if (const Node& form = run.policy().yaml["rules"]["pr-template"]["template"]) {
    named.push_back('/' + form.text);
  }
  Strings paths = guidance_paths(baseline, touched, named);
  bundle.guides = read_guides(repository, baseline, paths);
  Hasher hasher;
  for (const Guide& guide : bundle.guides) {
    hasher.add(guide.path).add(guide.text);
  }
  bundle.stamp.guidance = hasher.digest().hex.substr(0, 16);

  const git::Tree start(repository, run.target().start);
  add_missing(paths, guidance_paths(start, touched, named));
  add_missing(paths, guidance_paths(*change.tree, touched, named));
  add_missing(paths, {github::owners_paths.begin(), github::owners_paths.end()});
  bundle.guide_edits = edits_to(repository, start, *change.tree, paths);
}

}  // namespace

Bundle gather(const ci::Run& run, Context context) {
  const ci::Target& target = run.target();
  const Change& change = target.change;
  const git::Repository& repository = *change.repository;
  Bundle bundle{.baseline = target.authority, .stamp = {*change.head}};
  bundle.measurement =
      size::measure(repository, *target.start, *change.head, run.policy().settings_for<SizeSettings>());
  const Strings touched = touched_paths(bundle.measurement);
  const git::Tree baseline(repository, target.authority);
  gather_guidance(run, baseline, touched, bundle);
  const auto owners = github::CodeOwners::in_tree(repository, baseline);
  for (const std::string& path : touched) {
    bundle.paths_by_owners[owners.of(path)].push_back(path);
  }

  context.untrusted_reason = "a review runs nothing from the change";
  bundle.report = run.run(context);
  std::ranges::for_each(bundle.report.results, make_repeatable);
  bundle.evidence = evidence_in(bundle.report);
  bundle.stack = position_among_branches(run, bundle.report, context);
  bundle.stack = bundle.stack ? bundle.stack : position_in_title(*change.pull_request);
  return bundle;
}

}  // namespace gatehouse::review
