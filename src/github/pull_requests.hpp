#pragma once

#include <set>

#include "github/client.hpp"
#include "github/pull_request.hpp"

namespace gatehouse::github {

/// A repository's pull requests, in any state. What is returned lives as long as this does.
class PullRequests {
 public:
  using List = std::vector<const PullRequest*>;

  virtual ~PullRequests() = default;

  /// Null if there is none.
  const PullRequest* numbered(uint32_t number);
  /// The same for a number that a description links. Only so many of those are worth a request.
  const PullRequest* linked(uint32_t number);
  /// By the name of their head or their base, newest first.
  List from(const std::string& branch);
  List into(const std::string& branch);
  /// All that have been seen, which for a file is all that there are.
  List known() const;
  /// The stack that GitHub has it in, bottom first; empty if none.
  virtual std::vector<uint32_t> stack_of(const PullRequest& /*pull*/) { return {}; }
  virtual bool is_file() const { return true; }

  void add(std::vector<PullRequest> pulls);

 protected:
  virtual void ask_for(uint32_t /*number*/) {}
  virtual void ask_from(const std::string& /*branch*/) {}
  virtual void ask_into(const std::string& /*branch*/) {}

 private:
  List matching(std::string PullRequest::*end, const std::string& branch) const;

  std::map<uint32_t, PullRequest, std::greater<>> known_;
  std::set<uint32_t> followed_;
};

inline constexpr size_t max_pull_request_bytes = size_t{64} << 20;

/// Throws UsageError if `json` is not what `gh pr list --json` writes.
std::unique_ptr<PullRequests> pull_requests_in_file(std::string_view json, const std::string& name);

/// "OWNER/NAME". If none is `given`, the environment or else the remotes name it.
std::string project_of(const git::Repository& repository, const std::string& given);

/// The remote that leads to `project`, or `origin` if it is not known where any leads. Throws Blocked if all
/// lead elsewhere.
std::string remote_of(const git::Repository& repository, const std::string& project);

/// `project` is as project_of takes it.
std::unique_ptr<PullRequests> pull_requests_on_github(const git::Repository& repository,
                                                      const std::string& project, Timeouts timeouts);

}  // namespace gatehouse::github
