// Commits that GitHub, bots and git itself make, and hosts other than GitHub.

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {
namespace {

class Hosted : public CiSandbox {
 protected:
  /// `arguments` follow `git commit`.
  void commit_as_github(const std::string& arguments) const {
    ok("GIT_COMMITTER_NAME=GitHub GIT_COMMITTER_EMAIL=noreply@github.com git commit -qn --allow-empty " +
       arguments);
  }
  Strings codes_after_landing(const std::string& arguments) const {
    ok("git switch -q main");
    commit_as_github(arguments);
    push("refs/heads/main");
    return codes();
  }

  const std::string dependabot_ =
      " --author 'dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>'";
};

TEST_F(Hosted, ASquashPassesOnTrunkButGainsNothingInAPullRequest) {
  begin("rules: {signoff: error, signature: error, subject: {conventional: true, max-length: 20}}");
  const std::string squash =
      "-m '[2/3] feat: add tile (#1234)' -m 'Signed-off-by: Ann <ann@example.com>' "
      "--author 'ann <1+ann@users.noreply.github.com>'";
  commit_as_github(squash);
  propose({{"title", "feat: add tile"}});
  EXPECT_THAT(codes(), testing::UnorderedElementsAre("signoff/mismatch", "signature/missing",
                                                     "subject/too-long", "subject/not-conventional"));
  EXPECT_THAT(codes_after_landing(squash), IsEmpty());
  EXPECT_THAT(codes_after_landing("-m 'feat: add a longer tile (#2)'"),
              testing::UnorderedElementsAre("signoff/missing", "subject/too-long"));
  EXPECT_THAT(sh("actions gatehouse ci").output, Not(HasSubstr("--amend")));
}

TEST_F(Hosted, WhatGitHubPutsInTheBodyOfASquashPasses) {
  begin("rules: {attribution: {policy: strict}, subject: {max-body-line-length: 20}}");
  EXPECT_THAT(
      codes_after_landing(R"(-m 'Add it (#1)' -m $'```\nGenerated with Claude Code\n```' )"
                          "-m '* A line that is over the limit' -m 'Co-authored-by: Bob <b@example.com>'"),
      IsEmpty());
  EXPECT_THAT(codes_after_landing("-m " + credited), ElementsAre("attribution/ai-trailer"));
}

TEST_F(Hosted, GitHubsOwnWordsAreNotChecked) {
  begin(R"(rules: {subject: {conventional: true}, banned-terms: {terms: [wip], patterns: ['#\d']}})");
  EXPECT_THAT(codes_after_landing("-m 'v1.2.3 (#7)'"), IsEmpty());
  EXPECT_THAT(codes_after_landing("-m 'Merge pull request #8 from ann/wip-a' -m 'feat: a'"), IsEmpty());
  EXPECT_THAT(codes_after_landing("-m 'feat: wip (#9)'"), ElementsAre("banned-terms/found"));
}

TEST_F(Hosted, APullRequestIsToldWhatItsSquashWouldBreak) {
  begin("rules: {subject: {conventional: true}, banned-terms: {terms: [zeus]}}");
  ok("git commit -qn --allow-empty -m 'feat: a' --author 'Claude <noreply@anthropic.com>'");
  propose({{"title", "Add a"}, {"body", "For Zeus."}});
  EXPECT_THAT(codes(), testing::UnorderedElementsAre("attribution/squash (warn)", "subject/squash (warn)",
                                                     "banned-terms/squash (warn)"));
  const auto codes_with = [this](const nlohmann::json& settings) {
    amend_event({{"pull_request", {{"base", {{"repo", settings}}}}}});
    return codes();
  };
  EXPECT_THAT(codes_with({{"allow_merge_commit", false}, {"allow_rebase_merge", false}}),
              testing::UnorderedElementsAre("attribution/squash", "subject/squash", "banned-terms/squash"));
  EXPECT_THAT(codes_with({{"squash_merge_commit_title", "COMMIT_OR_PR_TITLE"},
                          {"squash_merge_commit_message", "BLANK"}}),
              ElementsAre("attribution/squash"));
  EXPECT_THAT(codes_with({{"allow_squash_merge", false}, {"allow_merge_commit", true}}), IsEmpty());
}

TEST_F(Hosted, ARebaseMergeMayDropSignaturesButADirectPushMayNot) {
  begin("rules: {signature: error}");
  commit_unchecked("a.txt", "a\n");
  set_pull(
      1,
      {{"headRefName", "topic"}, {"state", "MERGED"}, {"mergeCommit", {{"oid", ok("git rev-parse HEAD")}}}});
  push("refs/heads/main");
  EXPECT_THAT(codes(), IsEmpty());
  commit_unchecked("b.txt", "b\n");
  push("refs/heads/main");
  EXPECT_THAT(codes(), ElementsAre("signature/missing"));
}

TEST_F(Hosted, ABotIsExemptOnlyInItsOwnPullRequest) {
  begin(
      "rules: {signoff: error, subject: {conventional: true}, attribution: {policy: strict}, branch: "
      "{pattern: ^fix/}}");
  const std::string bump =
      R"(-m 'Bump a' -m $'<details>\nGenerated with Claude Code\n</details>' -m 'Signed-off-by: dependabot[bot] <support@github.com>')" +
      dependabot_;
  commit_as_github(bump);
  propose({{"title", "Bump a"}, {"author", {{"login", "dependabot[bot]"}}}});
  EXPECT_THAT(codes(), IsEmpty());
  propose({{"title", "fix: a"}, {"author", {{"login", "mallory"}}}});
  EXPECT_THAT(codes(),
              testing::IsSupersetOf({"signoff/mismatch", "subject/not-conventional", "branch/name"}));
  EXPECT_THAT(codes_after_landing(bump), IsEmpty());
  EXPECT_THAT(codes_after_landing("-m " + credited + dependabot_), ElementsAre("attribution/ai-trailer"));
}

TEST_F(Hosted, ExemptAuthorsCanBeReplacedForThePolicyAndForARule) {
  begin(
      "exempt-authors: [release@example.com, ann]\nrules: {signoff: error, pr-title: {conventional: true, "
      "exempt-authors: []}}");
  EXPECT_THAT(sh("git commit --allow-empty -m Release --author 'R <Release@example.com>'"), accepted());
  EXPECT_THAT(sh("git commit --allow-empty -m Bump" + dependabot_), refused("signoff/missing"));
  propose({{"title", "Release"}, {"author", {{"login", "ann"}}}});
  EXPECT_THAT(codes(), ElementsAre("pr-title/not-conventional"));
}

TEST_F(Hosted, ASubtreeSquashNeedsNoSignOff) {
  begin("rules: {subject: {conventional: true}, signoff: error}");
  ok("git init -q -b main ../lib; echo l > ../lib/l; git -C ../lib add l; git -C ../lib commit -qm L; "
     "$NEW_GIT subtree add -q --squash --prefix vendor ../lib main");
  EXPECT_THAT(sh("git push origin topic"), accepted());
  ok("git commit -qn --allow-empty -C HEAD^2");
  EXPECT_THAT(sh("git push origin topic"), refused("signoff/missing")) << "the words alone do not make one";
}

TEST_F(Hosted, MessagesAndNamesAreReadInTheirEncodingAndInAnyComposition) {
  begin("rules: {subject: {max-length: 4}, signoff: error, attribution: {strip: true}}");
  EXPECT_THAT(sh("git commit --allow-empty --author 'Émile <e@example.com>' -m A -m 'Signed-off-by: "
                 "e\u0301mile <e@example.com>'"),
              accepted());
  write("../message", "修复越界\n\nCo-authored-by: Claude <noreply@anthropic.com>\n");
  ok("git config i18n.commitEncoding GBK; iconv -f UTF-8 -t GBK ../message > ../gbk");
  EXPECT_THAT(sh("git commit -s --allow-empty -F ../gbk && git push origin topic"), accepted());
  EXPECT_EQ(ok("git log -1 --encoding=UTF-8 --format=%s"), "修复越界");
  EXPECT_THAT(sh("echo 修复越界了 | iconv -f UTF-8 -t GBK | git commit -s --allow-empty -F -"),
              refused("has 5 characters"));
}

TEST_F(Hosted, EachCommitOfAPushToGerritIsSized) {
  begin("rules: {size: {limit: 50, level: error}}");
  const auto commit_lines = [this](const std::string& file, int count) {
    ok(concat("seq ", count, " | sed 's/.*/x& = &/' > ", file, "; git add .; git commit -qnm Add"));
  };
  commit_lines("a.py", 40);
  commit_lines("b.py", 40);
  EXPECT_THAT(sh("git push --dry-run origin HEAD:refs/for/main"), accepted());
  commit_lines("c.py", 200);
  commit_lines("d.py", 1);
  EXPECT_THAT(sh("git push origin HEAD:refs/for/main%topic=a"), refused("size/over-limit"));
  ok("git checkout -q --orphan unrelated; git commit -qnm Start");
  EXPECT_THAT(sh("git push origin HEAD:refs/for/main"), refused("size/over-limit"));
}

TEST_F(Hosted, AConflictInAnLfsPointerIsRefused) {
  write(".gitattributes", "*.bin -text -diff\n");
  begin();
  const auto side = [](char digit) { return concat("oid sha256:", std::string(64, digit), "\nsize 1\n"); };
  write("model.bin", concat("version https://git-lfs.github.com/spec/v1\n<<<<<<< HEAD\n", side('a'),
                            "=======\n", side('b'), ">>>>>>> topic\n"));
  EXPECT_THAT(sh("git add . && git commit -m Merge"), refused("conflict-markers/found"));
}

/// How temp.py is removed: in the parent before its squash, and on trunk after it.
class BringsBack : public StackSandbox,
                   public testing::WithParamInterface<std::pair<const char*, const char*>> {};

INSTANTIATE_TEST_SUITE_P(Hosted, BringsBack,
                         testing::Values(std::pair("git rm -q temp.py", ""),
                                         std::pair("git mv temp.py new.py", ""),
                                         std::pair("", "git rm -q temp.py")));

TEST_P(BringsBack, WhatItsSquashedParentOnceHad) {
  environment().set("IN_PARENT", GetParam().first).set("ON_TRUNK", GetParam().second);
  start("rules: {format: off, stack: {tests: off}}");
  ok(R"(git switch -qc one; echo 'k = 1' > keep.py; echo 't = 1' > temp.py; git add .; git commit -qnm One
    git switch -qc two; echo 'w = 1' > two.py; git add .; git commit -qnm Two
    git switch -q one; $IN_PARENT; echo "# More" > more.md; git add .; git commit -qanm Drop
    git switch -q main; git merge -q --squash one; git commit -qnm 'One (#1)'
    $ON_TRUNK; git commit -qn --allow-empty -m Later; git push -q --no-verify origin main
    git switch -q two; git merge -q --no-verify -m Merge main)");
  const std::string command = "stack-check one two";
  EXPECT_THAT(problems(command), testing::Contains("two brings-back"));
  EXPECT_EQ(result_of(command)["data"]["slices"][1]["size"], 2);
  ok("git restore --staged --worktree --source main -- temp.py; git commit -qm Drop");
  EXPECT_THAT(problems(command), Not(testing::Contains("two brings-back")));
  EXPECT_EQ(result_of(command)["data"]["slices"][1]["size"], 1);
}

TEST_F(Hosted, DoctorKnowsTheHooksThatGitsConfigDefines) {
  const std::string new_git = GATEHOUSE_SOURCE_DIR "/.cache/tools/conda/bin/git";
  REQUIRE_PROGRAM(new_git);
  fs::create_symlink(new_git, top() / "bin/git");
  start();
  ok("git config hook.ours.command gatehouse-commit-msg; git config hook.ours.event commit-msg");
  EXPECT_THAT(sh("gatehouse doctor").output, HasSubstr("runs twice"));
  ok("rm $(git rev-parse --git-path hooks)/commit-msg");
  EXPECT_THAT(sh("gatehouse doctor"), exits(0, {"hooks: passed", "defines the commit-msg hook"}));
  EXPECT_THAT(sh("git config hook.ours.enabled false; gatehouse doctor").output,
              HasSubstr("hooks/not-installed"));
  EXPECT_THAT(sh("git config hook.ours.enabled true; git commit --allow-empty -m " + credited),
              refused("attribution/ai-trailer"));
}

}  // namespace
}  // namespace gatehouse::test
