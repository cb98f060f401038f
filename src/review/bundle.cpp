#include "review/bundle.hpp"

#include "checks/format/rule.hpp"
#include "checks/registry.hpp"
#include "checks/stack/figures.hpp"
#include "checks/stack/titles.hpp"
#include "engine/run_rules.hpp"
#include "github/owners.hpp"
#include "settings/pr_template.hpp"
#include "settings/stack.hpp"

namespace gatehouse::review {
namespace {

/// A renamed file has both of its paths.
Strings changed_paths(const size::Measurement& measurement) {
  std::set<std::string> paths;
  for (const size::FileSize& file : measurement.files) {
    paths.insert({file.pair.before.path, file.pair.after.path});
  }
  return {paths.begin(), paths.end()};
}

/// Removes what differs from one run to the next.
void make_reproducible(Result& result) {
  result.cached = false;
  result.duration.reset();
  if (const auto* format = result.data.as<format::FormatData>()) {
    result.data = RuleData(format::FormatData{format->files});
  }
}

/// A report of only the `stack` rule, for a policy that has it off.
Report run_stack_rule(const ci::Run& run, Context context) {
  Policy policy = run.policy;
  policy.rules = {policy.rule_or_default(StackSettings::id)};
  policy.rules.front().level = Level::note;
  context.only = {policy.rules.front().name};
  return run_rules(run.target.change, policy, all_rules(), context);
}

std::optional<StackPosition> find_stack_position(const Change& change, const Report& report) {
  if (const auto* figures = report.figures<stack::Figures>();
      figures != nullptr && figures->slices.size() > 1) {
    const auto& slices = figures->slices;
    if (const auto own = std::ranges::find(slices, change.head, &stack::SliceFigures::commit);
        own != slices.end()) {
      return StackPosition{static_cast<size_t>(own - slices.begin()) + 1, slices.size(), "branches"};
    }
  }
  const auto marker = stack::marker_in(change.pull_request->title.value_or(""));
  return marker ? std::optional(StackPosition{marker->position, marker->total, "title"}) : std::nullopt;
}

void add_guidance(const ci::Run& run, const git::Tree& base, const Strings& changed, Bundle& bundle) {
  const Change& change = run.target.change;
  Strings patterns = run.policy.guidance;
  if (const std::string path = run.policy.settings_for<PrTemplateSettings>().template_; !path.empty()) {
    patterns.push_back('/' + path);
  }
  Strings paths = guidance_paths(base, changed, patterns);
  bundle.guidance = read_guidance(*change.repository, base, paths);
  Hasher hasher;
  for (const GuidanceFile& file : bundle.guidance) {
    hasher.add(file.path).add(file.text);
  }
  bundle.stamp.guidance = hasher.digest().hex.substr(0, 16);

  const git::Tree before(*change.repository, run.target.merge_base);
  add_missing(paths, guidance_paths(before, changed, patterns));
  add_missing(paths, guidance_paths(*change.tree, changed, patterns));
  add_missing(paths, {github::codeowners_paths.begin(), github::codeowners_paths.end()});
  bundle.guidance_edits = guidance_edits(*change.repository, before, *change.tree, paths);
}

}  // namespace

Bundle make_bundle(const ci::Run& run, Context context) {
  const Change& change = run.target.change;
  const git::Repository& repository = *change.repository;
  Bundle bundle{.policy_commit = run.target.policy_commit, .stamp = {*change.head}};
  bundle.measurement = size::measure(repository, *run.target.merge_base, *change.head,
                                     run.policy.settings_for<SizeSettings>());
  const Strings changed = changed_paths(bundle.measurement);
  const git::Tree base(repository, bundle.policy_commit);
  add_guidance(run, base, changed, bundle);
  const auto owners = github::CodeOwners::in_tree(repository, base);
  for (const std::string& path : changed) {
    bundle.paths_by_owners[owners.of(path)].push_back(path);
  }

  context.untrusted_reason = "a review runs nothing from the change";
  bundle.report = run.execute(context);
  std::ranges::for_each(bundle.report.results, make_reproducible);
  bundle.evidence = evidence_from_ledgers(bundle.report);
  bundle.stack = find_stack_position(change, bundle.report.find(StackSettings::id) != nullptr
                                                 ? bundle.report
                                                 : run_stack_rule(run, context));
  return bundle;
}

}  // namespace gatehouse::review
