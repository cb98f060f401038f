#pragma once

// Where a request gets its pull requests when no option says so.

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Under GitHub Actions, makes the request about the event's pull request. With `head`, only if that is its
/// head.
void take_event(Request& request, const std::optional<git::Oid>& head = std::nullopt);

/// The file that the settings name, if it is there; else GitHub, if they or the request call for it; else
/// null.
std::unique_ptr<github::PullRequests> pull_requests_by_policy(const git::Repository& repository,
                                                              const Node& settings, const Request& request);

}  // namespace gatehouse::stack
