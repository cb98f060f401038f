#include "github/pull_request.hpp"

#include "base/error.hpp"
#include "github/json_fields.hpp"

namespace gatehouse::github {
namespace {

uint32_t number_of(const Json& object) {
  const Json* value = field(object, {"number"});
  const auto number = value != nullptr && value->is_number() ? parse_number(value->dump()) : std::nullopt;
  if (!number) {
    throw Malformed("a pull request has no `number`");
  }
  return *number;
}

/// Nothing for the zeros that stand for no commit.
std::optional<git::Oid> commit_of(const Json& object, Spellings spellings) {
  const std::string id = lower(text_of(object, spellings).value_or(""));
  if (!is_hexadecimal(id)) {
    throw Malformed(concat('`', *spellings.begin(), "` is no commit id"));
  }
  return id.find_first_not_of('0') != std::string::npos ? std::optional(git::Oid(id)) : std::nullopt;
}

PullRequest read_pull_request(const Json& object) {
  const auto text = [&object](Spellings spellings) { return text_of(object, spellings).value_or(""); };
  PullRequest pull;
  pull.number = number_of(object);
  pull.head = text({"headRefName", "head.ref"});
  pull.base = text({"baseRefName", "base.ref"});
  if (pull.head.empty() || pull.base.empty()) {
    throw Malformed(concat(pull.shown(), " lacks `headRefName` or `baseRefName`"));
  }
  pull.title = text_of(object, {"title"});
  pull.body = text_of(object, {"body"});
  pull.is_draft = flag_of(object, {"isDraft", "draft"});
  pull.head_commit = commit_of(object, {"headRefOid", "head.sha"});
  pull.base_commit = commit_of(object, {"baseRefOid", "base.sha"});
  pull.created_at = text({"createdAt", "created_at"});
  pull.merged_at = text({"mergedAt", "merged_at"});
  const std::string state = lower(text({"state"}));
  if (!includes(Views{"", "open", "closed", "merged"}, state)) {
    throw Malformed(concat("the `state` of ", pull.shown(), " is not OPEN, CLOSED or MERGED"));
  }
  // An older gh writes the year 1 for "never".
  const bool is_merged =
      state == "merged" || pull.merged_at > "1" || flag_of(object, {"merged"}).value_or(false);
  pull.state = is_merged           ? PullRequest::State::merged
               : state == "closed" ? PullRequest::State::closed
                                   : PullRequest::State::open;
  // A fork that has been deleted is null.
  pull.is_from_fork =
      flag_of(object, {"isCrossRepository"})
          .value_or(field(object, {"head.repo"}) != nullptr && field(object, {"base.repo"}) != nullptr &&
                    text({"head.repo.full_name"}) != text({"base.repo.full_name"}));
  pull.head_owner = text({"headRepositoryOwner.login", "head.user.login"});
  pull.author = text({"author.login", "user.login"});
  const std::string url = text({"url"});
  const Views parts = split(url, '/');
  pull.project = parts.size() == 7 && parts[5] == "pull" ? concat(parts[3], '/', parts[4])
                                                         : text({"base.repo.full_name"});
  pull.stack_base = text({"stack.base.ref"});
  if (const Json* labels = field(object, {"labels"})) {
    for (const Json& label : *labels) {
      pull.labels.push_back(text_of(label, {"name"}).value_or(""));
    }
  }
  return pull;
}

Event read_event(const Json& payload) {
  Event event{.name = std::string(env_value("GITHUB_EVENT_NAME"))};
  if (const Json* pull = field(payload, {"pull_request"})) {
    event.pull_request = read_pull_request(*pull);
  }
  event.default_branch = text_of(payload, {"repository.default_branch"}).value_or("");
  event.action = text_of(payload, {"action"}).value_or("");
  event.was_retargeted = field(payload, {"changes.base"}) != nullptr;
  event.ref = text_of(payload, {"merge_group.base_ref", "ref"}).value_or("");
  event.before = commit_of(payload, {"merge_group.base_sha", "before"});
  event.after = commit_of(payload, {"merge_group.head_sha", "after"});
  if (const Json* commits = field(payload, {"commits"}); commits != nullptr && commits->is_array()) {
    event.brings_nothing = commits->empty();
    event.first_commit = commits->empty() ? std::nullopt : commit_of(commits->front(), {"id"});
  }
  return event;
}

}  // namespace

std::vector<PullRequest> parse_pull_requests(std::string_view json) {
  const Json all = parse(json);
  if (!all.is_array()) {
    return {read_pull_request(all)};
  }
  std::vector<PullRequest> pulls;
  std::transform(all.begin(), all.end(), std::back_inserter(pulls), read_pull_request);
  return pulls;
}

std::vector<uint32_t> parse_stack_members(std::string_view json) {
  const Json stacks = parse(json);
  const Json* members =
      stacks.is_array() && !stacks.empty() ? field(stacks.front(), {"pull_requests"}) : nullptr;
  std::vector<uint32_t> numbers;
  if (members != nullptr) {
    std::transform(members->begin(), members->end(), std::back_inserter(numbers), number_of);
  }
  return numbers;
}

std::optional<Event> actions_event() {
  const std::string path(env_value("GITHUB_EVENT_PATH"));
  if (path.empty()) {
    return std::nullopt;
  }
  try {
    const auto text = read_file(path);
    if (!text) {
      throw Malformed("there is no such file");
    }
    return read_event(parse(*text));
  } catch (const Malformed& error) {
    throw Blocked(concat("cannot read the event in ", path, ": ", error.what(),
                         "; correct or unset GITHUB_EVENT_PATH"));
  }
}

}  // namespace gatehouse::github
