#pragma once

#include <functional>

#include "base/json.hpp"
#include "github/http.hpp"

namespace gatehouse::github {

struct Timeouts {
  std::chrono::seconds response{30};
  /// The sum of all waits between retries.
  std::chrono::seconds retries{30};
};

/// Moves GitHub's tokens from this process's environment to its memory, so that no child process gets them.
void hide_tokens();

/// Escapes one segment of a URL's path, or one value of its query.
inline std::string url_escaped(std::string_view text) {
  return replace_all(percent_encoded(text), "/", "%2F");
}

/// A client for GitHub's API. It sends the token only to the API's own origin. Every failure throws Blocked.
class Client {
 public:
  /// Gets the body of a response. A JsonError that it throws becomes Blocked.
  using Reader = std::function<void(const JsonValue&)>;

  explicit Client(Timeouts timeouts = {});

  bool has_token() const { return !token_.empty(); }
  /// False for a 404.
  bool get(const std::string& path, const Reader& read);
  /// Like get(), but calls `read` for every page. `query` is empty, or like "&state=all".
  bool get_pages(const std::string& path, const std::string& query, const Reader& read);
  void graphql(const JsonObject& body, const Reader& read);
  /// Returns the status, which is that of a success, 404 or 422.
  int write(const std::string& method, const std::string& path, const JsonObject& body = {});

 private:
  enum class Access { read, write };

  /// Retries and follows redirects until it gets a success or a 404, or for a write a 422.
  Response send(Request request, Access access = Access::read);
  std::string require_api_origin(const std::string& url) const;
  std::string describe_failure(const Response& response, Access access,
                               std::chrono::milliseconds delay) const;

  Http http_;
  std::string root_;
  Origin origin_;
  std::string token_;
  std::chrono::seconds timeout_;
  std::chrono::milliseconds retry_time_left_;
};

}  // namespace gatehouse::github
