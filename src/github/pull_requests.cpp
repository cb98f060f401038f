#include "github/pull_requests.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "git/config.hpp"

namespace gatehouse::github {
namespace {

constexpr std::string_view project_form = R"([\w-]+/[\w.-]*\w[\w.-]*)";

/// "OWNER/NAME" by remote. Unless another API is named, only those on github.com count.
std::map<std::string, std::string> projects_of_remotes(const git::Repository& repository) {
  const Pattern url(concat(R"(^(?:\w+://)?(?:[^@/]*@)?([^:/]+)(?::\d+)?[:/]/?()", project_form, ")/?$"));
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

class OnGitHub : public PullRequests {
 public:
  OnGitHub(std::string project, Strings owners, Timeouts timeouts)
      : client_(timeouts), project_(std::move(project)), owners_(std::move(owners)) {}

  bool is_file() const override { return false; }

  std::vector<uint32_t> stack_of(const PullRequest& pull) override {
    // 404 means that the repository has no stacks.
    const auto pages =
        client_.get_pages(concat("/repos/", project_, "/stacks"), {{"pull_request", concat(pull.number)}});
    return pages ? understood(parse_stack_members, pages->front()) : std::vector<uint32_t>{};
  }

 private:
  void ask_for(uint32_t number) override {
    if (asked_.insert(concat('#', number)).second) {
      if (const auto body = client_.get(concat("/repos/", project_, "/pulls/", number))) {
        add(understood(parse_pull_requests, *body));
      }
    }
  }

  void ask_from(const std::string& branch) override {
    // Without an owner, GitHub ignores the filter.
    for (const std::string& owner : owners_) {
      ask_list("head", concat(owner, ':', branch));
    }
  }

  void ask_into(const std::string& branch) override { ask_list("base", branch); }

  void ask_list(const std::string& filter, const std::string& value) {
    if (!asked_.insert(concat(filter, ' ', value)).second) {
      return;
    }
    const auto pages =
        client_.get_pages(concat("/repos/", project_, "/pulls"), {{"state", "all"}, {filter, value}});
    if (!pages) {
      throw Blocked(
          concat("GitHub shows no repository ", project_, "; correct the name, or ",
                 client_.has_token() ? "use a token that may read it" : "set GH_TOKEN if it is private"));
    }
    for (const std::string& page : *pages) {
      add(understood(parse_pull_requests, page));
    }
  }

  Client client_;
  std::string project_;
  /// Whose branches may be the user's.
  Strings owners_;
  std::set<std::string> asked_;
};

}  // namespace

void PullRequests::add(std::vector<PullRequest> pulls) {
  for (PullRequest& pull : pulls) {
    const uint32_t number = pull.number;
    known_.emplace(number, std::move(pull));
  }
}

const PullRequest* PullRequests::numbered(uint32_t number) {
  if (!known_.contains(number)) {
    ask_for(number);
  }
  const auto found = known_.find(number);
  return found != known_.end() ? &found->second : nullptr;
}

const PullRequest* PullRequests::linked(uint32_t number) {
  constexpr size_t max_followed = 60;
  if (!known_.contains(number) && followed_.size() < max_followed) {
    followed_.insert(number);
  }
  return known_.contains(number) || followed_.contains(number) ? numbered(number) : nullptr;
}

PullRequests::List PullRequests::from(const std::string& branch) {
  ask_from(branch);
  return matching(&PullRequest::head, branch);
}

PullRequests::List PullRequests::into(const std::string& branch) {
  ask_into(branch);
  return matching(&PullRequest::base, branch);
}

PullRequests::List PullRequests::known() const {
  List all;
  for (const auto& [number, pull] : known_) {
    all.push_back(&pull);
  }
  return all;
}

PullRequests::List PullRequests::matching(std::string PullRequest::*end, const std::string& branch) const {
  List found = known();
  std::erase_if(found, [&](const PullRequest* pull) { return pull->*end != branch; });
  return found;
}

std::unique_ptr<PullRequests> pull_requests_in_file(std::string_view json, const std::string& name) try {
  if (json.size() > max_pull_request_bytes) {
    throw UsageError(concat(name, " is larger than 64 MiB; list fewer pull requests"));
  }
  auto pulls = std::make_unique<PullRequests>();
  pulls->add(parse_pull_requests(json));
  return pulls;
} catch (const Malformed& error) {
  throw UsageError(concat(
      "cannot read ", name, ": ", error.what(), "; write it with `gh pr list --state all --limit 200 --json ",
      "number,title,body,state,isDraft,headRefName,headRefOid,baseRefName,isCrossRepository,"
      "author,url,labels,createdAt,mergedAt`"));
}

std::string project_of(const git::Repository& repository, const std::string& given) {
  auto remotes = projects_of_remotes(repository);
  const std::string only_one = remotes.size() == 1 ? remotes.begin()->second : "";
  for (const std::string& name :
       {given, std::string(env_value("GH_REPO")), std::string(env_value("GITHUB_REPOSITORY")),
        remotes["upstream"], remotes["origin"], only_one}) {
    if (name.empty()) {
      continue;
    }
    if (!Pattern(std::string(project_form)).matches_all_of(name)) {
      throw UsageError(concat("'", name, "' names no repository on GitHub; write OWNER/NAME"));
    }
    return name;
  }
  throw Blocked(
      "no remote leads to github.com; set GH_REPO to OWNER/NAME and, for an Enterprise Server, "
      "GITHUB_API_URL");
}

std::string remote_of(const git::Repository& repository, const std::string& project) {
  const auto remotes = projects_of_remotes(repository);
  const auto found = std::ranges::find_if(
      remotes, [&project](const auto& remote) { return lower(remote.second) == lower(project); });
  if (found == remotes.end() && remotes.contains("origin")) {
    throw Blocked(
        concat("no remote leads to ", project, ", which has the base; add one with `git remote add`"));
  }
  return found != remotes.end() ? found->first : "origin";
}

std::unique_ptr<PullRequests> pull_requests_on_github(const git::Repository& repository,
                                                      const std::string& project, Timeouts timeouts) {
  const std::string name = project_of(repository, project);
  Strings owners;
  for (const std::string& own : {name, std::string(projects_of_remotes(repository)["origin"])}) {
    add_missing(owners, own.empty() ? Strings{} : Strings{own.substr(0, own.find('/'))});
  }
  return std::make_unique<OnGitHub>(name, std::move(owners), timeouts);
}

}  // namespace gatehouse::github
