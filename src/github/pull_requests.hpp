#pragma once

#include <set>

#include "github/client.hpp"
#include "github/pull_request.hpp"

namespace gatehouse::github {

/// A repository's pull requests in any state, from a file or fetched from GitHub as they are needed. The
/// pointers that it returns are valid for as long as it lives.
class PullRequests {
 public:
  using List = std::vector<const PullRequest*>;

  /// `json` is one pull request or a list. Throws JsonError.
  explicit PullRequests(const JsonValue& json) { add(json); }
  /// `owners` are the accounts that the user's branches may be pushed to.
  PullRequests(std::string project, Strings owners, Timeouts timeouts)
      : client_(timeouts), project_(std::move(project)), owners_(std::move(owners)) {}

  bool is_file() const { return !client_; }
  /// Null if there is none.
  const PullRequest* numbered(uint32_t number);
  /// The same for a number that a description links to. The requests made for such links are limited.
  const PullRequest* linked(uint32_t number);
  /// Those with this head branch, or with this base branch, newest first.
  List from(const std::string& branch);
  List into(const std::string& branch);
  /// All that have been loaded so far.
  List known() const;
  /// The members of the stack that GitHub has it in, bottom first; empty if there is none.
  std::vector<uint32_t> stack_of(const PullRequest& pull);

 private:
  void add(const JsonValue& json);
  void fetch_list(std::string_view filter, const std::string& value);
  List known_with(std::string PullRequest::*member, const std::string& branch) const;

  std::optional<Client> client_;
  std::string project_;
  Strings owners_;
  std::map<uint32_t, PullRequest, std::greater<>> known_;
  /// No request is sent twice.
  std::set<std::string> requested_;
  std::set<uint32_t> followed_links_;
};

inline constexpr size_t max_pull_request_bytes = size_t{64} << 20;

/// Throws UsageError if `json` is not what `gh pr list --json` writes.
std::unique_ptr<PullRequests> pull_requests_in_file(std::string_view json, const std::string& name);
/// `project` is passed to project_of().
std::unique_ptr<PullRequests> pull_requests_on_github(const git::Repository& repository,
                                                      const std::string& project, Timeouts timeouts);

/// The repository on GitHub, as "OWNER/NAME". If `given` is empty, the environment or the remotes name it.
std::string project_of(const git::Repository& repository, const std::string& given);

/// The remote that points at `project`. If origin is not recognisably on GitHub, it is taken to be that
/// remote; otherwise this throws Blocked when there is none.
std::string remote_of(const git::Repository& repository, const std::string& project);

}  // namespace gatehouse::github
