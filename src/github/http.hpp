#pragma once

#include <chrono>
#include <map>
#include <memory>

#include "base/text.hpp"

namespace gatehouse::github {

struct Request {
  std::string method;
  std::string url;
  /// JSON, or empty.
  std::string body{};
};

struct Response {
  /// 0 if there was no whole answer; `body` then says why.
  int status = 0;
  /// By their names in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
  }
};

/// Where a URL leads, as libcurl reads it.
struct Origin {
  std::string scheme;
  std::string host;
  std::string port;

  /// Nothing unless `url` is an absolute one.
  static std::optional<Origin> of(const std::string& url);
  bool is_loopback() const { return host == "localhost" || host == "127.0.0.1" || host == "[::1]"; }
  bool operator==(const Origin&) const = default;
};

/// Requests through libcurl, on a connection that is kept. No redirect is followed.
class Http {
 public:
  /// Throws Blocked if libcurl is not installed.
  Http();

  Response send(const Request& request, const Strings& headers, std::chrono::seconds timeout);
  /// `text` as a value in a URL's query.
  std::string escaped(const std::string& text);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace gatehouse::github
