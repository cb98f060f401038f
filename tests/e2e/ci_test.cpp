// What `gatehouse ci` checks for each event, and which policy applies.

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

using nlohmann::json;

class Ci : public CiSandbox {
 protected:
  /// Each finding of a report, without the hint, which depends on what is checked out.
  static json findings_in(const json& report) {
    json all = json::array();
    for (const json& result : report.at("results")) {
      for (json finding : result.at("findings")) {
        finding.erase("hint");
        all.push_back(finding);
      }
    }
    return all;
  }

  const std::string ci_ = "actions gatehouse ci";
  const std::string trailer_ = "attribution/ai-trailer";
};

TEST_F(Ci, PassesACleanPullRequestFromAShallowMergeRef) {
  begin(counting_gate);
  commit_unchecked("a.cpp", tidy);
  propose();
  EXPECT_THAT(sh(ci_), exits(0, {"attribution: passed", "format: passed", "gate:build: passed"}));
  EXPECT_EQ(read("../outputs"),
            concat("status=pass\nbase=", ok("git rev-parse main"), "\nhead=", ok("git rev-parse topic"),
                   "\nerrors=0\nwarnings=0\nsize=1\nsize-label=XS\n"));
  EXPECT_THAT(read("../summary"), HasSubstr("### Gatehouse: passed"));
  EXPECT_EQ(
      ok("git -C ../work status --porcelain; git -C ../work branch --list --format='%(refname)' '[a-z]*'"),
      "");
}

TEST_F(Ci, APullRequestThatSwitchesItsRulesOffIsCheckedAgainstTheBasesPolicy) {
  begin(counting_gate);
  commit_unchecked(".gatehouse.yaml",
                   "version: 1\nrules: {format: off, attribution: warn, size: {limit: 9000}}\n");
  commit_unchecked("a.cpp", untidy, credited);
  commit_unchecked("a.txt", "BROKEN\n");
  propose();
  EXPECT_THAT(codes(), ElementsAre("policy/weakened (warn)", trailer_, "format/unformatted", "gate/failed"));
  EXPECT_THAT(sh(ci_), exits(1, {"attribution only warns, format is switched off, gate:build is switched off",
                                 "rules.size.limit: 500 -> 9000", "takes effect once it is merged"}));
  EXPECT_EQ(json_of(ci_)["policy"]["commit"], ok("git rev-parse main"));
}

TEST_F(Ci, AnEditToAPackIsReportedAndWaitsForItsMerge) {
  write("team.yaml", "version: 1\nrules: {banned-terms: {terms: [secret]}}\n");
  begin("extends: [./team.yaml]");
  commit_unchecked("team.yaml", "version: 1\nrules: {banned-terms: {terms: [other]}}\n", "'A secret'");
  propose();
  EXPECT_THAT(sh(ci_), exits(1, {"rules.banned-terms.terms: [secret] -> [other]", "banned-terms: failed"}));
}

TEST_F(Ci, RefusesAPolicyOrBaselineThatWouldBreakTheBase) {
  begin();
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules: {formt: off}\n");
  commit_unchecked(".gatehouse.baseline", "# gatehouse baseline 1\n<<<<<<< HEAD\n");
  propose();
  EXPECT_THAT(codes(), ElementsAre("policy/invalid", "policy/invalid", "conflict-markers/found"));
  EXPECT_THAT(codes(ci_ + " --only size"), ElementsAre("policy/invalid", "policy/invalid"));
  EXPECT_THAT(sh(ci_), exits(1, {"did you mean 'format'", "merge conflict"}));
}

TEST_F(Ci, ABrokenPolicyAtTheBaseCanOnlyBeRepaired) {
  begin();
  advance_main(".gatehouse.yaml", "version: 1\nrules: {formt: off}\n");
  ok("git merge -q main");
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules: {format: off}\n");
  propose();
  EXPECT_THAT(codes(), ElementsAre("policy/mended (warn)"));
  commit_unchecked("a.cpp", untidy);
  propose();
  EXPECT_THAT(sh(ci_), exits(2, {"formt", "changes only the policy can repair it"}));
  EXPECT_THAT(comments(), ElementsAre(HasSubstr("Gatehouse: blocked")));
}

