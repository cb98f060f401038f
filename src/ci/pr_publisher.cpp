#include "ci/pr_publisher.hpp"

#include "checks/attribution/pull_request.hpp"
#include "checks/size/figures.hpp"
#include "github/pull_requests.hpp"
#include "report/markdown.hpp"

namespace gatehouse::ci {
namespace {

std::string link_to_run() {
  const std::string_view server = env_value("GITHUB_SERVER_URL");
  const std::string_view run = env_value("GITHUB_RUN_ID");
  return server.empty() || run.empty() ? ""
                                       : concat("\n[The full report](", server, '/',
                                                env_value("GITHUB_REPOSITORY"), "/actions/runs/", run, ")\n");
}

}  // namespace

PrPublisher::PrPublisher(const git::Repository& repository, github::PullRequest& pull) : pull_(pull) {
  try {
    if (!api_.emplace(github::project_of(repository, pull.project), pull.number).has_token()) {
      write_error_ = "there is no token; set GH_TOKEN";
      return;
    }
    const github::PullRequest current = api_->get();
    pull.base = current.base;
    pull.stack_base = current.stack_base.empty() ? pull.stack_base : current.stack_base;
    if (current.head_commit != pull.head_commit) {
      write_error_ = "the pull request has changed since this run was started";
      return;
    }
    pull.title = current.title;
    pull.body = current.body;
    pull.labels = current.labels;
    pull.is_draft = current.is_draft;
    pull_ = pull;
  } catch (const Blocked& error) {
    write_error_ = error.what();
  }
}

void PrPublisher::try_write(const std::string& code, std::string_view failure,
                            const std::function<void()>& write) {
  std::string reason = write_error_;
  try {
    if (reason.empty()) {
      write();
      return;
    }
  } catch (const Blocked& error) {
    const bool is_read_only = pull_.is_from_fork && env_value("GITHUB_EVENT_NAME") == "pull_request";
    reason = is_read_only ? "a pull request from a fork has a read-only token" : error.what();
  }
  result_.findings.push_back(note(code, concat(failure, ": ", reason)));
}

void PrPublisher::strip_credit(PullRequestInfo& info, const AttributionSettings& settings) {
  const PullRequestInfo stripped = attribution::without_credit(info, settings);
  const auto title = stripped.title != info.title ? stripped.title : std::nullopt;
  const auto body = stripped.description != info.description ? stripped.description : std::nullopt;
  if (!title && !body) {
    return;
  }
  try_write("github/not-stripped", "the credit was not removed", [&] {
    api_->edit(title, body);
    info = stripped;
    result_.status = Status::pass;
    result_.findings.push_back(
        note("github/stripped", concat("removed the credit from the ", title ? "title" : "",
                                       title && body ? " and the " : "", body ? "description" : "")));
  });
}

void PrPublisher::comment(const Report& report, const std::string& job_name) {
  try_write("github/no-comment", "no comment was written", [&] {
    api_->set_comment(
        concat("<!-- gatehouse:report ", percent_encoded(job_name), job_name.empty() ? "" : " ", "-->"),
        render_markdown(report, {.job_name = job_name}) + link_to_run());
  });
}

void PrPublisher::set_size_label(const Report& report) {
  const auto* size = report.figures<size::Figures>();
  if (size == nullptr) {
    return;
  }
  const std::string wanted = "size/" + size->label();
  try_write("github/no-label", "the size label was not set", [&] {
    if (std::ranges::count(pull_.labels, lower(wanted), lower) == 0) {
      api_->add_label(wanted);
    }
    for (const std::string& label : pull_.labels) {
      if (is_one_of(lower(label), "size/xs size/s size/m size/l size/xl") && lower(label) != lower(wanted)) {
        api_->remove_label(label);
      }
    }
  });
}

}  // namespace gatehouse::ci
