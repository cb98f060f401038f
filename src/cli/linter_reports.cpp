#include "cli/linter_reports.hpp"

#include "cli/resolve.hpp"
#include "engine/changes.hpp"
#include "engine/redaction.hpp"
#include "gates/lint/linter_gate.hpp"
#include "gates/lint/linter_report.hpp"

namespace gatehouse::cli {
namespace {

/// Returns the name of the report, and its content.
std::pair<std::string, LinterReport> read_linter_report(const std::string& argument, const Policy& policy) {
  static const Pattern named(R"(^([A-Za-z0-9][\w.-]*)=(.+))");
  const auto parts = fs::exists(argument) ? std::nullopt : named.groups(argument);
  const std::string file(parts ? parts->back() : argument);
  LinterReport report = parse_linter_report(read_argument_text(file, max_linter_report_bytes), file);
  const std::string tool = lower(join(runs_of(report.tool, is_alphanumeric), "-"));
  std::string name = parts ? std::string(parts->front()) : tool.empty() ? "lint" : tool;
  // Its codes, and so its entries in the baseline, would be mistaken for the rule's.
  if (policy.rule(name) != nullptr) {
    throw UsageError(
        concat("'", name, "' is a rule; give the report another name, as in --from NAME=", file));
  }
  return {std::move(name), std::move(report)};
}

}  // namespace

std::vector<Result> imported_results(const CheckOptions& options, const git::Repository& repository,
                                     const Policy& policy, const Context& context) {
  std::map<std::string, LinterReport> by_name;
  for (const std::string& argument : options.linter_reports) {
    auto [name, report] = read_linter_report(argument, policy);
    append(by_name[name].findings, std::move(report.findings));
    append(by_name[name].possible_findings, std::move(report.possible_findings));
  }
  // The linter has seen the checkout, which in CI is not the head but a merge with the base.
  const Change change =
      change_of_whole_tree(repository, repository.has_work_tree() ? std::nullopt : repository.head());
  std::vector<Result> results;
  for (auto& [name, report] : by_name) {
    Result& result = results.emplace_back(Result{.rule = "lint:" + name});
    result.findings = resolve_findings(std::move(report), name, change.repository->root(), *change.tree);
    accept_old_findings(result, change, policy, context, concat(" --from ", name, "=FILE"));
    result.update_status(Level::error);
    redact(result);
  }
  return results;
}

}  // namespace gatehouse::cli
