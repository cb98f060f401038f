#include "checks/headline.hpp"
#include "checks/registry.hpp"

namespace gatehouse {

Result check_pr_title(const RuleInput& input) {
  const Proposal& proposal = *input.change.proposal;
  if (!proposal.title) {
    return skipped("pr-title", note("pr-title/not-run", "no title was given", "pass --title-file"));
  }
  const std::string_view title = trim(*proposal.title);
  Result result;
  // GitHub words the title of a revert.
  if (is_revert(title) || proposal.is_by_one_of(input.settings["exempt-authors"].texts())) {
    return result;
  }
  result.findings = HeadlineForm(input.settings, "title").faults_in(title);
  if (title.empty()) {
    result.findings = {{"empty", "the title is empty", "say in a line what the change does"}};
  }
  for (Finding& finding : result.findings) {
    finding.code.insert(0, "pr-title/");
    finding.part = "title";
  }
  return result;
}

}  // namespace gatehouse
