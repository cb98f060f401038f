#include "support/ci_sandbox.hpp"
#include "base/shell.hpp"

namespace gatehouse::test {

using nlohmann::json;

void CiSandbox::begin(std::string_view policy) const {
  write_script("../bin/github",
               concat("exec /usr/bin/python3 -IS ",
                      shell_quote(GATEHOUSE_SOURCE_DIR "/tests/support/github.py"), " serve \"$@\""));
  write_script("../bin/gh", "exit 1");
  write_script("../bin/actions", R"(set -e; cd "$SANDBOX"; . ./event.env
    rm -rf work; : > summary; : > outputs; git init -q work; cd work
    git remote add origin "file://$SANDBOX/remote.git"
    git fetch -q --no-tags --depth=1 origin "$GITHUB_SHA"; git checkout -q --detach "$GITHUB_SHA"
    export CI=true GITHUB_ACTIONS=true GITHUB_EVENT_NAME GITHUB_SHA GITHUB_EVENT_PATH="$SANDBOX/event.json" \
      GITHUB_STEP_SUMMARY="$SANDBOX/summary" GITHUB_OUTPUT="$SANDBOX/outputs" GITHUB_PATH="$SANDBOX/paths" \
      GITHUB_SERVER_URL=https://github.example GITHUB_RUN_ID="${RUN:-1}" GITHUB_RUN_ATTEMPT=1 \
      RUNNER_TEMP="$SANDBOX/runner" GH_TOKEN="${TOKEN-workflow}"
    unset RUN
    exec github "$@")");
  write("../pulls.json", "[]");
  start(policy);
  ok("git checkout -qb topic");
}

void CiSandbox::advance_main(const std::string& path, std::string_view content,
                             const std::string& message) const {
  ok("git checkout -q main");
  commit_unchecked(path, content, message);
  ok("git push -q --no-verify origin main; git checkout -q -");
}

void CiSandbox::propose(const json& fields, const std::string& event) const {
  const std::string branch = ok("git branch --show-current");
  set_pull(1, {{"headRefName", branch}});
  set_pull(1, fields);
  const json known = pull();
  const std::string base = known["baseRefName"];
  const std::string owner = known.value("headRepositoryOwner", json{{"login", "acme"}})["login"];
  ok(concat("git push -qf --no-verify origin HEAD:refs/pull/1/head ", owner == "acme" ? branch : "",
            "; base=origin/", base, R"(
    merge=$(git commit-tree -p $base -p HEAD -m Merge $("$NEW_GIT" merge-tree --write-tree $base HEAD | head -1))
    git push -qf --no-verify origin $merge:refs/pull/1/merge)"));
  const auto side = [](const std::string& login, const std::string& ref, const std::string& sha) {
    return json{{"label", concat(login, ':', ref)},
                {"ref", ref},
                {"sha", sha},
                {"user", {{"login", login}}},
                {"repo", {{"full_name", login + "/widgets"}, {"fork", login != "acme"}}}};
  };
  raise(event, event == "pull_request" ? "refs/pull/1/merge" : "main",
        {{"action", "synchronize"},
         {"number", 1},
         {"pull_request",
          {{"url", "https://api.github.com/repos/acme/widgets/pulls/1"},
           {"number", 1},
           {"state", "open"},
           {"title", known["title"]},
           {"body", known["body"].get<std::string>().empty() ? json() : known["body"]},
           {"user", known.value("author", json{{"login", "alice"}})},
           {"draft", known["isDraft"]},
           {"labels", known.value("labels", json::array())},
           {"merged", false},
           {"merged_at", nullptr},
           {"head", side(owner, branch, known["headRefOid"])},
           {"base", side("acme", base, ok("git merge-base HEAD origin/" + base))}}}});
}

void CiSandbox::push(const std::string& ref) const {
  const std::string before = ok(concat("git -C ../remote.git rev-parse -q --verify ", ref, " || true"));
  json commits = json::array();
  const std::string fresh = ok("git rev-list --reverse HEAD --not --remotes");
  for (const std::string_view id : split(fresh, '\n')) {
    commits.push_back({{"id", id}, {"distinct", true}});
  }
  ok("git push -qf --no-verify origin HEAD:" + ref);
  raise("push", ref,
        {{"ref", ref},
         {"before", before.empty() ? std::string(40, '0') : before},
         {"after", ok("git rev-parse HEAD")},
         {"created", before.empty()},
         {"deleted", false},
         {"commits", commits}});
}

void CiSandbox::raise(const std::string& event, const std::string& revision, json payload) const {
  payload["repository"] = {{"full_name", "acme/widgets"}, {"default_branch", "main"}};
  write("../event.json", payload.dump());
  write("../event.env", concat("GITHUB_EVENT_NAME=", event,
                               " GITHUB_SHA=", ok("git -C ../remote.git rev-parse " + revision), '\n'));
}

void CiSandbox::amend_event(const json& changes) const {
  json payload = json::parse(read("../event.json"));
  payload.merge_patch(changes);
  write("../event.json", payload.dump());
}

json CiSandbox::json_of(const std::string& command) const {
  const Outcome outcome = sh(command + " --format json");
  if (!json::accept(outcome.output)) {
    throw std::runtime_error(concat(command, " gave no JSON: ", outcome.output));
  }
  return json::parse(outcome.output);
}

Strings CiSandbox::codes(const std::string& command) const {
  Strings found;
  const json report = json_of(command);
  for (const json& result : report.at("results")) {
    for (const json& finding : result.at("findings")) {
      if (finding["level"] != "note") {
        found.push_back(finding["code"].get<std::string>() + (finding["level"] == "warn" ? " (warn)" : ""));
      }
    }
  }
  return found;
}

Strings CiSandbox::comments() const {
  Strings bodies;
  for (const json& comment : json::parse(read_file(top() / "comments.json").value_or("[]"))) {
    bodies.push_back(comment["body"]);
  }
  return bodies;
}

std::string CiSandbox::action() const {
  if (!fs::exists(top() / "site")) {
    publish_release(top() / "site/acme/widgets");
  }
  write_script("../bin/apt-get", "exit 1");
  write_script("../bin/sudo", "exit 1");
  return concat("actions env GITHUB_SERVER_URL=\"file://$SANDBOX/site\" /usr/bin/python3 ",
                shell_quote(GATEHOUSE_SOURCE_DIR "/tests/support/runner.py"), ' ',
                shell_quote(GATEHOUSE_SOURCE_DIR "/ci"));
}

}  // namespace gatehouse::test
