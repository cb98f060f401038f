// Stacks with pull requests, from a file and from a server.

#include "support/stack_sandbox.hpp"

namespace gatehouse::test {
namespace {

using nlohmann::json;

const std::string from_file = "stack-check --pulls ../pulls.json";

/// The parameter is a command that finds the stack of #1 to #3.
class StackPulls : public StackSandbox, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    push_stack();
    open_pulls();
  }
  Strings found() const { return problems(GetParam()); }
  /// Follows the hints until nothing is left, which must take one for each problem or fewer.
  void expect_hints_fix(const Strings& expected) const {
    EXPECT_EQ(found(), expected);
    for (size_t i = 0; i < expected.size() && !found().empty(); ++i) {
      follow_hint(GetParam());
    }
    EXPECT_THAT(found(), IsEmpty());
  }
};

TEST_P(StackPulls, EachGoesIntoTheOneBefore) {
  EXPECT_THAT(slices(GetParam()), ElementsAre("a:main", "b:a", "c:b"));
  EXPECT_THAT(found(), IsEmpty());
  for (const auto& [number, base, problem] : {std::tuple(3, "a", "c wrong-base"),
                                              {3, "main", "c wrong-base"},
                                              {2, "main", "b wrong-base"},
                                              {1, "c", "a wrong-base"}}) {
    set_pull(number, {{"baseRefName", base}});
    expect_hints_fix({problem});
  }
  set_pull(2, {{"state", "CLOSED"}});
  expect_hints_fix({"b gap"});
}

TEST_P(StackPulls, WhatHasLandedNeedsNoBranch) {
  land("a", "squash");
  ok("$NEW_GIT rebase -q --update-refs --onto main a c; git push -qf --no-verify origin b c :a; git branch "
     "-qD a");
  set_pull(1, {{"state", "MERGED"}, {"headRefOid", std::string(40, '1')}});
  set_pull(2, {{"headRefName", "b"}});
  set_pull(3, {{"headRefName", "c"}});
  expect_hints_fix({"b wrong-base"});
  EXPECT_THAT(slices(GetParam()), ElementsAre("a=landed", "b:main", "c:b"));
}

TEST_P(StackPulls, AMergeIntoTheParentMustReachTrunk) {
  const std::string merge =
      "git checkout -q a; git merge -q --squash b; git commit -qnm Merge; git rebase -q --onto a b c; git "
      "push -qf --no-verify origin a c";
  const std::string first_part = ok("git rev-parse a");
  ok(merge);
  set_pull(1, {{"headRefName", "a"}});
  set_pull(2, {{"state", "MERGED"}, {"mergedAt", "2026-01-02T00:00:00Z"}});
  set_pull(3, {{"headRefName", "c"}, {"baseRefName", "a"}});
  EXPECT_THAT(found(), ElementsAre("b merged-into-parent"));

  land(first_part, "squash");
  set_pull(1, {{"headRefOid", first_part}, {"state", "MERGED"}, {"mergedAt", "2026-01-01T00:00:00Z"}});
  set_pull(3, {{"baseRefName", "main"}});
  EXPECT_THAT(found(), testing::Contains("b stranded"));
  land("a", "squash");
  EXPECT_THAT(slices(GetParam()), ElementsAre("a=landed", "b=landed", "c:main"));
}

TEST_P(StackPulls, AMergeThatWasForcePushedAwayIsStranded) {
  set_pull(2, {{"state", "MERGED"}, {"mergedAt", "2026-01-01T00:00:00Z"}});
  EXPECT_THAT(found(), testing::Contains("b stranded"));
  land("a", "squash");
  set_pull(1, {{"state", "MERGED"}, {"mergedAt", "2026-01-02T00:00:00Z"}});
  EXPECT_THAT(found(), testing::Contains("b stranded"));
}

