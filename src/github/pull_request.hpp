#pragma once

// Pull requests and the events of GitHub Actions, and how they are read from JSON.

#include "base/json.hpp"
#include "git/repository.hpp"

namespace gatehouse::github {

/// Only the number and the two branches are always known. A text that is not known is empty.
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
  /// An earlier tip of the base branch, which may be far out of date.
  std::optional<git::Oid> base_commit;
  /// The head branch is in another repository, so no pull request here can target it.
  bool is_from_fork = false;
  std::string head_owner;
  std::string author;
  /// "OWNER/NAME" of the repository that it targets.
  std::string project;
  Strings labels;
  /// In ISO 8601, which sorts as text.
  std::string created_at;
  std::string merged_at;
  /// The branch that its stack targets, if it is in one of GitHub's own stacks.
  std::string stack_base;
  /// How the repository lets it be merged.
  std::optional<bool> allows_squash;
  bool allows_other_merges = true;
  /// What a squash takes as its subject and its body, such as "PR_TITLE" and "COMMIT_MESSAGES".
  std::string squash_subject;
  std::string squash_body;

  /// Reads the form of the REST API, or that of `gh pr list --json`. Throws JsonError.
  static PullRequest from_json(const JsonValue& json);

  bool is_open() const { return state == State::open; }
  std::string display_name() const { return concat('#', number); }
};

/// Parses "12" or "#12".
inline std::optional<uint32_t> pull_number(std::string_view text) {
  return parse_number(text.substr(text.starts_with('#') ? 1 : 0));
}

/// The `number` of a pull request in JSON. Throws JsonError.
uint32_t read_pull_number(const JsonValue& json);

/// Whether a workflow for this event has the repository's secrets, no matter who triggered it.
inline bool is_privileged(std::string_view event) {
  return is_one_of(event, "pull_request_target workflow_run issue_comment");
}

/// The event that triggered a workflow.
struct Event {
  /// Empty outside GitHub Actions.
  std::string name;
  std::optional<PullRequest> pull_request{};
  /// Such as "opened" or "deleted".
  std::string action{};
  std::string default_branch{};
  /// The pull request's base branch has just been changed.
  bool was_retargeted = false;
  /// The full name of the ref that was pushed, or that a merge group targets.
  std::string ref{};
  /// The old and the new tip of the ref. One is missing if the ref was created or deleted.
  std::optional<git::Oid> before{};
  std::optional<git::Oid> after{};
  /// The oldest commit that a push lists.
  std::optional<git::Oid> first_commit{};
  bool lists_no_commits = false;
};

/// Nothing outside GitHub Actions. Throws Blocked if the payload cannot be read.
std::optional<Event> actions_event();

}  // namespace gatehouse::github
