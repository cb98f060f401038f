#include "base/error.hpp"
#include "checks/pull_request/description.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace pull_request {
namespace {

std::vector<Form> forms_of_base(const RuleInput& input) {
  const git::Repository& repository = *input.change.repository;
  const git::Tree tree(repository, input.change.pull_request->base);
  const Node& named = input.yaml["template"];
  std::vector<Form> forms;
  for (const std::string& path : named ? named.texts() : template_paths(tree)) {
    if (const auto file = tree.find_file(repository, path, git::Links::inside)) {
      forms.push_back(parse_form(path, file->read(repository)));
    }
  }
  return forms;
}

bool is_listed(const Node& headings, const Section& section) {
  return std::ranges::any_of(headings.texts(), [&section](const std::string& heading) {
    return markdown::plain_words(heading) == markdown::plain_words(section.heading);
  });
}

std::vector<Finding> judge_description(const Form& form, const Answers& answers, const Node& settings) {
  std::vector<Finding> findings;
  for (const Section& section : form.sections) {
    const bool is_named = is_listed(settings["required"], section);
    if (!is_named && (section.is_optional || is_listed(settings["optional"], section))) {
      continue;
    }
    const bool has_checklist = !section.asks_for_text && !section.questions.empty();
    const bool needs_text = settings["required"] ? is_named && !has_checklist : section.asks_for_text;
    if (const auto unfilled = needs_text ? answers.unfilled(section) : std::nullopt) {
      findings.push_back(*unfilled);
    } else if (const Level level = level_of(settings["checklist"]); level != Level::off) {
      for (Finding& finding : answers.unanswered(section)) {
        finding.level = level;
        findings.push_back(std::move(finding));
      }
    }
  }
  if (findings.empty() && !settings["required"] && form.sections.size() == 1 &&
      form.sections.front().questions.empty() && !answers.has_own_text()) {
    findings.push_back({.code = "pr-template/empty-section",
                        .message = "it says nothing of its own",
                        .hint = "describe the change",
                        .part = "description"});
  }
  return findings;
}

/// Such a setting checks nothing, but that is not the pull request's fault.
std::vector<Finding> unknown_headings(const std::vector<Form>& forms, const Node& required) {
  std::vector<Finding> findings;
  for (const Node& heading : required.children) {
    const auto has_it = [&heading](const Form& form) {
      return std::ranges::any_of(form.sections,
                                 [&](const Section& section) { return is_listed(heading, section); });
    };
    if (std::ranges::none_of(forms, has_it)) {
      findings.push_back({.code = "pr-template/unknown-section",
                          .message = concat("the policy requires \"", heading.text, "\", which ",
                                            forms.front().path, " lacks"),
                          .hint = "correct the rule's `required`",
                          .level = Level::warn});
    }
  }
  return findings;
}

}  // namespace
}  // namespace pull_request

Result check_pr_template(const RuleInput& input) {
  const PullRequestInfo& pull = *input.change.pull_request;
  const auto left_out = [](std::string why, std::string hint = "") {
    return skipped("pr-template", not_run("pr-template", std::move(why), std::move(hint)));
  };
  if (!pull.description) {
    return left_out("no description was given", "pass --body-file");
  }
  if (pull.is_by_one_of(input.yaml["exempt-authors"].texts())) {
    return left_out(concat("the policy exempts ", pull.author));
  }
  const std::vector<pull_request::Form> forms = pull_request::forms_of_base(input);
  if (forms.empty()) {
    const Node& named = input.yaml["template"];
    return left_out(concat("the base has no ", named ? named.text : "pull request template"),
                    named ? "correct the rule's `template`" : "add .github/pull_request_template.md");
  }
  // Of several templates, the author has chosen the one whose headings the description has.
  const pull_request::Form& form =
      *std::ranges::max_element(forms, {}, [&pull](const pull_request::Form& one) {
        const size_t found = pull_request::Answers(one, *pull.description).headings_found();
        return std::pair(found, found + 1 == one.sections.size());
      });
  Result result{.rule = {}, .untyped = {{"template", form.path}}};
  result.findings =
      pull_request::judge_description(form, pull_request::Answers(form, *pull.description), input.yaml);
  std::ranges::move(pull_request::unknown_headings(forms, input.yaml["required"]),
                    std::back_inserter(result.findings));
  if (pull.is_draft && !result.findings.empty()) {
    result.summary = "a draft is only warned";
    result.update_status(Level::warn);
  }
  return result;
}

Rule pr_template_rule() {
  return {"pr-template", Reads::pull_request, check_pr_template};
}

}  // namespace gatehouse
