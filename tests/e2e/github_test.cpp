// The client, against a server on loopback.

#include "support/stack_sandbox.hpp"

namespace gatehouse::test {
namespace {

using nlohmann::json;

class GitHub : public StackSandbox {
 protected:
  void SetUp() override {
    push_stack("a b c", "rules: {format: off, stack: {}}");
    open_pulls();
  }
  /// Runs stack-check against a server that first gives these responses.
  Outcome after(std::string_view responses, const std::string& variables = "GH_TOKEN=secret") const {
    write("../faults.json", concat('[', responses, ']'));
    return sh(concat("rm -f ../requests; ", variables, " github stack-check --pr 2"));
  }
  size_t requests() const { return split(read_file(top() / "requests").value_or(""), '\n').size(); }
  /// A prefix that runs a command as GitHub Actions would for this pull request.
  std::string in_actions(int number, const std::string& branch) const {
    const json pull{{"number", number},
                    {"head", {{"ref", branch}, {"sha", ok("git rev-parse " + branch)}}},
                    {"base", {{"ref", "main"}}}};
    write("../event.json", json{{"pull_request", pull}, {"repository", {{"default_branch", "main"}}}}.dump());
    return "GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=../event.json github ";
  }
};

TEST_F(GitHub, FollowsPages) {
  for (int number = 4; number < 9; ++number) {
    set_pull(number, {{"headRefName", concat("old", number)},
                      {"headRefOid", std::string(40, '1')},
                      {"baseRefName", "b"},
                      {"state", "CLOSED"}});
  }
  set_pull(1, {{"body", "Merge order: this is first"}});
  set_pull(2, {{"body", "Merge order: after #1"}});
  EXPECT_THAT(slices("github stack-check --pr 1"), ElementsAre("a:main", "b:a", "c:b"));
  EXPECT_THAT(read("../requests"), HasSubstr("/repositories/7/pulls?per_page=100&state=all&base=b&page=3"));
}

TEST_F(GitHub, TakesMembersFromTheStacksApi) {
  land("a", "merge");
  set_pull(1, {{"state", "MERGED"}});
  set_pull(2, {{"baseRefName", "main"}, {"body", "Merge order: #2, #3"}});
  set_pull(3, {{"body", "Merge order: #2, #3"}});
  EXPECT_THAT(slices("github stack-check --pr 3"), ElementsAre("b:main", "c:b"))
      << "404 means that there are no stacks";
  write("../stack.json", "[1, 2, 3]");
  EXPECT_THAT(slices("github stack-check --pr 3"), ElementsAre("a=landed", "b:main", "c:b"));
}

TEST_F(GitHub, RetriesWithinABound) {
  EXPECT_THAT(after(R"({"status": 502}, {"status": 429, "headers": {"Retry-After": 1}})"), accepted());
  EXPECT_THAT(after(R"({"status": 403, "headers": {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 1}})"),
              accepted());
  EXPECT_THAT(after(join(Views(9, R"({"status": 503, "headers": {"Retry-After": 0}})"), ",")),
              exits(3, {"answered 503; try again later"}));
  EXPECT_EQ(requests(), 4);
  for (const char* response :
       {R"({"status": 429, "headers": {"Retry-After": 3600}})",
        R"({"status": 403, "body": "a secondary rate limit"})",
        R"({"status": 403, "headers": {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": 4000000000}})"}) {
    EXPECT_THAT(after(response), exits(3, {"the rate limit is reached; try again in"}));
    EXPECT_EQ(requests(), 1) << "it may not ask sooner, and will not wait that long";
  }
}

TEST_F(GitHub, AFailureIsBlocked) {
  for (const auto& [response, remedy] :
       {std::pair(R"({"status": 401, "body": "secret is bad"})", "gh auth login"),
        {R"({"status": 403})", "pull-requests: read"},
        {R"({"status": 404})", "404 for pull request 2"},
        {R"({"status": 200, "body": "<html>"})", "check GITHUB_API_URL"}}) {
    const Outcome outcome = after(response);
    EXPECT_THAT(outcome, exits(3, {remedy}));
    EXPECT_THAT(outcome.output, Not(HasSubstr("secret")));
    EXPECT_EQ(requests(), 1);
  }
  ok("rm ../faults.json");
  EXPECT_THAT(sh("github stack-check --repo acme/typo --format json"),
              exits(3, {"\"status\": \"blocked\"", "no repository acme/typo"}));
  EXPECT_THAT(sh("GITHUB_API_URL=$(github printenv GITHUB_API_URL) stack-check --repo acme/widgets"),
              exits(3, {"cannot reach 127.0.0.1"}));
  EXPECT_THAT(sh("stack-check --pr 1"), exits(3, {"no remote points at github.com"}));
}

