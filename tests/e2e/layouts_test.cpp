// Scenario 12: every layout of a repository gives the same verdicts.

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

struct Layout {
  std::string name;
  std::string init_options;
  /// Run in the repository. If it makes ../clone, the test moves there.
  std::string conversion;
  /// Prints something only if the layout is what it claims to be.
  std::string proof;
  bool needs_new_git = false;
};

std::vector<Layout> layouts() {
  const std::string clone =
      "git -C ../remote.git config uploadpack.allowFilter true; git clone -q \"file://$SANDBOX/remote.git\" "
      "../clone ";
  std::vector<Layout> all{
      {"Sha256", "--object-format=sha256", "", "git rev-parse HEAD | grep '.\\{64\\}'"},
      {"SparseIndex", "", "git sparse-checkout init --cone --sparse-index; git sparse-checkout set src",
       "$NEW_GIT ls-files --sparse | grep /$"},
      {"SplitIndex", "", "git config core.splitIndex true; git update-index --split-index",
       "ls .git/sharedindex.*"},
      {"ManyFiles", "", "git config feature.manyFiles true; git update-index --index-version 4",
       "git config feature.manyFiles"},
      {"PartialSparseClone", "",
       clone + "--filter=blob:none --sparse; git -C ../clone sparse-checkout set src",
       "git rev-list --objects --missing=print HEAD | grep '^?'"},
      {"ShallowClone", "", clone + "--depth 1", "cat .git/shallow"},
      {"LinkedWorktree", "", "git worktree add -qb linked ../clone", "cat .git"},
      {"SeparateGitFolder", "", clone + "--separate-git-dir ../apart.git", "cat .git"},
      {"WorktreeOfBareClone", "",
       "git clone -q --bare ../remote.git ../bare.git; git -C ../bare.git worktree add -q ../clone main",
       "cat .git"},
      {"UnusualSettings", "",
       "git config color.ui always; git config diff.noprefix true; git config diff.external false; git "
       "config diff.renames false;"
       "git config log.showSignature true; git config status.showUntrackedFiles no; git config diff.relative "
       "true",
       "git config color.ui"}};
  for (size_t i = 0, count = all.size(); i < count; ++i) {
    all.push_back(all[i]);
    all.back().name += "OnNewGit";
    all.back().needs_new_git = true;
  }
  all.push_back({"Reftable", "--ref-format=reftable", "", "ls .git/reftable", true});
  all.push_back({"RelativeWorktree", "", "git worktree add -q --relative-paths -b linked ../clone",
                 "grep ' \\.\\./' .git", true});
  return all;
}

class S12_Layout : public Sandbox, public testing::WithParamInterface<Layout> {};

TEST_P(S12_Layout, GivesTheSameVerdicts) {
  const Layout& layout = GetParam();
  if (layout.needs_new_git) {
    const std::string new_git = GATEHOUSE_SOURCE_DIR "/.cache/tools/conda/bin/git";
    REQUIRE_PROGRAM(new_git);
    fs::create_symlink(new_git, top() / "bin/git");
  }
  write("src/old.cpp", untidy);
  write("far/needed", "outside the sparse cone\n");
  start(
      "gates: {build: {run: 'git describe --always --dirty | grep -v dirty; grep cone far/needed; ! grep -r "
      "BROKEN src'}}",
      layout.init_options);
  commit_unchecked("src/history", "more\n", credited);
  ok("git push -q --no-verify");
  ok(layout.conversion);
  if (fs::exists(top() / "clone")) {
    move_to("clone");
    ok("gatehouse install");
  }
  ASSERT_NE(ok(layout.proof), "");

  write("src/a.cpp", untidy);
  EXPECT_THAT(sh("git add src/a.cpp; git commit -qm Add"), refused("src/a.cpp:1"));
  EXPECT_THAT(sh("gatehouse fix; git commit -qm " + credited), refused("attribution/ai-trailer"));
  EXPECT_THAT(sh("prsize --staged"), exits(0, {"1 source line added"}));
  EXPECT_THAT(sh("prsize --uncommitted"), exits(0, {"1 source line added"}));
  EXPECT_THAT(sh("echo 'int more;' >> src/old.cpp; git commit -qam Add; git push -q origin HEAD:main"),
              exits(0, {"gate:build passed"}));
  EXPECT_THAT(sh("prsize HEAD~1 --limit 1 --split --apply --prefix part"),
              exits(0, {"2 source lines added", "created the branches"}));
  EXPECT_THAT(sh("stack-check --trunk HEAD~1 part-2 part-1"), exits(1, {"stack/order"}));
  EXPECT_THAT(sh("stack-check --trunk HEAD part-1 part-2"), exits(0, {"part-2  landed by squash"}));
  commit_unchecked("src/state", "BROKEN\n");
  EXPECT_THAT(sh("git push -q origin HEAD:main"), refused("src/state:BROKEN"));
  EXPECT_THAT(sh("git commit -q --amend -nm " + credited + "; git push -q origin HEAD:main"),
              refused("attribution/ai-trailer"));
  EXPECT_EQ(ok("git status --porcelain"), "");
}

INSTANTIATE_TEST_SUITE_P(, S12_Layout, testing::ValuesIn(layouts()),
                         [](const auto& layout) { return layout.param.name; });

}  // namespace
}  // namespace gatehouse::test
