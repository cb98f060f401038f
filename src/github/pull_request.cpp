#include "github/pull_request.hpp"

namespace gatehouse::github {
namespace {

/// Nothing for the zeros that stand for no commit.
std::optional<git::Oid> read_commit(const JsonValue& json) {
  const std::string id = lower(json.text());
  if (!is_hexadecimal(id)) {
    throw JsonError(json.name() + " is not a commit id");
  }
  return id.find_first_not_of('0') != std::string::npos ? std::optional(git::Oid(id)) : std::nullopt;
}

PullRequest::State read_state(const JsonValue& json, const PullRequest& pull) {
  const std::string state = lower(json["state"].text());
  if (!includes(Views{"", "open", "closed", "merged"}, state)) {
    throw JsonError(concat("the `state` of ", pull.display_name(), " is not OPEN, CLOSED or MERGED"));
  }
  // Older versions of gh write the year 0001 for "never".
  if (state == "merged" || pull.merged_at > "1" || json["merged"].flag() == true) {
    return PullRequest::State::merged;
  }
  return state == "closed" ? PullRequest::State::closed : PullRequest::State::open;
}

Event read_event(const JsonValue& json) {
  Event event{.name = std::string(env_value("GITHUB_EVENT_NAME")),
              .action = json["action"].text(),
              .default_branch = json["repository.default_branch"].text(),
              .was_retargeted = static_cast<bool>(json["changes.base"]),
              .ref = json.first_of({"merge_group.base_ref", "ref"}).text(),
              .before = read_commit(json.first_of({"merge_group.base_sha", "before"})),
              .after = read_commit(json.first_of({"merge_group.head_sha", "after"}))};
  if (const JsonValue pull = json["pull_request"]) {
    event.pull_request = PullRequest::from_json(pull);
  }
  if (json["commits"].is_array()) {
    const std::vector<JsonValue> commits = json["commits"].items();
    event.lists_no_commits = commits.empty();
    event.first_commit = commits.empty() ? std::nullopt : read_commit(commits.front()["id"]);
  }
  return event;
}

}  // namespace

uint32_t read_pull_number(const JsonValue& json) {
  const auto number = json["number"].number();
  if (!number || *number > UINT32_MAX) {
    throw JsonError("a pull request has no `number`");
  }
  return static_cast<uint32_t>(*number);
}

// Where two keys are given, the first is gh's and the second the REST API's.
PullRequest PullRequest::from_json(const JsonValue& json) {
  PullRequest pull;
  pull.number = read_pull_number(json);
  pull.head = json.first_of({"headRefName", "head.ref"}).text();
  pull.base = json.first_of({"baseRefName", "base.ref"}).text();
  if (pull.head.empty() || pull.base.empty()) {
    throw JsonError(concat(pull.display_name(), " lacks `headRefName` or `baseRefName`"));
  }
  pull.title = json["title"] ? std::optional(json["title"].text()) : std::nullopt;
  pull.body = json["body"] ? std::optional(json["body"].text()) : std::nullopt;
  pull.is_draft = json.first_of({"isDraft", "draft"}).flag();
  pull.head_commit = read_commit(json.first_of({"headRefOid", "head.sha"}));
  pull.base_commit = read_commit(json.first_of({"baseRefOid", "base.sha"}));
  pull.created_at = json.first_of({"createdAt", "created_at"}).text();
  pull.merged_at = json.first_of({"mergedAt", "merged_at"}).text();
  pull.state = read_state(json, pull);
  const std::string base_project = json["base.repo.full_name"].text();
  // `head.repo` is null if the fork has been deleted.
  pull.is_from_fork = json["isCrossRepository"].flag().value_or(
      json["head.repo"] && json["base.repo"] && json["head.repo.full_name"].text() != base_project);
  pull.head_owner = json.first_of({"headRepositoryOwner.login", "head.user.login"}).text();
  pull.author = json.first_of({"author.login", "user.login"}).text();
  const std::string url = json["url"].text();
  const Views parts = split(url, '/');
  pull.project = parts.size() == 7 && parts[5] == "pull" ? concat(parts[3], '/', parts[4]) : base_project;
  pull.stack_base = json["stack.base.ref"].text();
  pull.allows_squash = json["base.repo.allow_squash_merge"].flag();
  pull.allows_other_merges = json["base.repo.allow_merge_commit"].flag() != false ||
                             json["base.repo.allow_rebase_merge"].flag() != false;
  pull.squash_subject = json["base.repo.squash_merge_commit_title"].text();
  pull.squash_body = json["base.repo.squash_merge_commit_message"].text();
  if (json["labels"].is_array()) {
    for (const JsonValue& label : json["labels"].items()) {
      pull.labels.push_back(label["name"].text());
    }
  }
  return pull;
}

std::optional<Event> actions_event() {
  const std::string path(env_value("GITHUB_EVENT_PATH"));
  try {
    const auto text = path.empty() ? std::nullopt : read_file(path);
    if (!text && !path.empty()) {
      throw JsonError("there is no such file");
    }
    return text ? std::optional(read_event(JsonValue::parse(*text))) : std::nullopt;
  } catch (const JsonError& error) {
    throw Blocked(concat("cannot read the event in ", path, ": ", error.what(),
                         "; correct or unset GITHUB_EVENT_PATH"));
  }
}

}  // namespace gatehouse::github
