#pragma once

#include "github/client.hpp"
#include "github/pull_request.hpp"

namespace gatehouse::github {

struct Comment {
  std::string author;
  bool is_by_bot = false;
  std::string body;
  std::string url;
};

struct ReviewThread {
  std::string path;
  /// 0 if the line no longer exists.
  size_t line = 0;
  bool is_resolved = false;
  Comment first;
  Comment last;
};

/// Reads and edits one pull request on GitHub. Every failure throws Blocked.
class PullRequestApi {
 public:
  PullRequestApi(std::string project, uint32_t number) : project_(std::move(project)), number_(number) {}

  bool has_token() const { return client_.has_token(); }
  PullRequest get();
  std::vector<ReviewThread> review_threads();

  /// A part that is not given stays as it is.
  void edit(const std::optional<std::string>& title, const std::optional<std::string>& body);
  /// Creates or updates this token's comment that starts with `marker`, and deletes any duplicates.
  void set_comment(const std::string& marker, const std::string& text);
  /// Creates the label if the repository does not have it.
  void add_label(const std::string& name);
  void remove_label(const std::string& name);

 private:
  std::string path_of(const auto&... parts) const { return concat("/repos/", project_, '/', parts...); }
  /// Empty for an app's token, such as that of a workflow.
  std::string own_login();

  Client client_;
  std::string project_;
  uint32_t number_;
};

/// Whether GitHub says that merging a pull request ended in this commit. False without a token.
bool is_result_of_merge(const std::string& project, const git::Oid& commit);

}  // namespace gatehouse::github
