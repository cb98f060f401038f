#include "github/client.hpp"

#include <cstdlib>
#include <span>
#include <thread>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/pattern.hpp"
#include "base/process.hpp"

namespace gatehouse::github {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr int max_attempts = 4;
constexpr size_t max_pages = 50;
constexpr milliseconds first_retry_delay{250};

std::map<std::string, std::string>& hidden_tokens() {
  static std::map<std::string, std::string> tokens;
  return tokens;
}

std::string find_token(const Origin& api) {
  const bool is_cloud = api.host == "api.github.com" || api.host.ends_with(".ghe.com");
  for (const char* name : std::span(github_token_variables).subspan(is_cloud ? 2 : 0)) {
    const auto hidden = hidden_tokens().find(name);
    const std::string_view token = trim(hidden != hidden_tokens().end() ? hidden->second : env_value(name));
    if (!token.empty()) {
      return std::string(token);
    }
  }
  if (!Environment::current().find_program("gh")) {
    return "";
  }
  const std::string site = api.host.substr(is_cloud && api.host.starts_with("api.") ? 4 : 0);
  const ProcessResult reply =
      run_process({.arguments = {"gh", "auth", "token", "--hostname", site}, .timeout = seconds(10)});
  return reply.ok() ? std::string(trim(reply.out)) : "";
}

bool is_rate_limited(const Response& response) {
  return response.status == 429 ||
         (response.status == 403 &&
          (!response.header("retry-after").empty() || response.header("x-ratelimit-remaining") == "0" ||
           contains(lower(response.body), "rate limit")));
}

/// How long to wait before the next attempt; nothing if a retry cannot help.
std::optional<milliseconds> retry_delay(const Response& response, int attempt) {
  const bool is_limited = is_rate_limited(response);
  if (!is_limited && response.status != 0 && response.status < 500) {
    return std::nullopt;
  }
  if (const auto requested = parse_number(response.header("retry-after"))) {
    return seconds(*requested);
  }
  if (!is_limited) {
    return first_retry_delay * (1 << attempt);
  }
  const auto reset = parse_number(response.header("x-ratelimit-reset"));
  if (reset && response.header("x-ratelimit-remaining") == "0") {
    const auto now = std::chrono::duration_cast<seconds>(std::chrono::system_clock::now().time_since_epoch());
    return std::max(seconds(*reset) - now, seconds(1));
  }
  return seconds(60);
}

void sleep_for(milliseconds delay) {
  for (const auto end = std::chrono::steady_clock::now() + delay; std::chrono::steady_clock::now() < end;) {
    std::this_thread::sleep_for(milliseconds(20));
    throw_if_interrupted();
  }
}

std::string api_root() {
  const std::string_view url = trim(env_value("GITHUB_API_URL"));
  return url.empty() ? "https://api.github.com" : std::string(url.substr(0, url.find_last_not_of('/') + 1));
}

/// False for a 404.
bool read_response(const Response& response, const Client::Reader& read) try {
  if (response.status != 404) {
    read(JsonValue::parse(response.body));
  }
  return response.status != 404;
} catch (const JsonError& error) {
  throw Blocked(concat("the response does not look like GitHub's: ", error.what(), "; check GITHUB_API_URL"));
}

}  // namespace

void hide_tokens() {
  for (const char* name : github_token_variables) {
    hidden_tokens().emplace(name, env_value(name));
    ::unsetenv(name);
  }
}

Client::Client(Timeouts timeouts)
    : root_(api_root()),
      origin_(Origin::of(root_)),
      timeout_(timeouts.response),
      retry_time_left_(timeouts.retries) {
  if (origin_.scheme != "https" && (origin_.scheme != "http" || !origin_.is_loopback())) {
    throw UsageError(
        "GITHUB_API_URL is not an https URL; set it to one such as https://HOST/api/v3, or unset it");
  }
  token_ = find_token(origin_);
  if (!std::ranges::all_of(token_, [](char c) { return c > ' ' && c <= '~'; })) {
    throw UsageError(
        "the GitHub token contains a space or a control character; set GH_TOKEN to the token alone");
  }
}

std::string Client::require_api_origin(const std::string& url) const {
  if (Origin::of(url) != origin_) {
    throw Blocked(concat(origin_.host, " pointed to another server, which Gatehouse will not contact; check ",
                         "GITHUB_API_URL"));
  }
  return url;
}

