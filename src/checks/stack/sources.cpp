#include "checks/stack/sources.hpp"

namespace gatehouse::stack {

void take_event(Request& request, const std::optional<git::Oid>& head) {
  std::optional<github::Event> event = github::actions_event();
  if (event && event->pull_request && (!head || event->pull_request->head_commit == head)) {
    request.pull = event->pull_request->number;
    request.is_in_ci = true;
    request.event = std::move(event);
  }
}

std::unique_ptr<github::PullRequests> pull_requests_by_policy(const git::Repository& repository,
                                                              const Node& settings, const Request& request) {
  // In CI the checkout is the pull request's, which could bring a file that flatters it.
  const std::string& name = request.is_in_ci ? "" : settings["pull-requests"].text;
  if (const auto text =
          name.empty() ? std::nullopt : read_file(repository.root() / name, github::max_pull_request_bytes)) {
    return github::pull_requests_in_file(*text, name);
  }
  if (!request.pull && !settings["network"].flag()) {
    return nullptr;
  }
  constexpr github::Timeouts in_a_hook{std::chrono::seconds(5), std::chrono::seconds(3)};
  return github::pull_requests_on_github(repository, "",
                                         request.push != nullptr ? in_a_hook : github::Timeouts());
}

}  // namespace gatehouse::stack
