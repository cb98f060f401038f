#include "checks/messages/subject_format.hpp"
#include "engine/rule.hpp"

namespace gatehouse {

Result check_pr_title(const RuleInput& input) {
  const PullRequestInfo& proposal = *input.change.pull_request;
  if (!proposal.title) {
    return skipped("pr-title", not_run("pr-title", "no title was given", "pass --title-file"));
  }
  const std::string_view title = trim(*proposal.title);
  Result result;
  // GitHub words the title of a revert.
  if (is_revert(title) || proposal.is_by_one_of(input.yaml["exempt-authors"].texts())) {
    return result;
  }
  result.findings = SubjectFormat(input.yaml, "title").faults_in(title);
  if (title.empty()) {
    result.findings = {{"empty", "the title is empty", "say in a line what the change does"}};
  }
  for (Finding& finding : result.findings) {
    finding.code.insert(0, "pr-title/");
    finding.part = "title";
  }
  return result;
}

Rule pr_title_rule() {
  return {"pr-title", Reads::pull_request, check_pr_title};
}

}  // namespace gatehouse