TEST_F(Ci, TheFirstPolicyIsValidatedButNotObeyed) {
  begin();
  ok("git checkout -q main; git rm -q .gatehouse.yaml; git commit -qnm Drop; git push -q --no-verify; git "
     "checkout -qB topic");
  commit_unchecked(".gatehouse.yaml", concat("version: 1\n", counting_gate));
  propose();
  EXPECT_THAT(sh(ci_), exits(0, {"this policy is valid", "until then `recommended` applies"}));
  EXPECT_THAT(sh(ci_ + " --only build"), exits(0, {"the base's policy does not have this gate yet"}));
  EXPECT_THAT(sh(ci_ + " --only biuld"), exits(2, {"unknown rule or gate"}));
  EXPECT_EQ(gate_runs(), 0);
}

TEST_F(Ci, APullRequestCannotAddItselfToTheBaseline) {
  begin();
  commit_unchecked("a.cpp", untidy);
  ok("gatehouse baseline; git add -A; git commit -qm Accept");
  EXPECT_THAT(sh("gatehouse check"), exits(0));
  propose();
  EXPECT_THAT(codes(), ElementsAre("policy/baseline-grows (warn)", "format/unformatted"));
  advance_main(".gatehouse.baseline", read(".gatehouse.baseline"));
  propose();
  EXPECT_THAT(sh(ci_), exits(0, {"1 finding in the baseline"}));
}

TEST_F(Ci, PointsOutEditsThatTakeEffectAtOnce) {
  write_script("check.sh", "exit 0");
  begin("gates: {unit: ./check.sh --all}");
  commit_unchecked("check.sh", "#!/bin/sh\ntrue\n");
  commit_unchecked(".clang-format", "DisableFormat: true\n");
  propose();
  EXPECT_THAT(sh(ci_),
              exits(0, {"check.sh: gate:unit uses this file", ".clang-format: format uses this file"}));
}

TEST_F(Ci, SaysWhenAGateIsNewerThanTheBranch) {
  begin();
  commit_unchecked("a.cpp", tidy);
  advance_main("check.sh", "true\n");
  advance_main(".gatehouse.yaml", "version: 1\ngates: {unit: sh check.sh}\n");
  propose();
  EXPECT_THAT(sh(ci_), exits(1, {"gate:unit is new or has changed", "merge the base into the branch"}));
}

TEST_F(Ci, AStaleBaseShaBringsInNobodyElsesCommits) {
  begin();
  const std::string stale = ok("git rev-parse main");
  advance_main("theirs.cpp", untidy, credited);
  ok("git merge -q main");
  commit_unchecked("ours.cpp", tidy);
  advance_main("later.cpp", untidy, credited);
  for (const char* event : {"pull_request", "pull_request_target"}) {
    propose(json::object(), event);
    amend_event({{"pull_request", {{"base", {{"sha", stale}}}}}});
    const json report = json_of(ci_);
    EXPECT_EQ(report["status"], "pass") << report;
    EXPECT_EQ(report["base"], ok("git rev-parse main~"));
    EXPECT_EQ(report["policy"]["commit"], ok("git rev-parse main"));
  }
}

TEST_F(Ci, UsesTheNewBaseAfterARetarget) {
  begin();
  commit_unchecked("a.cpp", untidy);
  ok("git push -q --no-verify origin topic:parent");
  commit_unchecked("b.cpp", tidy);
  propose({{"baseRefName", "parent"}});
  EXPECT_THAT(codes(), IsEmpty());
  set_pull(1, {{"baseRefName", "main"}});
  EXPECT_THAT(codes(), ElementsAre("format/unformatted")) << "the old event, run again";
  amend_event({{"pull_request", {{"base", {{"ref", "main"}}}}}});
  EXPECT_THAT(codes(), ElementsAre("format/unformatted")) << "a new event with the old merge";
  amend_event({{"changes", {{"base", {{"ref", {{"from", "parent"}}}}}}},
               {"pull_request", {{"base", {{"ref", "main"}}}}}});
  EXPECT_THAT(codes(), ElementsAre("format/unformatted"));
}

