// gatehouse baseline: records the findings that there are, and drops those that are gone.

#include "engine/baseline.hpp"

#include "base/error.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "cli/linter_reports.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "gates/runner.hpp"
#include "settings/prove.hpp"

namespace gatehouse::cli {
namespace {

struct BaselineOptions : CheckOptions {
  bool prune = false;
};

struct BaselineFigures {
  size_t accepted = 0;
  size_t added = 0;
  size_t pruned = 0;
  Strings checks;

  Record record() const {
    return {{"accepted", static_cast<int64_t>(accepted)},
            {"added", static_cast<int64_t>(added)},
            {"pruned", static_cast<int64_t>(pruned)},
            {"checks", checks}};
  }
};

/// The ids of the checks that find problems in files.
Strings recordable_checks(const Policy& policy) {
  Strings ids;
  for (const Rule& rule : all_rules()) {
    if (policy.rule(rule.id) != nullptr && rule.id != ProveSettings::id &&
        (rule.reads == Reads::files || rule.reads == Reads::builds)) {
      ids.emplace_back(rule.id);
    }
  }
  for (const Gate& gate : policy.gates) {
    if (gate.is_linter() && gate.level != Level::off) {
      ids.push_back(gate.id());
    }
  }
  return ids;
}

Report find_all(const Change& change, const Policy& policy, const BaselineOptions& options) {
  Context context = resolve_context(options, policy);
  context.applies_baseline = false;
  const Strings recordable = recordable_checks(policy);
  for (const std::string& id : context.only) {
    if (!includes(recordable, id)) {
      throw UsageError(
          concat(id, " is off, or finds nothing in files that could be accepted; leave it out of --only"));
    }
  }
  std::vector<Result> imported = imported_results(options, *change.repository, policy, context);
  context.only = context.only.empty() && imported.empty() ? recordable : context.only;
  Report report = context.only.empty() ? Report{} : run_checks(change, policy, all_rules(), context);
  // What a linter needs, such as a build, counts only if it has failed or is blocked.
  std::erase_if(report.results, [&recordable](const Result& result) {
    return !includes(recordable, result.rule) && result.status < Status::blocked;
  });
  append(report.results, std::move(imported));
  return report;
}

/// Whether it may have missed problems, so that their entries would seem to be gone.
bool is_incomplete(const Result& result) {
  return std::ranges::any_of(result.findings, [&result](const Finding& finding) {
    const bool is_about_gate = is_gate_id(result.rule) && finding.origin == Finding::Origin::gatehouse;
    return finding.blocks || (is_about_gate && finding.level != Level::note);
  });
}

/// "clang-tidy/" for "gate:clang-tidy".
std::string code_prefix_of(const Result& result) {
  return lower(result.rule.substr(result.rule.find(':') + 1)) + '/';
}

std::vector<Finding> compile_errors_among(std::vector<Finding> findings) {
  std::erase_if(findings, [](const Finding& finding) { return finding.origin != Finding::Origin::compiler; });
  for (Finding& finding : findings) {
    finding.code = "baseline/compile-error";
    finding.hint =
        "the linter cannot compile this, and may miss or invent findings; give it the flags or generated "
        "headers that it lacks";
  }
  return findings;
}

Result update(const Report& found, const Change& change, bool only_prunes) {
  const fs::path& root = change.repository->root();
  const Baseline earlier = Baseline::in_folder(root);
  Baseline::Entries entries = earlier.entries();
  std::vector<Finding> findings;
  Result result{.rule = "baseline"};
  Strings checks;
  for (const Result& check : found.results) {
    if (check.status == Status::skipped) {
      result.findings.push_back(
          note("baseline/kept", concat(check.rule, " did not run, so its entries stay as they are")));
      continue;
    }
    checks.push_back(check.rule);
    std::erase_if(entries, [prefix = code_prefix_of(check)](const auto& entry) {
      return lower(entry.code).starts_with(prefix);
    });
    std::ranges::copy_if(check.findings, std::back_inserter(findings), Baseline::may_accept);
  }
  const auto counterparts = earlier.match(findings, *change.tree);
  const auto unknown = static_cast<size_t>(std::ranges::count(counterparts, nullptr));
  for (size_t i = 0; i < findings.size(); ++i) {
    if (counterparts[i] != nullptr || !only_prunes) {
      // A message may hold a figure that changes, which is no reason to touch the line.
      entries.push_back(counterparts[i] != nullptr ? *counterparts[i] : Baseline::entry_for(findings[i]));
      entries.back().path = findings[i].path;
    }
  }
  const size_t added = only_prunes ? 0 : unknown;
  const size_t pruned = earlier.entries().size() + added - entries.size();
  const Baseline later(std::move(entries));
  if (later.entries() != earlier.entries()) {
    AtomicFile(root / baseline_file_name, later.text()).commit();
  }
  result.data = RuleData(BaselineFigures{later.entries().size(), added, pruned, checks});
  result.summary =
      concat(baseline_file_name, " accepts ", pluralize(later.entries().size(), "finding"), ": ", added,
             " added, ", pruned, " pruned; checked ", checks.empty() ? "nothing" : join(checks, ", "));
  if (only_prunes && unknown > 0) {
    result.findings.push_back(
        note("baseline/not-accepted", concat(pluralize(unknown, "new finding"), " stayed out of it")));
  }
  append(result.findings, compile_errors_among(findings));
  result.update_status(Level::warn);
  return result;
}

ExitCode baseline_command(const BaselineOptions& options) {
  const git::Repository repository = working_repository();
  const Policy policy = load_policy(options, repository.root());
  // A damaged file is refused before the linters have taken their time.
  Baseline::in_folder(repository.root());
  const Change change = change_of_whole_tree(repository, std::nullopt);
  Report report = find_all(change, policy, options);
  if (std::ranges::any_of(report.results, is_incomplete)) {
    std::erase_if(report.results, [](const Result& result) { return !is_incomplete(result); });
    for (Result& result : report.results) {
      std::erase_if(result.findings, Baseline::may_accept);
      result.status = Status::blocked;
    }
    report.results.push_back(
        {.rule = "baseline",
         .status = Status::blocked,
         .findings = {blocker("baseline/blocked", "nothing was written, as a check could not run",
                              "fix that, or name the other checks with --only")}});
    return print_report(report, options.format);
  }
  report.results = {update(report, change, options.prune)};
  return print_report(report, options.format);
}

}  // namespace

void declare_baseline(const Parser& program) {
  const Parser parser =
      program.command("baseline", "Accept the current findings, so that only new ones fail");
  BaselineOptions& options = parser.runs(baseline_command);
  add_report_options(parser, options);
  parser.flag("--prune", options.prune, "Only remove the entries of findings that have been fixed");
  add_only_option(parser, options);
  add_linter_reports_option(parser, options);
}

}  // namespace gatehouse::cli
