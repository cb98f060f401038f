#pragma once

#include "base/error.hpp"
#include "git/repository.hpp"

namespace gatehouse::github {

/// Only the number and the two branches are always known.
struct PullRequest {
  enum class State { open, closed, merged };

  uint32_t number = 0;
  std::string head;
  std::string base;
  State state = State::open;
  std::optional<std::string> title;
  std::optional<std::string> body;
  std::optional<bool> is_draft;
  std::optional<git::Oid> head_commit;
  /// A commit that the base once had; it may lie far behind.
  std::optional<git::Oid> base_commit;
  /// Its head lies in another repository, so no pull request here can go into it.
  bool is_from_fork = false;
  std::string head_owner;
  std::string author;
  /// "OWNER/NAME" of the repository that it goes into; or empty.
  std::string project;
  Strings labels;
  /// In ISO 8601, which sorts as text; or empty.
  std::string created_at;
  std::string merged_at;
  /// What the stack goes into, if GitHub knows it as part of one.
  std::string stack_base;

  bool is_open() const { return state == State::open; }
  std::string shown() const { return concat('#', number); }
};

/// From "12" or "#12".
inline std::optional<uint32_t> pull_number(std::string_view text) {
  return parse_number(text.substr(text.starts_with('#') ? 1 : 0));
}

/// These events have the repository's secrets, whoever set them off.
inline bool is_privileged(std::string_view event) {
  return is_one_of(event, "pull_request_target workflow_run issue_comment");
}

/// What GitHub Actions runs for.
struct Event {
  std::string name;
  std::optional<PullRequest> pull_request{};
  /// Such as "opened" or "deleted"; or empty.
  std::string action{};
  std::string default_branch{};
  /// The pull request has just been given another base.
  bool was_retargeted = false;
  /// In full: the ref that was pushed, or that a merge group goes into.
  std::string ref{};
  /// Its tips. A ref that is created or deleted lacks one.
  std::optional<git::Oid> before{};
  std::optional<git::Oid> after{};
  /// The oldest commit that a push lists.
  std::optional<git::Oid> first_commit{};
  bool brings_nothing = false;
};

/// JSON is not what it should be. The text says how.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What `read` gives for an answer from the API. Throws Blocked in place of Malformed.
template <typename Read>
std::invoke_result_t<Read, std::string_view> understood(const Read& read, std::string_view body) {
  try {
    return read(body);
  } catch (const Malformed& error) {
    throw Blocked(concat("the answer is not GitHub's: ", error.what(), "; check GITHUB_API_URL"));
  }
}

/// One or a list, as the REST API or `gh pr list --json` gives them.
std::vector<PullRequest> parse_pull_requests(std::string_view json);
/// The members of the first stack in a list from the stacks API, bottom first.
std::vector<uint32_t> parse_stack_members(std::string_view json);
/// Nothing outside Actions. Throws Blocked if the payload cannot be read.
std::optional<Event> actions_event();

}  // namespace gatehouse::github
