#include "github/pull_request_api.hpp"

#include "base/lazy.hpp"
#include "github/json_fields.hpp"

namespace gatehouse::github {
namespace {

constexpr size_t max_thread_pages = 50;
constexpr std::string_view threads_query = R"(
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { isResolved path line
              opening: comments(first: 1) { nodes { ...remark } }
              closing: comments(last: 1) { nodes { ...remark } } } } } } }
fragment remark on PullRequestReviewComment { author { login __typename } body url })";

struct Comment {
  std::string id;
  Remark remark;
};

std::string body_of(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Remark read_remark(const Json& comment) {
  return {text_of(comment, {"user.login", "author.login"}).value_or(""),
          text_of(comment, {"user.type", "author.__typename"}) == "Bot",
          text_of(comment, {"body"}).value_or(""), text_of(comment, {"html_url", "url"}).value_or("")};
}

std::vector<Comment> parse_comments(std::string_view page) {
  std::vector<Comment> comments;
  for (const Json& comment : parse(page)) {
    const Json* id = field(comment, {"id"});
    if (id == nullptr || !id->is_number_unsigned()) {
      throw Malformed("a comment has no `id`");
    }
    comments.push_back({id->dump(), read_remark(comment)});
  }
  return comments;
}

/// Returns the cursor of the next page; nothing after the last.
std::optional<std::string> add_threads(std::string_view page, std::vector<ReviewThread>& threads) {
  const Json answer = parse(page);
  if (const Json& errors = list_of(answer, {"errors"}); !errors.empty()) {
    throw Blocked(concat("GitHub did not list the review threads (",
                         text_of(errors.front(), {"type"}).value_or("error"),
                         "); check the number, and that the token may read pull requests"));
  }
  const Json* list = field(answer, {"data.repository.pullRequest.reviewThreads"});
  if (list == nullptr) {
    throw Malformed("it has no `reviewThreads`");
  }
  for (const Json& thread : list_of(*list, {"nodes"})) {
    const Json& opening = list_of(thread, {"opening.nodes"});
    const Json& closing = list_of(thread, {"closing.nodes"});
    const Json* line = field(thread, {"line"});
    if (!opening.empty() && !closing.empty()) {
      threads.push_back({text_of(thread, {"path"}).value_or(""),
                         line != nullptr ? parse_number(line->dump()).value_or(0) : 0,
                         flag_of(thread, {"isResolved"}).value_or(false), read_remark(opening.front()),
                         read_remark(closing.front())});
    }
  }
  return flag_of(*list, {"pageInfo.hasNextPage"}).value_or(false) ? text_of(*list, {"pageInfo.endCursor"})
                                                                  : std::nullopt;
}

void require_success(int status) {
  if (status / 100 != 2) {
    throw Blocked(concat("GitHub answered ", status,
                         "; check that the pull request is not locked, and that the token may write to it"));
  }
}

}  // namespace

PullRequestApi::PullRequestApi(std::string project, uint32_t number)
    : project_(std::move(project)), number_(number) {}

PullRequest PullRequestApi::read() {
  const auto body = client_.get(route(concat("pulls/", number_)));
  const auto pulls = body ? understood(parse_pull_requests, *body) : std::vector<PullRequest>{};
  if (pulls.empty()) {
    throw Blocked(concat("GitHub shows no pull request ", number_, " in ", project_,
                         "; correct the number, or set GH_TOKEN to a token that may read it"));
  }
  return pulls.front();
}

std::vector<ReviewThread> PullRequestApi::threads() {
  const size_t slash = project_.find('/');
  Json variables{
      {"owner", project_.substr(0, slash)}, {"name", project_.substr(slash + 1)}, {"number", number_}};
  std::vector<ReviewThread> found;
  for (size_t page = 0; page < max_thread_pages; ++page) {
    const auto cursor =
        understood([&found](std::string_view body) { return add_threads(body, found); },
                   client_.ask(body_of({{"query", threads_query}, {"variables", variables}})));
    if (!cursor) {
      return found;
    }
    variables["after"] = *cursor;
  }
  throw Blocked("the pull request has more than 5,000 review threads; leave out --threads");
}

void PullRequestApi::reword(const std::optional<std::string>& title, const std::optional<std::string>& body) {
  Json changes = Json::object();
  if (title) {
    changes["title"] = *title;
  }
  if (body) {
    changes["body"] = *body;
  }
  require_success(client_.change("PATCH", route(concat("pulls/", number_)), body_of(changes)));
}

std::string PullRequestApi::own_login() try {
  return understood([](std::string_view body) { return text_of(parse(body), {"login"}).value_or(""); },
                    client_.get("/user").value_or("{}"));
} catch (const Blocked&) {
  return "";
}

void PullRequestApi::keep_comment(const std::string& marker, const std::string& text) {
  const std::string timeline = route(concat("issues/", number_, "/comments"));
  const Lazy<std::string> login([this] { return own_login(); });
  std::vector<Comment> own;
  for (const std::string& page : client_.get_pages(timeline, {}).value_or(Strings{})) {
    for (Comment& comment : understood(parse_comments, page)) {
      // Anyone can write the marker, and could then edit a report that was put into their comment.
      const Remark& remark = comment.remark;
      if (remark.body.starts_with(marker) &&
          (remark.is_by_bot || (!login->empty() && remark.author == *login))) {
        own.push_back(std::move(comment));
      }
    }
  }
  const std::string whole = concat(marker, '\n', trim_end(text));
  const std::string json = body_of({{"body", whole}});
  const auto route_of = [this](const Comment& comment) { return route("issues/comments/" + comment.id); };
  const int status = own.empty() ? 404
                     : own.front().remark.body == whole
                         ? 200
                         : client_.change("PATCH", route_of(own.front()), json);
  require_success(status == 404 ? client_.change("POST", timeline, json) : status);
  // Two runs at once may each have added one.
  for (size_t i = 1; i < own.size(); ++i) {
    client_.change("DELETE", route_of(own[i]));
  }
}

void PullRequestApi::add_label(const std::string& name) {
  const auto add = [&] {
    return client_.change("POST", route(concat("issues/", number_, "/labels")),
                          body_of({{"labels", Json::array({name})}}));
  };
  if (add() / 100 != 2) {
    client_.change("POST", route("labels"), body_of({{"name", name}, {"color", "ededed"}}));
    require_success(add());
  }
}

void PullRequestApi::remove_label(const std::string& name) {
  client_.change("DELETE", route(concat("issues/", number_, "/labels/",
                                        replace_all(percent_encoded(name), "/", "%2F"))));
}

}  // namespace gatehouse::github
