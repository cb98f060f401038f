#include "checks/messages/subject_format.hpp"
#include "engine/rule.hpp"
#include "settings/pr_title.hpp"

namespace gatehouse {
namespace {

Result check_pr_title(const RuleInput& input, const PrTitleSettings& settings) {
  const PullRequestInfo& pull = *input.change.pull_request;
  if (!pull.title) {
    return skipped(input.rule.name, not_run(input.rule.name, "no title was given", "pass --title-file"));
  }
  const std::string_view title = trim(*pull.title);
  Result result;
  if (is_revert(title) || input.has_exempt_author()) {
    return result;
  }
  result.findings = SubjectFormat(settings, SubjectFormat::For::pull_request).check(title);
  if (title.empty()) {
    result.findings = {{"pr-title/empty", "the title is empty", "say in one line what the change does"}};
  }
  for (Finding& finding : result.findings) {
    finding.part = "title";
  }
  return result;
}

}  // namespace

Rule pr_title_rule() {
  return make_rule(Reads::pull_request, check_pr_title);
}

}  // namespace gatehouse