TEST_F(GitHub, TheTokenGoesToTheApiAlone) {
  write("../token.json", R"({"127.0.0.1": "from-gh"})");
  for (const auto& [variables, token] : {std::pair("GH_TOKEN=one GITHUB_TOKEN=two", "one"),
                                         {"GITHUB_TOKEN=$'two\\n'", "two"},
                                         {"", "from-gh"}}) {
    EXPECT_THAT(after("", variables), accepted());
    EXPECT_EQ(ok("cut -d ' ' -f 3- ../requests | sort -u"), concat("Bearer ", token));
  }
  EXPECT_THAT(
      after(
          R"({"status": 301, "headers": {"Location": "http://127.0.0.1:PORT/api/v3/repositories/7/pulls/2"}})"),
      accepted());
  EXPECT_THAT(after(R"({"status": 301, "headers": {"Location": "http://localhost:PORT/"}})"),
              exits(3, {"another server"}));
  EXPECT_EQ(requests(), 1);
  write(
      "../faults.json",
      R"([{"status": 200, "body": [], "headers": {"Link": "<http://127.0.0.1:PORT@localhost:PORT/>; rel=\"next\""}}])");
  EXPECT_THAT(sh("github stack-check --github"), exits(3, {"another server"}));
  EXPECT_THAT(read("../requests"), Not(HasSubstr("localhost")));
  EXPECT_THAT(after("", "GH_TOKEN=$'a\\nX: b'"), exits(2, {"control character"}));
}

TEST_F(GitHub, ABuildDoesNotGetTheToken) {
  write(".gatehouse.yaml", "gates: {build: 'test -z \"$GH_TOKEN\"'}");
  EXPECT_THAT(sh("GH_TOKEN=secret github stack-check --pr 1 --build"), exits(0, {"gate:build: passed"}));
}

TEST_F(GitHub, RequestsOnlyWhatItNeeds) {
  std::string links;
  for (int number = 100; number < 300; ++number) {
    links += concat(" #", number);
  }
  set_pull(2, {{"body", concat("<!-- gatehouse:stack -->Merge order: #1, #2, #3\n", links,
                               "<!-- /gatehouse:stack -->")}});
  EXPECT_THAT(after(""), accepted());
  EXPECT_LT(requests(), 80);
  set_pull(9, {{"headRefName", "main"},
               {"headRefOid", ok("git rev-parse a")},
               {"headRepositoryOwner", {{"login", "other"}}}});
  EXPECT_THAT(slices("github stack-check --pr 9"), ElementsAre("other:main:main"));
  EXPECT_THAT(read("../requests"), Not(HasSubstr("base=main")));
}

TEST_F(GitHub, TheRemoteNamesTheRepository) {
  for (const char* url : {"git@github.com:acme/widgets.git", "https://user@github.com/acme/widgets/",
                          "ssh://git@github.com:22/acme/widgets"}) {
    EXPECT_THAT(sh(concat("git remote set-url origin ", url,
                          "; github env -u GITHUB_REPOSITORY stack-check --github")),
                exits(0, {"#3"}))
        << url;
  }
}

TEST_F(GitHub, InCiASliceWaitsForThoseBelowButNotForThoseAbove) {
  ok("git checkout -q --detach; git branch -qD main");
  set_pull(3, {{"title", "C"}});
  for (const char* command : {"stack-check", "gatehouse check --only stack"}) {
    EXPECT_THAT(problems(in_actions(1, "a") + command), ElementsAre("c title-missing (warn)"));
    EXPECT_THAT(problems(in_actions(2, "b") + command),
                ElementsAre("b below-open", "c title-missing (warn)"));
  }
  EXPECT_THAT(sh("github stack-check --pr 2"), exits(1, {"is not mergeable while a (#1) below it is open\n"}))
      << "elsewhere that is a note";
  set_pull(1, {{"headRefOid", std::string(40, '1')}});
  set_pull(3, {{"title", "[3/3] C"}});
  EXPECT_THAT(sh("github stack-check --pr 2"), exits(3, {"git fetch origin refs/pull/1/head"}));
}

TEST_F(GitHub, AHookUsesTheApiOnlyIfThePolicySaysSo) {
  EXPECT_EQ(ok("slice c more; github git push -q origin c"), "");
  EXPECT_EQ(requests(), 0);
  commit_unchecked(".gatehouse.yaml", "rules: {format: off, stack: {network: true}}");
  EXPECT_THAT(sh("github git push -q origin c:b"), refused("would close #3"));
  write("../faults.json", R"([{"status": 401}])");
  EXPECT_THAT(sh("github git push -q origin c"), refused("blocked"));
}

TEST_F(GitHub, APushOfSeveralBranchesFetchesThePullRequestsOnce) {
  ok("git checkout -q main");
  commit_unchecked(".gatehouse.yaml", "rules: {format: off, stack: {network: true}}");
  ok("git push -q --no-verify origin main; $NEW_GIT rebase -q --update-refs main c");
  EXPECT_THAT(sh("github git push -qf origin a b c"), accepted());
  EXPECT_GT(requests(), 0);
  EXPECT_EQ(ok("grep /pulls ../requests | sort | uniq -d"), "");
}

}  // namespace
}  // namespace gatehouse::test
