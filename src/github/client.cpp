#include "github/client.hpp"

#include <array>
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
constexpr milliseconds first_pause{250};

std::map<std::string, std::string>& hidden_tokens() {
  static std::map<std::string, std::string> tokens;
  return tokens;
}

std::string token_for(const Origin& api) {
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

/// How long to wait before the next attempt; nothing if another would be of no use.
std::optional<milliseconds> pause_after(const Response& response, int attempt) {
  const bool is_limited = is_rate_limited(response);
  if (!is_limited && response.status != 0 && response.status < 500) {
    return std::nullopt;
  }
  if (const auto asked = parse_number(response.header("retry-after"))) {
    return seconds(*asked);
  }
  if (!is_limited) {
    return first_pause * (1 << attempt);
  }
  const auto reset = parse_number(response.header("x-ratelimit-reset"));
  if (reset && response.header("x-ratelimit-remaining") == "0") {
    const auto now = std::chrono::duration_cast<seconds>(std::chrono::system_clock::now().time_since_epoch());
    return std::max(seconds(*reset) - now, seconds(1));
  }
  return seconds(60);
}

void wait_for(milliseconds pause) {
  for (const auto end = std::chrono::steady_clock::now() + pause; std::chrono::steady_clock::now() < end;) {
    std::this_thread::sleep_for(milliseconds(20));
    throw_if_interrupted();
  }
}

}  // namespace

std::string api_root() {
  const std::string_view given = trim(env_value("GITHUB_API_URL"));
  return given.empty() ? "https://api.github.com"
                       : std::string(given.substr(0, given.find_last_not_of('/') + 1));
}

void hide_tokens() {
  for (const char* name : github_token_variables) {
    hidden_tokens().emplace(name, env_value(name));
    ::unsetenv(name);
  }
}

Client::Client(Timeouts timeouts)
    : root_(api_root()),
      origin_(Origin::of(root_).value_or(Origin())),
      timeout_(timeouts.for_answer),
      pauses_left_(timeouts.for_pauses) {
  if (origin_.scheme != "https" && (origin_.scheme != "http" || !origin_.is_loopback())) {
    throw UsageError(
        "GITHUB_API_URL is no https URL; set it to one such as https://HOST/api/v3, or unset it");
  }
  token_ = token_for(origin_);
  if (!std::ranges::all_of(token_, [](char c) { return c > ' ' && c <= '~'; })) {
    throw UsageError(
        "the GitHub token holds a space or a control character; set GH_TOKEN to the token alone");
  }
}

std::string Client::own_url(const std::string& url) const {
  if (Origin::of(url) != origin_) {
    throw Blocked(
        concat(origin_.host, " pointed to another server, which is not asked; check GITHUB_API_URL"));
  }
  return url;
}

Response Client::fetch(Request request, Access access) {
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
    // A POST whose answer was lost may have been carried out.
    const bool may_be_done =
        is_write && request.method == "POST" && (response.status == 0 || response.status >= 500);
    const bool may_go_on = attempt + 1 < max_attempts && !may_be_done;
    const auto pause = pause_after(response, attempt);
    if (may_go_on && response.status / 100 == 3) {
      // The repository has been renamed.
      request.url = own_url(response.header("location"));
    } else if (may_go_on && pause && *pause <= pauses_left_) {
      pauses_left_ -= *pause;
      wait_for(*pause);
    } else {
      give_up(response, access, pause);
    }
  }
}

void Client::give_up(const Response& response, Access access, std::optional<milliseconds> pause) const {
  if (response.status == 0) {
    throw Blocked(
        concat("cannot ask ", origin_.host, ": ", response.body, "; check the network and GITHUB_API_URL"));
  }
  // The server's own words are left out, as they might repeat the token.
  const std::string cause = concat(origin_.host, " answered ", response.status);
  const std::string_view log_in = "set GH_TOKEN, or run `gh auth login`";
  if (is_rate_limited(response)) {
    throw Blocked(concat(cause, ", as the rate limit is reached; try again in ",
                         std::chrono::ceil<seconds>(*pause).count(), " s",
                         has_token() ? "" : concat(", or for a higher limit ", log_in)));
  }
  throw Blocked(concat(
      cause, "; ",
      response.status >= 500                  ? "try again later"
      : response.status == 403 && has_token() ? concat("give the token the permission `pull-requests: ",
                                                       access == Access::write ? "write`" : "read`")
      : response.status == 401 && has_token() ? concat("the token is wrong or has expired, so ", log_in)
      : response.status == 401 || response.status == 403 ? std::string(log_in)
                                                         : "check GITHUB_API_URL"));
}

std::optional<std::string> Client::get(const std::string& path) {
  Response response = fetch({"GET", root_ + path});
  return response.status == 200 ? std::optional(std::move(response.body)) : std::nullopt;
}

int Client::change(const std::string& method, const std::string& path, std::string json) {
  return fetch({method, root_ + path, std::move(json)}, Access::write).status;
}

std::string Client::ask(std::string json) {
  // An Enterprise Server has it at /api/graphql, beside /api/v3.
  const std::string usual = root_.substr(0, root_.size() - (root_.ends_with("/v3") ? 3 : 0)) + "/graphql";
  const std::string given(trim(env_value("GITHUB_GRAPHQL_URL")));
  return fetch({"POST", own_url(given.empty() ? usual : given), std::move(json)}).body;
}

std::optional<Strings> Client::get_pages(const std::string& path, const Query& query) {
  static const Pattern next_link(R"re(<([^>]*)>\s*;\s*rel="?next\b)re");
  std::string url = concat(root_, path, "?per_page=100");
  for (const auto& [name, value] : query) {
    url += concat('&', name, '=', http_.escaped(value));
  }
  for (Strings pages; pages.size() < max_pages;) {
    Response response = fetch({"GET", url});
    if (response.status == 404) {
      return std::nullopt;
    }
    pages.push_back(std::move(response.body));
    const std::string links = response.header("link");
    const auto next = next_link.find(links);
    if (!next) {
      return pages;
    }
    url = own_url(std::string(*next));
  }
  throw Blocked(concat(origin_.host, " gave more than ", max_pages,
                       " pages for one question; do without asking GitHub"));
}

}  // namespace gatehouse::github
