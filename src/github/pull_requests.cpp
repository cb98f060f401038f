#include "github/pull_requests.hpp"

#include "base/pattern.hpp"
#include "git/config.hpp"

namespace gatehouse::github {
namespace {

constexpr std::string_view project_regex = R"([\w-]+/[\w.-]*\w[\w.-]*)";

/// Maps each remote to "OWNER/NAME". Unless GITHUB_API_URL is set, only remotes on github.com count.
std::map<std::string, std::string> projects_by_remote(const git::Repository& repository) {
  const Pattern url(concat(R"(^(?:\w+://)?(?:[^@/]*@)?([^:/]+)(?::\d+)?[:/]/?()", project_regex, ")/?$"));
  std::map<std::string, std::string> projects;
  for (const auto& [key, value] : settings_matching(repository, R"(^remote\..+\.url$)")) {
    const auto parts = url.groups(value);
    if (parts && (contains(lower(parts->front()), "github.com") || !env_value("GITHUB_API_URL").empty())) {
      const std::string_view project = parts->back();
      projects.emplace(key.substr(7, key.size() - 11),
                       project.substr(0, project.size() - (project.ends_with(".git") ? 4 : 0)));
    }
  }
  return projects;
}

}  // namespace

void PullRequests::add(const JsonValue& json) {
  for (const JsonValue& item : json.is_array() ? json.items() : std::vector{json}) {
    known_.emplace(read_pull_number(item), PullRequest::from_json(item));
  }
}

void PullRequests::fetch_list(std::string_view filter, const std::string& value) {
  const std::string query = concat("&state=all&", filter, '=', url_escaped(value));
  if (client_ && requested_.insert(query).second &&
      !client_->get_pages(concat("/repos/", project_, "/pulls"), query,
                          [this](const JsonValue& page) { add(page); })) {
    throw Blocked(
        concat("GitHub has no repository ", project_, "; correct the name, or ",
               client_->has_token() ? "use a token that may read it" : "set GH_TOKEN if it is private"));
  }
}

const PullRequest* PullRequests::numbered(uint32_t number) {
  const std::string path = concat("/repos/", project_, "/pulls/", number);
  if (client_ && !known_.contains(number) && requested_.insert(path).second) {
    client_->get(path, [this](const JsonValue& json) { add(json); });
  }
  const auto found = known_.find(number);
  return found != known_.end() ? &found->second : nullptr;
}

const PullRequest* PullRequests::linked(uint32_t number) {
  constexpr size_t max_followed_links = 60;
  if (!known_.contains(number) && followed_links_.size() < max_followed_links) {
    followed_links_.insert(number);
  }
  return known_.contains(number) || followed_links_.contains(number) ? numbered(number) : nullptr;
}

PullRequests::List PullRequests::from(const std::string& branch) {
  // GitHub ignores the filter unless it names an owner.
  for (const std::string& owner : owners_) {
    fetch_list("head", concat(owner, ':', branch));
  }
  return known_with(&PullRequest::head, branch);
}

PullRequests::List PullRequests::into(const std::string& branch) {
  fetch_list("base", branch);
  return known_with(&PullRequest::base, branch);
}

std::vector<uint32_t> PullRequests::stack_of(const PullRequest& pull) {
  std::vector<uint32_t> numbers;
  const auto read_first_stack = [&numbers](const JsonValue& stacks) {
    if (numbers.empty() && stacks.is_array() && !stacks.items().empty()) {
      std::ranges::transform(stacks.items().front()["pull_requests"].items(), std::back_inserter(numbers),
                             read_pull_number);
    }
  };
  // A 404 means that the repository has no stacks.
  if (client_) {
    client_->get_pages(concat("/repos/", project_, "/stacks"), concat("&pull_request=", pull.number),
                       read_first_stack);
  }
  return numbers;
}

PullRequests::List PullRequests::known() const {
  List all;
  for (const auto& [number, pull] : known_) {
    all.push_back(&pull);
  }
  return all;
}

PullRequests::List PullRequests::known_with(std::string PullRequest::*member,
                                            const std::string& branch) const {
  List found = known();
  std::erase_if(found, [&](const PullRequest* pull) { return pull->*member != branch; });
  return found;
}

std::unique_ptr<PullRequests> pull_requests_in_file(std::string_view json, const std::string& name) try {
  if (json.size() > max_pull_request_bytes) {
    throw UsageError(concat(name, " is larger than 64 MiB; list fewer pull requests"));
  }
  return std::make_unique<PullRequests>(JsonValue::parse(json));
} catch (const JsonError& error) {
  throw UsageError(concat(
      "cannot read ", name, ": ", error.what(), "; write it with `gh pr list --state all --limit 200 --json ",
      "number,title,body,state,isDraft,headRefName,headRefOid,baseRefName,isCrossRepository,"
      "author,url,labels,createdAt,mergedAt`"));
}

std::string project_of(const git::Repository& repository, const std::string& given) {
  auto remotes = projects_by_remote(repository);
  const std::string only_one = remotes.size() == 1 ? remotes.begin()->second : "";
  for (const std::string& name :
       {given, std::string(env_value("GH_REPO")), std::string(env_value("GITHUB_REPOSITORY")),
        remotes["upstream"], remotes["origin"], only_one}) {
    if (name.empty()) {
      continue;
    }
    if (!Pattern(std::string(project_regex)).matches_all_of(name)) {
      throw UsageError(concat("'", name, "' is not the name of a GitHub repository; write it as OWNER/NAME"));
    }
    return name;
  }
  throw Blocked(
      "no remote points at github.com; set GH_REPO to OWNER/NAME and, for an Enterprise Server, "
      "GITHUB_API_URL");
}

std::string remote_of(const git::Repository& repository, const std::string& project) {
  const auto remotes = projects_by_remote(repository);
  const auto found = std::ranges::find_if(
      remotes, [&project](const auto& remote) { return lower(remote.second) == lower(project); });
  if (found == remotes.end() && remotes.contains("origin")) {
    throw Blocked(concat("no remote points at ", project,
                         ", which has the base branch; add one with `git remote add`"));
  }
  return found != remotes.end() ? found->first : "origin";
}

std::unique_ptr<PullRequests> pull_requests_on_github(const git::Repository& repository,
                                                      const std::string& project, Timeouts timeouts) {
  const std::string name = project_of(repository, project);
  Strings owners;
  for (const std::string& own : {name, std::string(projects_by_remote(repository)["origin"])}) {
    add_missing(owners, own.empty() ? Strings{} : Strings{own.substr(0, own.find('/'))});
  }
  return std::make_unique<PullRequests>(name, std::move(owners), timeouts);
}

}  // namespace gatehouse::github
