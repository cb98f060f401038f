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

TEST_F(ContentRules, PythonSyntaxIsAskedOfAnIsolatedPython) {
  REQUIRE_PROGRAM("python3");
  write("old.py", "print 'old'\n");
  write("old.txt", "not (python\n");
  write("a.py", "a = 1\n");
  for (const char* module : {"ast.py", "_ast.py", "sitecustomize.py", "encodings.py"}) {
    write(module, "raise SystemExit(7)\n");
  }
  begin("rules: {python-syntax: {}}");
  environment().set("PYTHONPATH", repo().native());
  EXPECT_EQ(
      found_after("echo 'b = 2' >> old.py; printf '# coding: latin-1\\r\\n\"\\351\\\\d\"\\r\\n' > b.py"), "");
  EXPECT_EQ(found_after("echo 'def f(:' >> a.py; git mv old.txt c.py; printf '#!/usr/bin/env python3\\n(' > "
                        "run; chmod +x run"),
            "a.py:2 python-syntax/invalid, c.py:1 python-syntax/invalid, run:2 python-syntax/invalid");
  EXPECT_EQ(found_after("echo 'c = 3' > c.py"), "");
  EXPECT_THAT(sh("gatehouse check --staged"), exits(0, {"python-syntax: passed (cached)"}));
  EXPECT_THAT(sh(only_on_path("git") + " gatehouse check --staged"), exits(3, {"python3 is not installed"}));
}

TEST_F(ContentRules, ModesAndInterpretersCount) {
  write("run", "#!/usr/bin/env python3\nbreakpoint()\n");
  write("a.txt", "a\n");
  begin("rules: {shebangs: {}, patterns: {ban: {debug: {pattern: breakpoint, paths: ['shebang:python*']}}}}");
  EXPECT_EQ(found_after("echo b >> a.txt; echo b >> run"), "");
  EXPECT_EQ(found_after("echo b >> a.txt; echo b >> run; chmod +x a.txt"), "a.txt:1 shebangs/missing");
  EXPECT_EQ(found_after("cp run new; sed s/python3/sh/ run > other; chmod +x new other"),
            "new:2 patterns/debug");
}

TEST_F(ContentRules, OneFixSettlesEveryTextRule) {
  write("HEADER", "Acme 2020\n");
  begin(
      "rules: {headers: {file: HEADER}, tabs: {}, line-endings: {require: lf}, byte-order-mark: {}, "
      "sorted-requirements: {}, trailing-whitespace: {}, final-newline: {blank-lines: refuse}}");
  write("a.sh", "\xEF\xBB\xBF#!/bin/sh\r\n\tls\t\r\n \r\n");
  write("requirements.txt", "b\r\na\n\n");
  EXPECT_THAT(sh("git add -A; gatehouse fix && git commit -qm Add"), accepted());
  EXPECT_EQ(read("a.sh"), "#!/bin/sh\n# Acme 2020\n\n    ls\n");
  EXPECT_EQ(read("requirements.txt"), "a\nb\n");
}

TEST_F(ContentRules, APullRequestCannotChooseItsOwnHeader) {
  write("HEADER", "Acme\n");
  begin("rules: {headers: {file: HEADER}}");
  EXPECT_EQ(found_after("echo '# Acme' > a.py"), "");
  EXPECT_EQ(found_after("echo '# Acme' > a.py; echo Other > HEADER"), "a.py:1 headers/missing")
      << "not cached";
  EXPECT_EQ(found_after("echo '# Acme' > a.py; echo > HEADER"), " headers/blocked");
  EXPECT_EQ(found_after("echo 'import os' | tee a.py > HEADER"), "");
  ok("git commit -qm Add");
  EXPECT_THAT(sh("gatehouse ci --base main"), exits(1, {"headers/missing", "the base's version of HEADER"}));
  propose({{"labels", {{{"name", "policy-change"}}}}});
  EXPECT_EQ(codes(), Strings{});
}

TEST_F(ContentRules, AProtectedBranchTakesNoCommitsOrPushes) {
  begin("rules: {branch: {protect: [main, 're:^stable-\\d', 'live/*']}}");
  const std::string commit = "git commit -q --allow-empty -m Add";
  EXPECT_THAT(sh("git switch -q main; " + commit), refused("branch/protected"));
  EXPECT_THAT(sh("gatehouse check && gatehouse check --all && git push -q origin main:stable-1"), accepted());
  EXPECT_THAT(sh("git switch -q topic; " + commit + " && git push -q origin topic"), accepted());
  EXPECT_THAT(sh("git push -q origin topic:stable-1"), refused("branch/protected"));
  EXPECT_THAT(sh(commit + "; git push -q origin topic:live/a"), refused("branch/protected"));
  EXPECT_THAT(sh("git push -q origin topic:main"), refused("branch/protected"));
  EXPECT_THAT(sh("git update-ref refs/remotes/upstream/main HEAD; git push -q origin topic:main"), accepted())
      << "a fork follows its upstream";
  EXPECT_THAT(sh("git switch -q main; git merge -q topic; git rebase -qf HEAD^ --exec '" + commit + "'"),
              accepted());
  push("refs/heads/main");
  EXPECT_EQ(codes(), Strings{});
}

TEST_F(ContentRules, ABranchNameMustMatchThePattern) {
  begin("rules: {branch: {pattern: '^fix/'}}");
  const std::string commit = "git commit -q --allow-empty -m Add";
  EXPECT_THAT(sh(commit), refused("branch/name"));
  for (const char* place : {"main", "-c release/1", "--detach", "-c fix/a"}) {
    EXPECT_THAT(sh(concat("git switch -q ", place, "; ", commit)), accepted()) << place;
  }
  EXPECT_THAT(sh("git tag v1; git push -q origin v1 fix/a main"), accepted());
  EXPECT_THAT(sh("git push -q origin fix/a:other"), refused("branch/name"));
  propose();
  EXPECT_EQ(codes(), Strings{});
  ok("git switch -qc wrong");
  propose();
  EXPECT_EQ(codes(), Strings{"branch/name"});
  EXPECT_THAT(sh(commit + " && git push -q origin wrong"), exits(0, {"branch/name"}))
      << "a published name only warns";
}

TEST_F(ContentRules, TheBaselineDoesNotAcceptABanThatCannotBeWaived) {
  write("a.py", "eval(a)\n");
  begin("rules: {patterns: {ban: {eval: {pattern: eval, waivable: true}}}}");
  EXPECT_EQ(found_after("gatehouse baseline", "--all"), "");
  EXPECT_EQ(found_after("gatehouse baseline; sed -i s/true/false/ .gatehouse.yaml", "--all"),
            "a.py:1 patterns/eval");
}

TEST_F(ContentRules, AnEditOfAttributesDoesNotExemptFromTabs) {
  begin("rules: {tabs: {}}");
  EXPECT_EQ(found_after("printf '\\ta\\n' > a.txt; echo '*.txt -text' > .gitattributes"), "");
  EXPECT_EQ(codes("git commit -qm Add; gatehouse ci --base main"), Strings{"policy/self-exempt"});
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
