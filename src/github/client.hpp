#pragma once

#include "github/http.hpp"

namespace gatehouse::github {

/// How long a client may take.
struct Timeouts {
  std::chrono::seconds for_answer{30};
  /// All pauses before retries, together.
  std::chrono::seconds for_pauses{30};
};

/// GITHUB_API_URL without a last slash, or else github.com's.
std::string api_root();

/// Moves the tokens from this process's environment to its memory, so that no child gets them.
void hide_tokens();

/// GitHub's API. The token goes to the API's own origin and nowhere else. Each failure throws Blocked.
class Client {
 public:
  using Query = std::vector<std::pair<std::string, std::string>>;

  explicit Client(Timeouts timeouts);

  /// The body; nothing for 404.
  std::optional<std::string> get(const std::string& path);
  /// The body of every page; nothing for 404.
  std::optional<Strings> get_pages(const std::string& path, const Query& query);
  /// The status of a success, or 404 or 422.
  int change(const std::string& method, const std::string& path, std::string json = "");
  /// The answer to a GraphQL query.
  std::string ask(std::string json);
  bool has_token() const { return !token_.empty(); }

 private:
  enum class Access { read, write };

  /// A success or a 404, or for a write a 422, after retries and redirects.
  Response fetch(Request request, Access access = Access::read);
  std::string own_url(const std::string& url) const;
  [[noreturn]] void give_up(const Response& response, Access access,
                            std::optional<std::chrono::milliseconds> pause) const;

  Http http_;
  std::string root_;
  Origin origin_;
  std::string token_;
  std::chrono::seconds timeout_;
  std::chrono::milliseconds pauses_left_;
};

}  // namespace gatehouse::github