Response Client::send(Request request, Access access) {
  Strings headers{"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28",
                  "User-Agent: gatehouse"};
  if (has_token()) {
    headers.push_back("Authorization: Bearer " + token_);
  }
  if (!request.body.empty()) {
    headers.insert(headers.end(), {"Content-Type: application/json", "Expect:"});
  }
  const bool is_write = access == Access::write;
  for (int attempt = 0;; ++attempt) {
    Response response = http_.send(request, headers, timeout_);
    if (response.status == 200 || response.status == 404 ||
        (is_write && (response.status / 100 == 2 || response.status == 422))) {
      return response;
    }
    // A POST whose response was lost may have taken effect, so it must not be repeated.
    const bool may_be_done =
        is_write && request.method == "POST" && (response.status == 0 || response.status >= 500);
    const bool may_retry = attempt + 1 < max_attempts && !may_be_done;
    const auto delay = retry_delay(response, attempt);
    if (may_retry && response.status / 100 == 3) {
      // The repository has been renamed.
      request.url = require_api_origin(response.header("location"));
    } else if (may_retry && delay && *delay <= retry_time_left_) {
      retry_time_left_ -= *delay;
      sleep_for(*delay);
    } else {
      throw Blocked(describe_failure(response, access, delay.value_or(milliseconds())));
    }
  }
}

std::string Client::describe_failure(const Response& response, Access access, milliseconds delay) const {
  if (response.status == 0) {
    return concat("cannot reach ", origin_.host, ": ", response.body,
                  "; check the network and GITHUB_API_URL");
  }
  // The response's body is left out, because it might repeat the token.
  const std::string cause = concat(origin_.host, " answered ", response.status);
  const std::string_view log_in = "set GH_TOKEN, or run `gh auth login`";
  if (is_rate_limited(response)) {
    return concat(cause, " because the rate limit is reached; try again in ",
                  std::chrono::ceil<seconds>(delay).count(), " s",
                  has_token() ? "" : concat(", or for a higher limit ", log_in));
  }
  if (response.status == 403 && has_token()) {
    return concat(cause, "; give the token the permission `pull-requests: ",
                  access == Access::write ? "write`" : "read`");
  }
  if (response.status == 401 || response.status == 403) {
    return concat(cause, "; ", has_token() ? "the token is wrong or has expired, so " : "", log_in);
  }
  return concat(cause, response.status >= 500 ? "; try again later" : "; check GITHUB_API_URL");
}

bool Client::get(const std::string& path, const Reader& read) {
  return read_response(send({"GET", root_ + path}), read);
}

bool Client::get_pages(const std::string& path, const std::string& query, const Reader& read) {
  static const Pattern next_link(R"re(<([^>]*)>\s*;\s*rel="?next\b)re");
  std::string url = concat(root_, path, "?per_page=100", query);
  for (size_t page = 0; page < max_pages; ++page) {
    const Response response = send({"GET", url});
    if (!read_response(response, read)) {
      return false;
    }
    const std::string links = response.header("link");
    const auto next = next_link.find(links);
    if (!next) {
      return true;
    }
    url = require_api_origin(std::string(*next));
  }
  throw Blocked(concat(origin_.host, " returned more than ", max_pages,
                       " pages for one request; run the command without GitHub"));
}

void Client::graphql(const JsonObject& body, const Reader& read) {
  // GitHub Enterprise Server has the endpoint at /api/graphql, beside /api/v3.
  const std::string usual = root_.substr(0, root_.size() - (root_.ends_with("/v3") ? 3 : 0)) + "/graphql";
  const std::string given(trim(env_value("GITHUB_GRAPHQL_URL")));
  if (!read_response(send({"POST", require_api_origin(given.empty() ? usual : given), JsonText(body).str()}),
                     read)) {
    throw Blocked(concat(origin_.host, " has no GraphQL endpoint at that address; check GITHUB_API_URL"));
  }
}

int Client::write(const std::string& method, const std::string& path, const JsonObject& body) {
  return send({method, root_ + path, body.empty() ? "" : JsonText(body).str()}, Access::write).status;
}

}  // namespace gatehouse::github
