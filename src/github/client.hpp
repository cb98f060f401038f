#pragma once

#include "github/http.hpp"

namespace gatehouse::github {

/// How long a client may take.
struct Patience {
  std::chrono::seconds for_answer{30};
  /// All pauses before retries, together.
  std::chrono::seconds for_pauses{30};
};

/// GITHUB_API_URL without a last slash, or else github.com's.
std::string api_root();

/// Takes the tokens out of this process's environment, so that no child gets them.
void forget_tokens();

/// Reads GitHub's REST API. The token goes to the API's own origin and nowhere else. Each failure throws
/// Blocked.
class Client {
 public:
  using Query = std::vector<std::pair<std::string, std::string>>;

  explicit Client(Patience patience);

  /// The body; nothing for 404.
  std::optional<std::string> get(const std::string& path);
  /// The body of every page; nothing for 404.
  std::optional<Strings> get_pages(const std::string& path, const Query& query);
  bool has_token() const { return !token_.empty(); }

 private:
  /// A success or a 404, after retries and redirects.
  Response fetch(std::string url);
  std::string own_url(const std::string& url) const;
  [[noreturn]] void give_up(const Response& response, std::optional<std::chrono::milliseconds> pause) const;

  Http http_;
  std::string root_;
  Origin origin_;
  std::string token_;
  std::chrono::seconds timeout_;
  std::chrono::milliseconds pauses_left_;
};

}  // namespace gatehouse::github
