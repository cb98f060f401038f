#pragma once

#include "github/client.hpp"
#include "github/pull_request.hpp"

namespace gatehouse::github {

struct Remark {
  std::string author;
  bool is_by_bot = false;
  std::string body;
  std::string url;
};

struct ReviewThread {
  std::string path;
  /// 0 if the line is gone.
  uint32_t line = 0;
  bool is_resolved = false;
  Remark first;
  Remark last;
};

/// One pull request on GitHub, to read and to write on. Each failure throws Blocked.
class PullRequestApi {
 public:
  PullRequestApi(std::string project, uint32_t number);

  bool has_token() const { return client_.has_token(); }
  PullRequest read();
  std::vector<ReviewThread> threads();

  /// What is not given stays.
  void reword(const std::optional<std::string>& title, const std::optional<std::string>& body);
  /// Leaves one comment by this token that starts with `marker`, and `text` after it.
  void keep_comment(const std::string& marker, const std::string& text);
  /// The label is created if the repository lacks it.
  void add_label(const std::string& name);
  void remove_label(const std::string& name);

 private:
  std::string route(std::string_view rest) const { return concat("/repos/", project_, '/', rest); }
  /// Empty for an app's token, such as that of a workflow.
  std::string own_login();

  Client client_{Timeouts()};
  std::string project_;
  uint32_t number_;
};

}  // namespace gatehouse::github
