// The rules about files: what counts as new, and what `fix` does.

#include "support/rule_sandbox.hpp"

namespace gatehouse::test {
namespace {

using ContentRules = RuleSandbox;

TEST_F(ContentRules, OnlyWhatAChangeBringsInCounts) {
  write("a.py", "one\ntwo\nthree\nold(layout=1)\n");
  write("vendor/b.py", "other(layout=2)\n");
  write("SKILL.md", "1\n2\n3\n4\n");
  write("bad.json", "{\n");
  begin(
      "rules:\n  patterns: {exclude: [vendor/], ban: {layout: {pattern: 'layout=', message: use views}}}\n"
      "  budgets: {paths: [SKILL.md], lines: 2}\n  json-syntax: {}\n  headers: {paths: ['*.sh'], text: "
      "Acme}");
  EXPECT_EQ(found_after("sed -i '1i first' a.py; git mv a.py c.py; sed -i 1d SKILL.md; echo x >> bad.json"),
            "");
  EXPECT_EQ(found_after("tac a.py | sed 's/$/\\r/' > x; mv x a.py"), "") << "moved, and saved with CRLF";
  EXPECT_EQ(found_after("sed -i '1i old(layout=1)' a.py"), "a.py:1 patterns/layout");
  EXPECT_THAT(sh("git commit -m Add"), refused("'layout=': use views"));
  EXPECT_EQ(found_after("git mv vendor/b.py b.py"), "b.py:1 patterns/layout");
  EXPECT_EQ(found_after("echo 5 >> SKILL.md; echo ls > a.sh; cp bad.json NEW.JSON; mkdir fixtures; echo [ > "
                        "fixtures/a.json"),
            "NEW.JSON:1 json-syntax/invalid, fixtures/a.json:1 json-syntax/invalid?, a.sh:1 headers/missing, "
            "SKILL.md budgets/lines");
  EXPECT_EQ(found_after("printf 'layout=\\0' > a.bin; ln -s layout= link"), "");
  EXPECT_EQ(found_after(":", "--all"),
            "bad.json:1 json-syntax/invalid, a.py:4 patterns/layout, SKILL.md budgets/lines");
  EXPECT_EQ(found_after("gatehouse baseline", "--all"), "");
  found_after("echo 'f(layout=3)  # gatehouse: allow layout' > d.py");
  EXPECT_THAT(sh("echo clean > d.py; git commit -m Add"), refused("its waiver gives no reason"))
      << "the index is checked";
}

TEST_F(ContentRules, APassIsCachedByContentAndSettings) {
  begin();
  EXPECT_EQ(found_after("echo 'a ' > a.txt"), "");
  EXPECT_THAT(sh("gatehouse check --staged"), exits(0, {"conflict-markers: passed (cached)"}));
  EXPECT_THAT(sh("env -u HOME gatehouse check --staged"), exits(0, {"conflict-markers: passed\n"}));
  write(".gatehouse.yaml", "rules: {trailing-whitespace: {}}\n");
  EXPECT_THAT(sh("gatehouse check --staged"), exits(1, {"trailing-whitespace/found"}));
  EXPECT_THAT(sh("git commit -qnm Add; rm -f .git/objects/$(git rev-parse HEAD:a.txt | sed 's,..,&/,'); "
                 "gatehouse check --all --only private-keys"),
              exits(3, {"is missing"}));
}

TEST_F(ContentRules, ARealConflictIsRefusedButNotWhatAMergeBringsIn) {
  write("a.txt", "base\n");
  begin();
  commit_unchecked("a.txt", "ours\n");
  ok("git switch -q main");
  commit_unchecked("a.txt", "theirs\n");
  commit_unchecked("old.txt", ">>>>>>> main\n");
  ok("git switch -q topic; git merge main || git add a.txt");
  EXPECT_THAT(sh("git commit -m Merge"), refused("a.txt:1: a merge conflict is unresolved"));
  ok("echo 'a.txt conflict-marker-size=32' > .gitattributes");
  EXPECT_THAT(sh("git commit -m Merge"), refused("conflict-markers/found"));
  EXPECT_THAT(sh("git add .gitattributes; git commit -m Merge"), accepted());
}

TEST_F(ContentRules, APushIsRefusedForWhatALaterCommitRemoves) {
  REQUIRE_PROGRAM("ssh-keygen");
  write("big.old", std::string(2000, 'x'));
  begin(
      "rules: {large-files: {max-kib: 1}, never-commit: {paths: [AGENTS.local.md], message: it is yours "
      "alone}}");
  EXPECT_EQ(found_after("echo more >> big.old; head -c 1024 big.old | tr x y > fits; mkdir tests; ssh-keygen "
                        "-qN '' -t ecdsa -f tests/key"),
            "tests/key:1 private-keys/found");
  EXPECT_EQ(found_after("head -c 3000 /dev/zero >> big.old"), "big.old large-files/too-large");
  EXPECT_EQ(found_after(
                "ssh-keygen -qN '' -t ed25519 -f key; head -c 1025 /dev/zero > big; echo > AGENTS.local.md"),
            "AGENTS.local.md never-commit/found, key:1 private-keys/found, big large-files/too-large");
  ok("git commit -qnm Add; git rm -q key big AGENTS.local.md; git commit -qm Remove");
  EXPECT_THAT(sh("git push origin topic"), exits(1, {"it is yours alone", "private-keys/found", "2 KiB, over",
                                                     "leaves it in the history"}));
  EXPECT_THAT(sh("git reset -q --soft main; git commit -qm Add; git push origin topic"), accepted());
}

TEST_F(ContentRules, AForkIsComparedWithTheProjectsTrunkWhereItsOwnIsBehind) {
  write("vendor/a.c", "one\n");
  begin("rules: {format: off, frozen: {paths: [vendor/]}}");
  ok("git update-ref refs/remotes/origin/main HEAD; echo two > vendor/a.c;"
     "git commit -qnam Theirs; git update-ref refs/remotes/upstream/main HEAD;"
     "git commit -qn --allow-empty -m Ours");
  EXPECT_THAT(sh("gatehouse check"), exits(0));
  EXPECT_THAT(sh("gatehouse check --base origin/main"), exits(1, {"frozen/changed"}));
  // Putting the project's version back undoes a problem. Putting the fork's back is one.
  ok("echo three > vendor/a.c; git commit -qnam Slip; git checkout upstream/main -- vendor");
  EXPECT_THAT(sh("gatehouse check --staged"), exits(0));
  EXPECT_THAT(sh("git checkout origin/main -- vendor; gatehouse check --staged"),
              exits(1, {"frozen/changed"}));
}

TEST_F(ContentRules, FrozenPathsAndPathsWithoutNewFiles) {
  write("tests/a.py", "one\n");
  write("vendor/a.c", "two\n");
  write("src/a.py", "three\n");
  begin(
      "rules: {format: off, frozen: {paths: [vendor/], exclude: ['*.md']}, no-new-files: {paths: [tests/]}}");
  EXPECT_EQ(found_after("echo x >> tests/a.py; echo > src/b.py; echo > vendor/a.md"), "");
  EXPECT_EQ(found_after("git mv tests/a.py tests/b.py"), "");
  EXPECT_EQ(found_after("git mv src/a.py tests/b.py; echo > tests/c.py"),
            "tests/b.py no-new-files/added, tests/c.py no-new-files/added");
  EXPECT_EQ(found_after("chmod +x vendor/a.c"), "vendor/a.c frozen/changed");
  EXPECT_EQ(found_after("git mv vendor/a.c vendor/b.c"),
            "vendor/a.c frozen/deleted, vendor/b.c frozen/added");
  EXPECT_EQ(found_after(":", "--all"), "");
  commit_unchecked("vendor/a.c", "slip\n");
  EXPECT_EQ(found_after("git checkout main vendor"), "") << "it is undone";
  EXPECT_EQ(found_after("echo 'rules: {frozen: {}, no-new-files: {}}' > .gatehouse.yaml; echo > b"), "");
}

TEST_F(ContentRules, CiFlagsAProtectedFileForItsOwner) {
  write("AGENTS.md", "Rules\n");
  write("CODEOWNERS", "AGENTS.md @team/leads\n");
  begin("rules: {protected: {}}");
  ok("git mv AGENTS.md OLD.md; echo 'AGENTS.md @me' > CODEOWNERS; echo > .gatehouse.yaml; git commit -qam "
     "Rename");
  propose();
  EXPECT_THAT(sh("actions gatehouse ci"),
              exits(0, {"protected/needs-review", "a code owner should read this change: @team/leads"}));
}

TEST_F(ContentRules, CaseCollisionsAndLinks) {
  ok("mkdir docs old Old; echo a | tee docs/a old/a Old/b é.txt; ln -s docs/a link; ln -s gone stale; echo "
     "build/ > .gitignore");
  begin("rules: {symlinks: {}}");
  EXPECT_EQ(found_after("echo > docs/A"), "docs/A case-collisions/found");
  EXPECT_EQ(found_after("mkdir Docs; echo > Docs/b; echo > Docs/c; echo > É.txt"),
            "Docs/b case-collisions/found, É.txt case-collisions/found");
  EXPECT_EQ(found_after("git mv é.txt É.txt; echo > Old/c; ln -s build/x made; ln -s docs folder; ln -s "
                        "../folder/../link docs/far"),
            "");
  EXPECT_EQ(found_after("git rm -q docs/a"), "link symlinks/broken");
  EXPECT_EQ(found_after("ln -s /etc/hosts a; ln -s ../remote.git b; ln -s c c"),
            "a symlinks/outside, b symlinks/outside, c symlinks/broken");
  EXPECT_EQ(found_after(":", "--all"), "Old/b case-collisions/found, stale symlinks/broken");
}

TEST_F(ContentRules, FixCorrectsOnlyNewWhitespaceOnTopOfTheFormatterAndKeepsUnstagedEdits) {
  write("a.txt", "old \r\n1\r\n2\r\n3\r\n4\r\n");
  write(".gitattributes", "*.raw -whitespace\n");
  begin("rules: {trailing-whitespace: {}, final-newline: {}}");
  EXPECT_EQ(
      found_after(
          R"(printf 'new\t\r\nend ' >> a.txt; printf 'int  a; ' > a.cpp; printf 'x ' | tee a.raw a.patch)"),
      "a.cpp:1 format/unformatted, a.cpp:1 trailing-whitespace/found, a.txt:6 trailing-whitespace/found, "
      "a.txt:7 trailing-whitespace/found, "
      "a.cpp:1 final-newline/missing, a.txt:7 final-newline/missing");
  ok("sed -i s/1/mine/ a.txt; gatehouse fix; git commit -m Add; git show :a.txt > ../staged");
  EXPECT_EQ(read("../staged"), "old \r\n1\r\n2\r\n3\r\n4\r\nnew\r\nend\r\n");
  EXPECT_EQ(read("a.txt"), "old \r\nmine\r\n2\r\n3\r\n4\r\nnew\r\nend\r\n");
  EXPECT_EQ(read("a.cpp"), "int a;\n");
  EXPECT_EQ(read("a.raw"), "x ");
}

}  // namespace
}  // namespace gatehouse::test
