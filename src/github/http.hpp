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
  /// 0 if no complete response arrived; `body` then says why.
  int status = 0;
  /// By name, in lower case.
  std::map<std::string, std::string> headers;
  std::string body;

  std::string header(const std::string& name) const {
    const auto found = headers.find(name);
    return found != headers.end() ? found->second : "";
  }
};

/// The server that a URL points at.
struct Origin {
  std::string scheme;
  std::string host;
  std::string port;

  /// All parts are empty unless `url` is an absolute HTTP or HTTPS one, without a user name.
  static Origin of(const std::string& url);
  bool is_loopback() const { return host == "localhost" || host == "127.0.0.1" || host == "[::1]"; }
  bool operator==(const Origin&) const = default;
};

/// Sends requests through libcurl, and reuses the connection. It does not follow redirects.
class Http {
 public:
  /// Throws Blocked if libcurl is not installed.
  Http();

  Response send(const Request& request, const Strings& headers, std::chrono::seconds timeout);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace gatehouse::github
