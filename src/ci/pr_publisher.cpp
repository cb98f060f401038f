#include "ci/pr_publisher.hpp"

#include "checks/attribution/pull_request.hpp"
#include "checks/size/figures.hpp"
#include "ci/step.hpp"
#include "github/pull_requests.hpp"
#include "report/markdown.hpp"

namespace gatehouse::ci {
namespace {

constexpr std::string_view size_label_prefix = "size/";

std::string link_to_run() {
  const std::string_view server = env_value("GITHUB_SERVER_URL");
  const std::string_view run = env_value("GITHUB_RUN_ID");
  return server.empty() || run.empty() ? ""
                                       : concat("\n[The whole report](", server, '/',
                                                env_value("GITHUB_REPOSITORY"), "/actions/runs/", run, ")\n");
}

}  // namespace

PrPublisher::PrPublisher(const git::Repository& repository, github::PullRequest pull)
    : pull_(std::move(pull)) {
  try {
    if (!page_.emplace(github::project_of(repository, pull_.project), pull_.number).has_token()) {
      hindrance_ = "there is no token; set GH_TOKEN";
      return;
    }
    const github::PullRequest current = page_->read();
    pull_.base = current.base;
    pull_.stack_base = current.stack_base.empty() ? pull_.stack_base : current.stack_base;
    if (current.head_commit != pull_.head_commit) {
      hindrance_ = "the pull request has changed since this run was started";
      return;
    }
    pull_.title = current.title;
    pull_.body = current.body;
    pull_.labels = current.labels;
    pull_.is_draft = current.is_draft;
  } catch (const Blocked& error) {
    hindrance_ = error.what();
  }
}

void PrPublisher::attempt(const std::string& code, std::string_view omission,
                          const std::function<void()>& write) {
  std::string reason = hindrance_;
  try {
    if (reason.empty()) {
      write();
      return;
    }
  } catch (const Blocked& error) {
    const bool is_read_only = pull_.is_from_fork && env_value("GITHUB_EVENT_NAME") == "pull_request";
    reason = is_read_only ? "the token of a fork's pull request may only read" : error.what();
  }
  notes_.push_back(note(code, concat(omission, ": ", reason)));
}

void PrPublisher::strip_credit(PullRequestInfo& proposal, const AttributionSettings& attribution_settings) {
  const PullRequestInfo cleaned = attribution::without_credit(proposal, attribution_settings);
  const auto title = cleaned.title != proposal.title ? cleaned.title : std::nullopt;
  const auto body = cleaned.description != proposal.description ? cleaned.description : std::nullopt;
  if (!title && !body) {
    return;
  }
  attempt("github/not-stripped", "the credit was not removed", [&] {
    page_->reword(title, body);
    proposal = cleaned;
    notes_.push_back(
        note("github/stripped", concat("removed the credit from the ", title ? "title" : "",
                                       title && body ? " and the " : "", body ? "description" : "")));
  });
}

void PrPublisher::comment(const Report& report, const std::string& name) {
  attempt("github/no-comment", "no comment was written", [&] {
    page_->keep_comment(
        concat("<!-- gatehouse:report ", percent_encoded(name), name.empty() ? "" : " ", "-->"),
        render_markdown(report, {.title = title_of_run(name)}) + link_to_run());
  });
}

void PrPublisher::label_size(const Report& report) {
  const auto size = std::ranges::find(report.results, "size", &Result::rule);
  const auto* figures = size != report.results.end() ? size->data.as<size::Figures>() : nullptr;
  if (figures == nullptr) {
    return;
  }
  const std::string wanted = concat(size_label_prefix, figures->label());
  attempt("github/no-label", "the size label was not set", [&] {
    if (std::ranges::find(pull_.labels, lower(wanted), lower) == pull_.labels.end()) {
      page_->add_label(wanted);
    }
    for (const std::string& label : pull_.labels) {
      const bool is_ours =
          lower(label).starts_with(size_label_prefix) &&
          includes(Views{"xs", "s", "m", "l", "xl"}, lower(label.substr(size_label_prefix.size())));
      if (is_ours && lower(label) != lower(wanted)) {
        page_->remove_label(label);
      }
    }
  });
}

std::optional<Result> PrPublisher::account() const {
  const bool has_written = std::ranges::find(notes_, "github/stripped", &Finding::code) != notes_.end();
  return notes_.empty() ? std::nullopt
                        : std::optional(Result{.rule = "github",
                                               .status = has_written ? Status::pass : Status::skipped,
                                               .findings = notes_});
}

}  // namespace gatehouse::ci