TEST_P(StackPulls, TheReferenceStaysADraftThatIsLinkedBothWays) {
  ok("git branch whole c; git push -q --no-verify origin whole");
  set_pull(9, {{"headRefName", "whole"}, {"title", "[Reference] All of it"}, {"body", "See #1 and #2."}});
  set_pull(1, {{"body", "Merge order: #1, #2, #3\nWhole change: #9"}});
  EXPECT_THAT(found(),
              ElementsAre("b reference-unlinked", "c reference-unlinked", "whole reference-not-draft",
                          "whole reference-notice", "whole reference-list"));
  for (int i = 0; i < 4; ++i) {
    follow_hint(GetParam());
  }
  EXPECT_THAT(found(), IsEmpty());
  EXPECT_THAT(slices(from_file + " --pr 9"), ElementsAre("a:main", "b:a", "c:b"));

  ok("git checkout -q main; slice trunk; git push -q --no-verify; git rebase -q main whole; git checkout -q "
     "c");
  set_pull(9, {{"headRefName", "whole"}});
  EXPECT_THAT(found(), IsEmpty()) << "a later trunk is no drift";
  ok("slice c more");
  set_pull(3, {{"headRefName", "c"}});
  EXPECT_THAT(found(), ElementsAre("whole reference-drift (warn)"));
}

INSTANTIATE_TEST_SUITE_P(Stack, StackPulls,
                         testing::Values(from_file, from_file + " --pr 1", "github stack-check --pr 3"),
                         [](const auto& way) {
                           return Strings({"Local", "File", "Server"}).at(way.index);
                         });

class StackText : public StackSandbox {
 protected:
  void SetUp() override {
    push_stack();
    open_pulls();
  }
  Strings problems_with_titles(const Strings& titles) const {
    for (size_t i = 0; i < titles.size(); ++i) {
      set_pull(static_cast<int>(i + 1), {{"title", titles[i]}});
    }
    return problems(from_file);
  }
};

TEST_F(StackText, TitlesAreNumberedInOrderWithOneTotal) {
  EXPECT_THAT(problems_with_titles({"[1/n] A", "[TICKET-12] [2/N] B", "C [3/n]"}), IsEmpty());
  EXPECT_THAT(problems_with_titles({"[1/3][Feat]: A", "[ 2 / 3 ] B", "[3/3] C"}), IsEmpty());
  EXPECT_THAT(problems_with_titles({"[2/3] A", "[1/3] B", "[3/3] C"}),
              ElementsAre("a title-order", "b title-order"));
  EXPECT_THAT(problems_with_titles({"[1/3] A", "[2/3] B", "[4/3] C"}), ElementsAre("c title-order"));
  EXPECT_THAT(problems_with_titles({"[1/3] A", "[2/N] B", "[3/3] C"}), ElementsAre("b title-total"));
  EXPECT_THAT(problems_with_titles({"[1/2] A", "[2/2] B", "[3/3] C"}),
              ElementsAre("a title-total", "b title-total"));
  EXPECT_THAT(problems_with_titles({"[1/4] A", "[2/4] B", "[4/4] C"}), ElementsAre("c gap"));
  EXPECT_THAT(problems_with_titles({"[1/4] A", "[2/4] B", "[3/4] C"}), ElementsAre("c incomplete (warn)"));
  EXPECT_THAT(problems_with_titles({"[2/4] A", "[3/4] B", "[4/4] C"}), ElementsAre("a gap (warn)"));
  ok("git checkout -q main; git commit -qn --allow-empty -m '[1/4] First (#7)'; git push -q --no-verify; git "
     "checkout -q c");
  EXPECT_THAT(problems(from_file), IsEmpty());
  EXPECT_THAT(problems_with_titles({"[1/3] A", "It's $(touch ran) \x1b[31m", "[3/3] C"}),
              ElementsAre("b title-missing"));
  EXPECT_THAT(sh(from_file).output, Not(HasSubstr("\x1b")));
  follow_hint(from_file);
  EXPECT_EQ(result_of(from_file)["data"]["slices"][1]["title"], "[2/3] It's $(touch ran) \x1b[31m");
}

