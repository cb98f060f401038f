// Under default settings no secret leaves the machine.

#include "support/random_text.hpp"
#include "support/rule_sandbox.hpp"

namespace gatehouse::test {
namespace {

class Leaks : public RuleSandbox {
 protected:
  void SetUp() override {
    REQUIRE_PROGRAM("ssh-keygen");
    ok("ssh-keygen -qN '' -t ed25519 -f ../key");
  }

  /// Two commits, of which only the first has the key.
  void add_and_remove_key() const {
    ok("cp ../key deploy; git add deploy; git commit -qnm Add; git rm -q deploy; git commit -qnm Remove");
  }

  static testing::Matcher<Outcome> finds_key() { return refused("private-keys/found"); }

  const std::string token_ = "hf_" + random_text(34, letters);
};

TEST_F(Leaks, AKeyIsRefusedWhereverAndHoweverItIsStored) {
  begin();
  EXPECT_EQ(found_after("mkdir examples; cp ../key examples/id"), "examples/id:1 private-keys/found");
  EXPECT_EQ(found_after("iconv -t UTF-16 ../key > id.txt"), "id.txt:1 private-keys/found");
  EXPECT_EQ(found_after("{ printf 'log\\0\\n'; cat ../key; } > run.log"), "run.log:2 private-keys/found");
  EXPECT_EQ(found_after("{ echo data:; base64 ../key; } > a.txt"), "a.txt:2 private-keys/found");
  EXPECT_EQ(found_after("grep -v ^- ../key > body"), "body:1 private-keys/found");
  EXPECT_EQ(found_after(
                "ssh-keygen -qN '' -t rsa -b 2048 -m PEM -f ../rsa; grep -v ^- ../rsa | base64 -d > id.der"),
            "id.der:1 private-keys/found");
  EXPECT_EQ(found_after("cp ../rsa id.pem; cp ../rsa.pub ."), "id.pem:1 private-keys/found");
}

TEST_F(Leaks, AKeyInASmallLfsObjectIsRefused) {
  REQUIRE_PROGRAM("git-lfs");
  begin();
  ok("git lfs install --local --skip-repo; git lfs track '*.bin'; cp ../key id.bin; git add -A");
  EXPECT_THAT(sh("git commit -qm Add"), finds_key());
  EXPECT_THAT(sh("git commit -qnm Add; git push -q origin topic"), finds_key());
  EXPECT_THAT(sh("rm -r .git/lfs/objects; gatehouse check"),
              exits(0, {"Git LFS has not fetched the content: id.bin"}));
}

TEST_F(Leaks, AWaiverOrTheBaselineAcceptsAFixture) {
  begin();
  EXPECT_EQ(found_after("{ echo '# gatehouse: allow private-keys: it guards nothing'; cat ../key; } > id"),
            "");
  EXPECT_EQ(found_after("echo 'a = \"" + token_ + "\"  # gatehouse: allow secrets: revoked' > a.py"), "");
  ok("cp ../key fixture; git add -A; gatehouse baseline; git add -A; git commit -qm Fixture; git commit -q "
     "--allow-empty -m Next");
  EXPECT_THAT(sh("git push -q origin topic"), accepted());
  EXPECT_THAT(sh("git init -q --bare ../new; git push -q ../new topic"), accepted());
}

TEST_F(Leaks, AMergesOwnChangeIsSearched) {
  begin();
  commit_unchecked("t", "t\n");
  advance_main("m", "m\n");
  ok("git merge -q --no-commit main; cp ../key deploy; git add -A; git commit -qnm Merge; git rm -q deploy; "
     "git commit -qm Remove");
  EXPECT_THAT(sh("git push -q origin topic"), finds_key());
}

TEST_F(Leaks, AnOrphanBranchAndAFirstPushAreSearchedFromTheirRoots) {
  begin();
  ok("git switch -q --orphan pages");
  add_and_remove_key();
  EXPECT_THAT(sh("git push -q origin pages"), finds_key());
  ok("git switch -q main; git init -q --bare ../new; git remote add new ../new");
  add_and_remove_key();
  EXPECT_THAT(sh("git push -q new main"),
              exits(1, {"private-keys/found", "GATEHOUSE_SKIP=private-keys git push"}));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=private-keys git push -q new main"), accepted());
}

TEST_F(Leaks, WhatOnlyAnotherRemoteHasIsSearched) {
  begin();
  ok("git init -q --bare ../public; git remote add public ../public; git push -q public main; git switch -q "
     "main");
  ok("cp ../key deploy; git add -A; git commit -qnm Add; git push -q --no-verify origin main");
  EXPECT_THAT(sh("git push -q public main"), finds_key());
  EXPECT_THAT(sh("git push -q public main:side"), finds_key());
  EXPECT_THAT(sh("git push -q ../public main"), finds_key());
  EXPECT_THAT(sh("git tag v1; git push -q public v1"), finds_key());
  EXPECT_THAT(sh("echo >> deploy; git commit -qam Edit; git push -q public main"), finds_key());
  EXPECT_THAT(sh("git push -q origin main"), accepted());
}

TEST_F(Leaks, TrackingBranchesOfAnOldUrlExcuseNothing) {
  begin();
  ok("git switch -q main");
  add_and_remove_key();
  ok("git push -q --no-verify; git push -q origin main:side; git init -q --bare ../public; git remote "
     "set-url origin ../public");
  EXPECT_THAT(sh("git push -q origin main"), finds_key());
  EXPECT_THAT(sh("git push -q origin main:other"), finds_key());
}

TEST_F(Leaks, ASideBranchExcusesAKeyOnlyWhileTheRemoteHasIt) {
  begin();
  add_and_remove_key();
  ok("git push -q --no-verify origin topic; git push -q origin main:first; git commit -q --allow-empty -m "
     "More");
  EXPECT_THAT(sh("git push -q --dry-run origin topic:second"), accepted());
  EXPECT_THAT(sh("git -C ../remote.git branch -qD topic; git push -q origin topic:second"), finds_key());
  EXPECT_THAT(sh("git push -q --no-verify origin topic^:refs/tags/old; git push -q origin topic:second"),
              accepted());
}

TEST_F(Leaks, ASecretThatOnlyMovesIsOldAndIsNotShown) {
  write("old.cpp", concat("const char *k = \"sk-ant-api03-", random_text(95), "\";\n"));
  begin();
  EXPECT_EQ(found_after("cp old.cpp a.txt; seq 999 >> a.txt; echo 'int a;' > old.cpp"), "");
  EXPECT_EQ(found_after("sed -i 's/k =/key =/' old.cpp"), "old.cpp:1 format/unformatted");
  EXPECT_THAT(sh("gatehouse check --staged").output, Not(HasSubstr(random_text(20))));
  ok("git reset -q --hard");
  commit_unchecked("a.py", concat("a = '", token_, "'\n"));
  commit_unchecked("a.py", concat("a = '", token_, "'  # gatehouse: allow secrets: revoked\n"));
  EXPECT_THAT(sh("git mv a.py b.py; git commit -qnm Move; git push -q origin topic:main"), accepted());
}

TEST_F(Leaks, UpdatingAForkFromUpstreamStaysQuiet) {
  begin();
  ok("git clone -q --bare ../remote.git ../upstream; git remote add upstream ../upstream; git switch -q "
     "main");
  add_and_remove_key();
  commit_unchecked("a.cpp", untidy, credited);
  ok("git push -q --no-verify upstream main");
  ok("git clone -q --bare ../remote.git ../public; git remote add public ../public");
  EXPECT_EQ(ok("git push -q origin main"), "");
  EXPECT_THAT(sh("git push -q public main"), finds_key());
}

TEST_F(Leaks, TrunkChecksWhatASideBranchHadFirst) {
  begin();
  add_and_remove_key();
  commit_unchecked("a", "a\n", credited);
  ok("git push -q --no-verify origin topic");
  EXPECT_THAT(sh("git push -q origin topic:other"), accepted());
  for (const char* target : {"main", "release/1"}) {
    EXPECT_THAT(sh(concat("git push -q origin topic:", target)),
                exits(1, {"attribution/ai-trailer", "private-keys/found"}));
  }
}

TEST_F(Leaks, TagsAndNotesAreSearched) {
  begin();
  EXPECT_THAT(sh("git tag -am 'Use " + token_ + "' v1; git push -q origin v1"), refused("secrets/found"));
  EXPECT_THAT(sh("git tag blob $(git hash-object -w ../key); git push -q origin blob"), finds_key());
  EXPECT_THAT(
      sh("cp ../key id; git add id; git tag -am Tree tree $(git write-tree); git push -q origin tree"),
      finds_key());
  EXPECT_THAT(sh("git notes add -F ../key; git push -q origin refs/notes/commits"), finds_key());
}

TEST_F(Leaks, AMessageIsSearchedAndSavedWithoutTheToken) {
  begin();
  const std::string commit = concat("git commit -q --allow-empty -m Train -m 'With ", token_, "'");
  EXPECT_THAT(sh(commit), refused("line 3: this is a Hugging Face token"));
  EXPECT_EQ(read(".git/GATEHOUSE_REFUSED_MSG"), "Train\n\nWith hf_[redacted]\n");
  EXPECT_THAT(sh(commit + " -n; git push -q origin topic"), refused("secrets/found"));
  ok("git reset -q --hard main; git commit -q --allow-empty -m Train");
  propose({{"body", "Run it with " + token_}});
  EXPECT_EQ(codes(), Strings{"secrets/found"});
}

TEST_F(Leaks, NoReportLogOrCacheHoldsTheSecret) {
  begin("rules: {patterns: {ban: {login: 'login.*'}}}\ngates: {unit: 'echo using $HUB; false'}");
  environment().set("HUB", token_);
  EXPECT_THAT(sh("gatehouse run unit"), exits(1, {"using hf_[redacted]"}));
  commit_unchecked("a.cpp", concat("int  a = login(\"", token_, "\");\n"));
  commit_unchecked("b.cpp", concat("auto k = R\"(", read("../key"), ")\";\nint  b;\n"));
  for (const char* format : {"text", "json", "markdown", "sarif", "rdjson", "github"}) {
    EXPECT_THAT(sh(concat("gatehouse check --format ", format, " >> ../reports")), exits(1));
  }
  EXPECT_THAT(read("../reports"),
              testing::AllOf(HasSubstr("format/unformatted"), HasSubstr("patterns/login")));
  EXPECT_THAT(
      sh(concat("{ grep -v ^- ../key; echo ", token_.substr(3), "; } | grep -rFf - ../reports ~/.cache")),
      exits(1));
}

}  // namespace
}  // namespace gatehouse::test
