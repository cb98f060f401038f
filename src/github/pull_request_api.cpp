#include "github/pull_request_api.hpp"

#include "base/lazy.hpp"

namespace gatehouse::github {
namespace {

constexpr size_t max_thread_pages = 50;
constexpr std::string_view threads_query = R"(
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved path line
              opening: comments(first: 1) { nodes { ...comment } }
              closing: comments(last: 1) { nodes { ...comment } } } } } } }
fragment comment on PullRequestReviewComment { author { login __typename } body url })";

/// Reads the form of the REST API, or that of GraphQL.
Comment read_comment(const JsonValue& json) {
  return {json.first_of({"user.login", "author.login"}).text(),
          json.first_of({"user.type", "author.__typename"}).text() == "Bot", json["body"].text(),
          json.first_of({"html_url", "url"}).text()};
}

/// Returns the cursor of the next page, which is empty after the last.
std::string read_threads(const JsonValue& page, std::vector<ReviewThread>& threads) {
  if (const auto errors = page["errors"].items(); !errors.empty()) {
    const JsonValue type = errors.front()["type"];
    throw Blocked(concat("GitHub did not list the review threads (", type ? type.text() : "error",
                         "); check the number, and that the token may read pull requests"));
  }
  const JsonValue list = page.at("data.repository.pullRequest.reviewThreads");
  for (const JsonValue& thread : list["nodes"].items()) {
    const auto first = thread["opening.nodes"].items();
    const auto last = thread["closing.nodes"].items();
    if (!first.empty() && !last.empty()) {
      threads.push_back({thread["path"].text(), thread["line"].number().value_or(0),
                         thread["isResolved"].flag() == true, read_comment(first[0]), read_comment(last[0])});
    }
  }
  return list["pageInfo.hasNextPage"].flag() == true ? list["pageInfo.endCursor"].text() : "";
}

void require_success(int status) {
  if (status / 100 != 2) {
    throw Blocked(concat("GitHub answered ", status,
                         "; check that the pull request is not locked, and that the token may write to it"));
  }
}

}  // namespace

PullRequest PullRequestApi::get() {
  PullRequest pull;
  if (!client_.get(path_of("pulls/", number_),
                   [&](const JsonValue& json) { pull = PullRequest::from_json(json); })) {
    throw Blocked(concat("GitHub has no pull request ", number_, " in ", project_,
                         "; correct the number, or set GH_TOKEN to a token that may read it"));
  }
  return pull;
}

std::vector<ReviewThread> PullRequestApi::review_threads() {
  const size_t slash = project_.find('/');
  std::vector<ReviewThread> threads;
  std::string cursor;
  for (size_t page = 0; page < max_thread_pages; ++page) {
    JsonObject variables{
        {"owner", project_.substr(0, slash)}, {"name", project_.substr(slash + 1)}, {"number", number_}};
    if (!cursor.empty()) {
      variables.emplace_back("after", cursor);
    }
    client_.graphql({{"query", threads_query}, {"variables", variables}},
                    [&](const JsonValue& json) { cursor = read_threads(json, threads); });
    if (cursor.empty()) {
      return threads;
    }
  }
  throw Blocked("the pull request has more than 5,000 review threads; leave out --threads");
}

void PullRequestApi::edit(const std::optional<std::string>& title, const std::optional<std::string>& body) {
  JsonObject changes;
  if (title) {
    changes.emplace_back("title", *title);
  }
  if (body) {
    changes.emplace_back("body", *body);
  }
  require_success(client_.write("PATCH", path_of("pulls/", number_), changes));
}

std::string PullRequestApi::own_login() try {
  std::string login;
  client_.get("/user", [&login](const JsonValue& user) { login = user["login"].text(); });
  return login;
} catch (const Blocked&) {
  return "";
}

void PullRequestApi::set_comment(const std::string& marker, const std::string& text) {
  const std::string comments_path = path_of("issues/", number_, "/comments");
  const std::string body = concat(marker, '\n', trim_end(text));
  const Lazy<std::string> login([this] { return own_login(); });
  Strings own_paths;
  bool is_up_to_date = false;
  client_.get_pages(comments_path, "", [&](const JsonValue& page) {
    for (const JsonValue& json : page.items()) {
      const Comment comment = read_comment(json);
      const auto id = json["id"].number();
      if (!id) {
        throw JsonError("a comment has no `id`");
      }
      // Anyone can post the marker. If the report were written into their comment, they could then edit it.
      if (comment.body.starts_with(marker) &&
          (comment.is_by_bot || (!login->empty() && comment.author == *login))) {
        is_up_to_date |= own_paths.empty() && comment.body == body;
        own_paths.push_back(path_of("issues/comments/", *id));
      }
    }
  });
  if (!is_up_to_date) {
    const int status = own_paths.empty() ? 404 : client_.write("PATCH", own_paths.front(), {{"body", body}});
    require_success(status == 404 ? client_.write("POST", comments_path, {{"body", body}}) : status);
  }
  // Two concurrent runs may each have posted a comment.
  for (size_t i = 1; i < own_paths.size(); ++i) {
    client_.write("DELETE", own_paths[i]);
  }
}

void PullRequestApi::add_label(const std::string& name) {
  const auto add = [&] {
    return client_.write("POST", path_of("issues/", number_, "/labels"), {{"labels", JsonArray{name}}});
  };
  if (add() / 100 != 2) {
    client_.write("POST", path_of("labels"), {{"name", name}, {"color", "ededed"}});
    require_success(add());
  }
}

void PullRequestApi::remove_label(const std::string& name) {
  client_.write("DELETE", path_of("issues/", number_, "/labels/", url_escaped(name)));
}

bool is_result_of_merge(const std::string& project, const git::Oid& commit) {
  Client client;
  bool is_merged = false;
  if (client.has_token() && !project.empty()) {
    client.get(concat("/repos/", project, "/commits/", commit.hex, "/pulls"), [&](const JsonValue& pulls) {
      is_merged = std::ranges::any_of(pulls.items(), [&commit](const JsonValue& pull) {
        return !pull["merged_at"].text().empty() && pull["merge_commit_sha"].text() == commit.hex;
      });
    });
  }
  return is_merged;
}

}  // namespace gatehouse::github
