#include "checks/pull_request/template.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace pull_request {
namespace {

struct TemplateFigures {
  std::string path;

  Record record() const { return {{"template", path}}; }
};

std::vector<Template> templates_of_base(const Change& change, const std::string& named) {
  const git::Repository& repository = *change.repository;
  const git::Tree tree(repository, change.pull_request->base);
  std::vector<Template> templates;
  for (const std::string& path : named.empty() ? template_paths(tree) : Strings{named}) {
    if (const auto file = tree.find_file(repository, path, git::Links::inside)) {
      templates.push_back(parse_template(path, file->read_text(repository)));
    }
  }
  return templates;
}

Result check_pr_template(const RuleInput& input, const PrTemplateSettings& settings) {
  const PullRequestInfo& pull = *input.change.pull_request;
  const auto skip = [&id = input.rule.name](std::string reason, std::string hint = "") {
    return skipped(id, not_run(id, std::move(reason), std::move(hint)));
  };
  if (!pull.description) {
    return skip("no description was given", "pass --body-file");
  }
  if (input.has_exempt_author()) {
    return skip("the policy exempts " + pull.author);
  }
  const std::vector<Template> templates = templates_of_base(input.change, settings.template_);
  if (templates.empty()) {
    return settings.template_.empty()
               ? skip("the base has no pull request template", "add .github/pull_request_template.md")
               : skip("the base has no " + settings.template_, "correct the rule's `template`");
  }
  const Template& used = template_used_by(*pull.description, templates);
  Result result{.rule = {},
                .findings = check_description(*pull.description, used, settings),
                .data = RuleData(TemplateFigures{used.path})};
  for (const std::string& heading : settings.required) {
    const auto has_it = [&heading](const Template& one) {
      return std::ranges::any_of(one.sections,
                                 [&](const Section& section) { return section.has_heading(heading); });
    };
    // This is a mistake in the policy, so it does not fail the pull request.
    if (std::ranges::none_of(templates, has_it)) {
      result.findings.push_back({.code = "pr-template/unknown-section",
                                 .message = concat("the policy requires the section \"", heading, "\", but ",
                                                   templates.front().path, " does not have it"),
                                 .hint = "correct the rule's `required`",
                                 .level = Level::warn});
    }
  }
  if (pull.is_draft && !result.findings.empty()) {
    result.summary = "a draft only gets warnings";
    result.update_status(Level::warn);
  }
  return result;
}

}  // namespace
}  // namespace pull_request

Rule pr_template_rule() {
  return make_rule(Reads::pull_request, pull_request::check_pr_template);
}

}  // namespace gatehouse