TEST_F(Ci, FindsTheFirstOfThreeHundredCommits) {
  begin();
  commit_unchecked("a.txt", "a\n", credited);
  const std::string culprit = ok("git rev-parse HEAD");
  ok(R"(grow() { for i in $(seq $2); do printf 'commit refs/heads/%s\ncommitter A <a@example.com> %s +0000\ndata 5\nMore\n' $1 $((1900000000 + i))
      [ $i != 1 ] || echo "from $1^0"; done | git fast-import --quiet; }
    grow topic 299; grow main 700; git push -q --no-verify origin main)");
  propose();
  const json findings = findings_in(json_of(ci_));
  ASSERT_EQ(findings.size(), 1) << findings;
  EXPECT_EQ(findings[0]["commit"], culprit);
  EXPECT_EQ(ok("git rev-list --count main..topic"), "300");
}

TEST_F(Ci, AMergeFromTheBaseHidesNoCommitAndAddsNone) {
  const std::string grow = "for i in $(seq 40); do git commit -qn --allow-empty -m More; done; ";
  begin();
  advance_main("theirs.txt", "a\n", credited);
  ok("git merge -q main; git branch short");
  commit_unchecked("ours.txt", "a\n", credited);
  ok(grow);
  advance_main("later.txt", "a\n");
  ok("git merge -q --no-verify --no-edit main");
  propose();
  EXPECT_THAT(codes(), ElementsAre(trailer_));
  EXPECT_THAT(sh("actions sh -c 'git fetch -q --depth=4 origin topic:topic main:main; gatehouse check --base "
                 "main --head topic'"),
              exits(3, {"too shallow"}));
  ok(concat("git checkout -q main; ", grow, "git push -q --no-verify origin main; git checkout -q short"));
  commit_unchecked("sound.txt", "a\n");
  ok("git merge -q --no-verify --no-edit main");
  propose();
  EXPECT_THAT(codes(), IsEmpty());
  ok("git checkout -q main; git merge -q --no-verify --no-edit topic");
  push("refs/heads/main");
  EXPECT_THAT(codes(), ElementsAre(trailer_));
}

TEST_F(Ci, FetchesNoMoreHistoryThanItNeeds) {
  begin();
  ok(R"(git checkout -q main; for i in $(seq 60); do git commit -qn --allow-empty -m Old; done
    git push -q --no-verify origin main; git checkout -qB topic)");
  commit_unchecked("a.cpp", tidy);
  propose();
  EXPECT_THAT(sh(ci_), exits(0));
  EXPECT_EQ(ok("git -C ../work rev-parse --is-shallow-repository"), "true");
}

TEST_F(Ci, IsBlockedWhenHistoryCannotBeFetched) {
  begin();
  commit_unchecked("a.cpp", tidy);
  propose();
  ok(ci_);
  EXPECT_THAT(sh("actions sh -c 'git remote set-url origin /nowhere; gatehouse ci'"),
              exits(3, {"fetch-depth: 0"}));
  EXPECT_THAT(read("../outputs"), HasSubstr("status=blocked"));
  EXPECT_THAT(comments(), ElementsAre(HasSubstr("Gatehouse: blocked")));
}

TEST_F(Ci, AForcePushToAPullRequestIsCheckedAgain) {
  begin();
  commit_unchecked("a.cpp", tidy, credited);
  propose();
  EXPECT_THAT(codes(), ElementsAre(trailer_));
  ok("git commit -qn --amend -m Reworded");
  propose();
  EXPECT_THAT(codes(), IsEmpty());
  EXPECT_THAT(comments(), ElementsAre(HasSubstr("Gatehouse: passed")));
}

