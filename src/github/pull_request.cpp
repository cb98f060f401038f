// The only file of this layer that includes the JSON library.

#include "github/pull_request.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace gatehouse::github {
namespace {

using Json = nlohmann::json;
/// Keys joined by dots, as gh and as the REST API spell them.
using Spellings = std::initializer_list<std::string_view>;

Json parse(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    throw Malformed(concat("it is no JSON at byte ", error.byte));
  } catch (const Json::exception&) {
    throw Malformed("it holds a number that is too large");
  }
}

/// Null if there is no such key; a key whose value is null counts.
const Json* field(const Json& object, Spellings spellings) {
  for (const std::string_view spelling : spellings) {
    const Json* value = &object;
    for (const std::string_view key : split(spelling, '.')) {
      value = value != nullptr && value->contains(key) ? &value->at(key) : nullptr;
    }
    if (value != nullptr) {
      return value;
    }
  }
  return nullptr;
}

std::optional<std::string> text_of(const Json& object, Spellings spellings) {
  const Json* value = field(object, spellings);
  if (value != nullptr && !value->is_string() && !value->is_null()) {
    throw Malformed(concat("a pull request's `", *spellings.begin(), "` is no text"));
  }
  return value == nullptr ? std::nullopt : std::optional(value->is_null() ? "" : value->get<std::string>());
}

std::optional<bool> flag_of(const Json& object, Spellings spellings) {
  const Json* value = field(object, spellings);
  return value != nullptr && value->is_boolean() ? std::optional(value->get<bool>()) : std::nullopt;
}

uint32_t number_of(const Json& object) {
  const Json* value = field(object, {"number"});
  const auto number = value != nullptr && value->is_number() ? parse_number(value->dump()) : std::nullopt;
  if (!number) {
    throw Malformed("a pull request has no `number`");
  }
  return *number;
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
  if (const std::string commit = lower(text({"headRefOid", "head.sha"})); !commit.empty()) {
    if (commit.find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw Malformed(concat("the `headRefOid` of ", pull.shown(), " is no commit id"));
    }
    pull.head_commit = git::Oid(commit);
  }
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
  const std::string path(variable("GITHUB_EVENT_PATH"));
  if (path.empty()) {
    return std::nullopt;
  }
  try {
    const auto text = read_file(path);
    if (!text) {
      throw Malformed("there is no such file");
    }
    const Json payload = parse(*text);
    const Json* pull = field(payload, {"pull_request"});
    return Event{std::string(variable("GITHUB_EVENT_NAME")),
                 pull != nullptr ? std::optional(read_pull_request(*pull)) : std::nullopt,
                 text_of(payload, {"repository.default_branch"}).value_or("")};
  } catch (const Malformed& error) {
    throw Blocked(concat("cannot read the event in ", path, ": ", error.what(),
                         "; correct or unset GITHUB_EVENT_PATH"));
  }
}

}  // namespace gatehouse::github