TEST_F(StackText, DescriptionsStateTheOrderAndLinkTheSiblings) {
  const std::map<std::string, Strings> cases{
      {"Merge order: #1 → #2 → #3", {}},
      {"Depends on https://github.com/acme/widgets/pull/1, and #3 follows.", {}},
      {"Stack (oldest at bottom):\n* #3\n* __->__ #2\n* #1", {}},
      {"## Merge order\n| PR | What |\n|---|---|\n| #1 | a |\n| this | b |\n| #3 | c, on #1 |\nFixes #77",
       {}},
      {"Merge order:\n1. #3\n2. #2\n3. #1", {"b description-order"}},
      {"Merge order: #2, #1, #3", {"b description-order"}},
      {"See also #1 and #3.", {"b description-order"}},
      {"Merge after #1. <!-- #3 --> `#3` #33", {"b description-links"}},
      {"- Adds the kernel (#3)\n- Uses the loader from #1\n\nMerge order: first #1, then #2, then #3", {}},
      {"Depends on #3. See #1.", {"b description-order"}},
      {"Merge this before #1, and see #3.", {"b description-order"}},
      {"Depends on #1, and see other/project#3", {"b description-links"}},
      {"", {"b description-order", "b description-links"}}};
  for (const auto& [body, expected] : cases) {
    set_pull(2, {{"body", body}});
    EXPECT_EQ(problems(from_file), expected) << body;
  }
  const std::string block =
      "<!-- gatehouse:stack -->\n**Merge order**\n\n1. #1\n2. #2\n3. #3\n<!-- /gatehouse:stack -->";
  EXPECT_EQ(ok(from_file + " --block"), block);
  set_pull(2, {{"body", "Before\n" + replace_all(block, "1. #1\n", "") + "\nAfter"}});
  follow_hint(from_file);
  EXPECT_EQ(json::parse(read("../pulls.json"))[1]["body"], concat("Before\n", block, "\nAfter"));
}

TEST_F(StackText, ALabelExemptsASliceAndOtherPullRequestsStayOut) {
  set_pull(2, {{"labels", {{{"name", "Size-Exempt"}}}},
               {"body", "Merge order: #1, #2, #3. For reference, see #5."}});
  set_pull(4, {{"headRefName", "a"}, {"headRefOid", std::string(40, '4')}, {"isCrossRepository", true}});
  set_pull(
      5,
      {{"headRefName", "tryout"}, {"headRefOid", std::string(40, '5')}, {"title", "Add a reference kernel"}});
  set_pull(6, {{"headRefName", "old"},
               {"headRefOid", std::string(40, '6')},
               {"baseRefName", "b"},
               {"state", "CLOSED"}});
  set_pull(7, {{"headRefName", "main"},
               {"headRefOid", std::string(40, '7')},
               {"isCrossRepository", true},
               {"body", "Do not merge. Tests #1 and #2."}});
  EXPECT_THAT(problems(from_file + " --limit 0"), ElementsAre("a too-large (warn)", "c too-large (warn)"));
  EXPECT_THAT(slices("git checkout -q main; " + from_file), ElementsAre("a:main", "b:a", "c:b"));
}

TEST_F(StackText, ABranchNameMayBeUsedAgain) {
  set_pull(1, {{"headRefName", "work"}, {"headRefOid", std::string(40, '1')}, {"state", "MERGED"}});
  set_pull(2, {{"baseRefName", "main"}});
  EXPECT_THAT(slices("git checkout -qb work; slice work; " + from_file),
              ElementsAre("work:1=landed", "b:main", "c:b", "work:c"));
}

TEST_F(StackText, AStackWithoutMarkersIsFoundFromTrunkToo) {
  EXPECT_THAT(problems_with_titles({"A", "Use `__init__`", "C"}),
              ElementsAre("a title-missing", "b title-missing", "c title-missing"));
  EXPECT_THAT(sh("git checkout -q main; " + from_file + " --format markdown"),
              exits(1, {"`` gh pr edit 2 --title '[2/3] Use `__init__`' ``"}));
}

TEST_F(StackText, AMissingFileOfThePolicyIsMentioned) {
  write(".gatehouse.yaml", "rules: {stack: {pull-requests: typo.json}}");
  EXPECT_THAT(sh("stack-check"),
              exits(0, {"there is no file typo.json, so the pull requests were not checked"}));
}

TEST_F(StackText, AParentWithoutCommonHistoryBlocksTheCheck) {
  write(".gatehouse.yaml", "rules: {stack: {}}");
  ok("git branch pages $(git commit-tree -m Pages 'HEAD^{tree}'); git config git-town-branch.c.parent pages");
  EXPECT_THAT(sh("gatehouse check --only stack"), exits(3, {"no common commit"}));
}