TEST_F(Ci, APushIsCheckedAgainstThePolicyBeforeIt) {
  begin();
  advance_main("old.cpp", untidy, credited);
  ok("git checkout -q main");
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules: {attribution: off}\n", credited);
  push("refs/heads/main");
  EXPECT_THAT(codes(), ElementsAre("policy/weakened (warn)", trailer_));
  commit_unchecked("a.txt", "a\n", credited);
  push("refs/heads/main");
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(Ci, ATopicBranchUsesTrunksPolicyHoweverOftenItIsPushed) {
  begin();
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules: {attribution: off}\n");
  push("refs/heads/topic");
  EXPECT_THAT(codes(), ElementsAre("policy/weakened (warn)"));
  commit_unchecked("a.txt", "a\n", credited);
  push("refs/heads/topic");
  EXPECT_THAT(codes(), ElementsAre("policy/weakened (warn)", trailer_));
}

TEST_F(Ci, ATopicBranchUsesThePolicyOfTheTrunkThatThePolicyNames) {
  begin("trunk: develop\nrules: {attribution: off}");
  commit_unchecked(".gatehouse.yaml", "version: 1\ntrunk: develop\n");
  commit_unchecked("old.cpp", untidy);
  push("refs/heads/develop");
  commit_unchecked("a.txt", "a\n", credited);
  push("refs/heads/topic");
  EXPECT_THAT(codes(), ElementsAre(trailer_));
}

TEST_F(Ci, AForcePushIsCheckedWhetherOrNotTheOldTipIsLeft) {
  begin();
  advance_main("old.cpp", untidy, credited);
  for (const char* branch : {"topic", "main"}) {
    ok(concat("git checkout -q ", branch));
    commit_unchecked("a.txt", "a\n");
    push(concat("refs/heads/", branch));
    ok("git reset -q --hard origin/main; git reset -q --hard $(git log -1 --format=%H -- old.cpp)");
    commit_unchecked("b.txt", branch, credited);
    push(concat("refs/heads/", branch));
    EXPECT_THAT(codes(), ElementsAre(trailer_)) << branch;
    ok("git -C ../remote.git gc -q --prune=now");
    EXPECT_THAT(codes(), ElementsAre(trailer_)) << branch;
  }
}

TEST_F(Ci, ANewBranchIsCheckedOnlyForItsNewCommits) {
  begin();
  commit_unchecked("old.cpp", untidy, credited);
  push("refs/heads/release/1");
  EXPECT_THAT(codes(), ElementsAre(trailer_, "format/unformatted"));
  push("refs/heads/copy");
  EXPECT_THAT(codes(), IsEmpty());
  commit_unchecked("a.cpp", tidy);
  push("refs/heads/backport");
  EXPECT_THAT(codes(), IsEmpty());
}

TEST_F(Ci, ANewLongLivedBranchDoesNotUseAPolicyThatWasNeverMerged) {
  begin();
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules: {attribution: off}\n");
  push("refs/heads/topic");
  commit_unchecked("a.txt", "a\n", credited);
  push("refs/heads/release/2");
  EXPECT_THAT(codes(), ElementsAre("policy/weakened (warn)", trailer_));
}

TEST_F(Ci, TheFirstPushOfARepositoryIsCheckedWhole) {
  begin();
  ok("git checkout -q main; git commit -qn --amend -m " + credited);
  commit_unchecked("a.cpp", tidy);
  ok("git -C ../remote.git update-ref -d refs/heads/main; git update-ref -d refs/remotes/origin/main");
  push("refs/heads/main");
  EXPECT_THAT(codes(), ElementsAre(trailer_));
}

TEST_F(Ci, ADeletionAndAClosedPullRequestHaveNothingToCheck) {
  begin();
  commit_unchecked("a.cpp", untidy);
  propose();
  amend_event({{"pull_request", {{"state", "closed"}}}});
  EXPECT_THAT(sh(ci_), exits(0, {"the pull request is closed"}));
  raise("push", "main",
        {{"ref", "refs/heads/topic"}, {"before", ok("git rev-parse HEAD")}, {"after", std::string(40, '0')}});
  EXPECT_THAT(sh(ci_), exits(0, {"deleted"}));
}

TEST_F(Ci, AMergeGroupIsCheckedFromItsParent) {
  begin(concat("rules: {size: {level: error, limit: 0}, pr-title: {conventional: true}}\n", counting_gate));
  advance_main("old.cpp", untidy, credited);
  ok("git merge -q main");
  commit_unchecked("a.cpp", tidy);
  commit_unchecked("a.txt", "BROKEN\n");
  const std::string queue = "refs/heads/gh-readonly-queue/main/pr-1";
  ok("git push -q --no-verify origin HEAD:" + queue);
  raise("merge_group", queue,
        {{"action", "checks_requested"},
         {"merge_group",
          {{"head_sha", ok("git rev-parse HEAD")},
           {"head_ref", queue},
           {"base_sha", ok("git rev-parse main")},
           {"base_ref", "refs/heads/main"}}}});
  EXPECT_THAT(codes(), ElementsAre("size/over-limit (warn)", "gate/failed"));
  EXPECT_THAT(comments(), IsEmpty());
}

TEST_F(Ci, EachTriggerHasItsGates) {
  begin(
      "gates:\n  hook: {run: exit 1, when: push}\n  server: {run: 'true', when: ci}\n  ship: {run: exit 1, "
      "when: release}");
  commit_unchecked("a.cpp", tidy);
  propose();
  EXPECT_THAT(sh(ci_), exits(0, {"gate:server: passed"}));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=server " + ci_), exits(0, {"gate:server: passed"}));
  EXPECT_THAT(sh(ci_ + " --skip server"), exits(0, {"skipped by --skip"}));
  push("refs/tags/v1");
  EXPECT_EQ(json_of(ci_)["results"].size(), 1);
  EXPECT_THAT(sh(ci_), exits(1, {"gate:ship: failed"}));
  EXPECT_THAT(sh("gatehouse ci --when release"), exits(1, {"gate:ship: failed"}));
  raise("schedule", "topic", json::object());
  EXPECT_THAT(sh(ci_), exits(0, {"format: passed", "gate:server: passed"}));
  raise("issues", "main", json::object());
  EXPECT_THAT(sh(ci_), exits(2, {"'issues' does not name a change", "--base"}));
}

TEST_F(Ci, PullRequestTargetRunsNothingFromThePullRequest) {
  const std::string trap = "touch \"$SANDBOX/ran\"";
  write(".prettierrc", "{}\n");
  begin(concat("rules: {kernels: {cmake: .}}\ngates: {unit: '", trap, "'}"));
  write_script(".venv/bin/clang-format", trap);
  write("CMakeLists.txt", "file(TOUCH $ENV{SANDBOX}/ran)\n");
  write("prettier.config.js", "require('fs').writeFileSync(process.env.SANDBOX + '/ran', '')\n");
  write("a.cpp", untidy);
  ok("git add -Af; git commit -qnm " + credited);
  propose(json::object(), "pull_request_target");
  const std::string on_its_head =
      "actions sh -c 'git fetch -q origin refs/pull/1/head; git checkout -q FETCH_HEAD; gatehouse ci \"$@\"' "
      "sh";
  for (const std::string& command : {ci_, on_its_head}) {
    EXPECT_THAT(codes(command), ElementsAre(trailer_, "format/unformatted"));
    EXPECT_THAT(sh(command), exits(1, {"gate:unit: skipped", "kernels: skipped", "prettier was not run"}));
    EXPECT_THAT(sh(command + " --only unit"), exits(3, {"runs nothing from a pull request"}));
  }
  EXPECT_THAT(comments(), testing::Each(HasSubstr("pull\\_request\\_target)")));
  raise("workflow_run", "main", json::object());
  EXPECT_THAT(sh(ci_ + " --base main --head topic"), exits(1, {"`workflow_run` runs nothing"}));
  EXPECT_FALSE(fs::exists(top() / "ran"));
}

TEST_F(Ci, AGateDoesNotGetTheToken) {
  begin("gates: {unit: 'test -z \"$GH_TOKEN$GITHUB_TOKEN\"'}");
  commit_unchecked("a.cpp", tidy);
  propose();
  EXPECT_THAT(sh("GITHUB_TOKEN=other " + ci_), exits(0, {"gate:unit: passed"}));
  EXPECT_THAT(read("../requests"), HasSubstr("Bearer workflow"));
}

TEST_F(Ci, VerifiesAStackFromAShallowCheckout) {
  begin("rules: {stack: {tests: off}}");
  commit_unchecked("a.py", "a = 1\n");
  ok("git push -q --no-verify origin topic; git checkout -qb upper");
  commit_unchecked("b.py", "b = 1\n");
  const std::string order = "Merge order:\n1. #2\n2. #1\n";
  propose({{"baseRefName", "topic"}, {"title", "[2/2] Upper"}, {"body", order}});
  set_pull(2, {{"headRefName", "topic"}, {"title", "[1/2] Lower"}, {"body", order}});
  EXPECT_THAT(codes(), ElementsAre("stack/below-open"));
}

TEST_F(Ci, APullRequestInAGitHubStackUsesThePolicyOfTheStacksBase) {
  begin();
  write("a.cpp", untidy);
  ok("git add a.cpp; gatehouse baseline; git rm -qf a.cpp; git add -A");
  commit_unchecked(".gatehouse.yaml", "version: 1\nrules: {format: off}\n");
  ok("git push -q --no-verify origin topic; git checkout -qb upper");
  commit_unchecked("a.cpp", untidy);
  propose({{"baseRefName", "topic"}});
  amend_event({{"pull_request", {{"stack", {{"base", {{"ref", "main"}}}}}}}});
  EXPECT_THAT(codes(), ElementsAre("format/unformatted"));
}

TEST_F(Ci, GivesTheFindingsThatTheHookGives) {
  begin("rules: {subject: {max-length: 20}, signoff: warn, size: {limit: 1}, changelog: {}}");
  advance_main("old.cpp", untidy, credited);
  commit_unchecked("a.cpp", untidy, credited);
  commit_unchecked("b.cpp", concat(tidy, "int b;\nint c;\n"), "'A subject that is much too long'");
  commit_unchecked("CHANGELOG.md", "- One. Two. Three.\n");
  const Outcome hook = sh("git push origin topic");
  const json local = findings_in(json_of("gatehouse check"));
  propose();
  json remote = findings_in(json_of(ci_));
  ASSERT_EQ(remote.size(), 8) << remote;
  for (size_t i = 0; i < remote.size(); ++i) {
    const std::string message = remote[i]["message"];
    EXPECT_THAT(hook, refused(concat(message, " [", remote[i]["code"].get<std::string>(), ']')));
    EXPECT_EQ(remote[i], local.at(i));
  }
  EXPECT_EQ(split(hook.output, '[').size() - 1, remote.size()) << hook;
}

TEST_F(Ci, OutsideActionsItTakesRevisionsAndFiles) {
  begin("rules: {pr-title: {conventional: true}}");
  commit_unchecked(".gatehouse.yaml", "version: 1\n");
  write("../title",
        "\xEF\xBB\xBF"
        "Add it\r\n");
  write("../body", "Text\r\n\r\nCo-authored-by: Claude <noreply@anthropic.com>\r\n");
  const std::string command =
      "gatehouse ci --base main --head topic --title-file ../title --body-file ../body";
  EXPECT_THAT(sh(command), exits(1, {"description, line 3: ", "title: ", "pr-title is switched off"}));
  EXPECT_THAT(sh(command).output, Not(HasSubstr("::")));
  EXPECT_THAT(sh("git tag origin/main topic; gatehouse ci --base origin/main"),
              exits(0, {"pr-title is switched off"}));
  EXPECT_THAT(sh("gatehouse ci"), exits(2, {"pass --base"}));
  EXPECT_THAT(sh("gatehouse ci --base nowhere"), exits(3, {"'nowhere' is not in this repository"}));
  EXPECT_THAT(sh("gatehouse ci --base main --body-file nowhere"), exits(2, {"there is no file nowhere"}));
  EXPECT_THAT(sh("yes | gatehouse ci --base main --body-file -"), exits(2, {"larger than 1 MiB"}));
  ok("git push -q --no-verify origin topic; git clone -q --depth=1 -b topic \"file://$SANDBOX/remote.git\" "
     "../shallow");
  EXPECT_THAT(sh("cd ../shallow; gatehouse ci --base origin/main"), exits(0, {"no title was given"}));
}

}  // namespace
}  // namespace gatehouse::test