TEST_F(StackText, ASliceWithoutAPullRequestBelowOneThatHasItGetsAWarning) {
  write("../pulls.json", "[]");
  set_pull(2, {{"headRefName", "b"}, {"baseRefName", "a"}});
  const Strings found = problems(from_file);
  EXPECT_THAT(found, testing::Contains("a no-pull-request (warn)"));
  EXPECT_THAT(found, Not(testing::Contains(HasSubstr("c no-pull-request"))));
}

TEST_F(StackText, ABranchThatDiffersFromItsPullRequestGetsANote) {
  EXPECT_THAT(result_of(from_file).dump(), Not(HasSubstr("stack/differs")));
  ok("git commit -qn --amend -m Reworded");
  EXPECT_THAT(result_of(from_file).dump(), HasSubstr("stack/differs"));
  EXPECT_THAT(problems(from_file), IsEmpty());
}

TEST_F(StackText, ATopSliceWithoutABranchGetsAWarning) {
  write(".git/gh-stack", R"({"stacks": [{"trunk": {"branch": "main"},
    "branches": [{"branch": "a"}, {"branch": "b"}, {"branch": "c"}, {"branch": "gone"}]}]})");
  EXPECT_THAT(problems(), ElementsAre("gone gap (warn)"));
}

TEST_F(StackText, AReferenceThatIsNotFetchedGetsAWarning) {
  set_pull(9, {{"headRefName", "whole"}, {"headRefOid", std::string(40, '9')}, {"isDraft", true}});
  const std::string command = from_file + " --reference 9";
  EXPECT_THAT(problems(command), testing::Contains(testing::EndsWith(" reference-drift (warn)")));
  EXPECT_THAT(sh(command).output, HasSubstr("git fetch origin refs/pull/9/head"));
}

TEST_F(StackText, AFileIsReadAsPeopleSaveIt) {
  write("../pulls.json",
        "\xEF\xBB\xBF[\r\n{\"number\": 1, \"headRefName\": \"a\", \"baseRefName\": \"main\", \"state\": "
        "\"open\"},\r\n\r\n"
        "{\"number\": 2, \"headRefName\": \"b\", \"baseRefName\": \"a\", \"mergedAt\": null}]\r\n");
  EXPECT_THAT(sh("stack-check --pr 2 --pulls - < ../pulls.json"),
              exits(0, {"2 slices", "come without title and body"}));
  EXPECT_THAT(sh(from_file + " --pr 7"), exits(2, {"no pull request 7"}));
  for (const char* text :
       {"", "[1]", "[{\"number\": 1}]", "{\"number\": 1, \"headRefName\": 5}", "[1e999]"}) {
    write("../pulls.json", text);
    EXPECT_THAT(sh(from_file), exits(2, {"cannot read ../pulls.json", "gh pr list"})) << text;
  }
}

TEST_F(StackText, APushThatWouldCloseAPullRequestIsRefused) {
  write(".gatehouse.yaml", "rules: {format: off, stack: {pull-requests: ../pulls.json}}");
  ok("git stash -q; git checkout -q main; git stash pop -q; git commit -qanm Policy; git push -q "
     "--no-verify");
  ok("git checkout -qB b main; git cherry-pick origin/b; git checkout -qB a; git cherry-pick origin/a");
  EXPECT_THAT(sh("git push -qf origin a b"), refused("GitHub would close #2 as merged, which cannot be "
                                                     "undone [stack/closes-pull-request]\n  hint: first "
                                                     "run `gh pr edit 2 --base main`"));
  set_pull(3, {{"headRefOid", std::string(40, '3')}});
  EXPECT_THAT(sh("git checkout -q --detach c; git merge -q --no-verify main -m Update; git push -q origin "
                 "HEAD:refs/heads/b"),
              refused("would close #3"))
      << "the file is out of date";
  EXPECT_THAT(sh("git push -qf origin main:a"), refused("would close #1"));
  EXPECT_THAT(sh("gh pr edit 2 --base main; git push -qf origin a b"), exits(0, {"gh pr edit 1 --base b"}));
  EXPECT_THAT(sh("git push -q origin b:main"), accepted()) << "that is one way to merge it";
}

}  // namespace
}  // namespace gatehouse::test
