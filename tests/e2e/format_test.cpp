#include "base/parallel.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class Format : public Sandbox {
 protected:
  Outcome check(const std::string& path, std::string_view content) const {
    write(path, content);
    return sh("git add -A; gatehouse check --staged --only format");
  }
};

TEST_F(Format, OldMisformattingDoesNotBlock) {
  write("old.cpp", "int  a;\nint  b;\n");
  start();
  EXPECT_THAT(check("old.cpp", "int  a;\nint added;\nint  b;\n"), accepted());
  EXPECT_THAT(check("old.cpp", "int  a;\n"), accepted());
  EXPECT_THAT(check("old.cpp", "int  a;\nint  renamed;\n"), exits(1, {"old.cpp:2"}));
  EXPECT_THAT(sh("git reset -q --hard; git mv old.cpp new.cpp; git commit -qm Move; git push -q"),
              accepted());
}

#ifdef __linux__
TEST_F(Format, StartsOnlyAsManyProcessesAsTheFilesAndTheCoresCallFor) {
  write_script("../bin/recorder", R"sh([ "$1" = --version ] || echo "$GLIBC_TUNABLES" >> "$SANDBOX/runs")sh");
  start("rules: {format: {define: {recorder: {command: [recorder], files: ['*.txt']}}}}");
  const auto runs_for = [this](size_t lines, const std::string& launcher) {
    for (const char* name : {"a.txt", "b.txt", "c.txt"}) {
      write(name, replace_all(std::string(lines, '\n'), "\n", "line\n"));
    }
    return ok(concat(
        "git add -A; rm -f ../runs; GATEHOUSE_CACHE_DIR=$(mktemp -d) "
        "GLIBC_TUNABLES=glibc.malloc.tcache_count=3 ",
        launcher, " gatehouse check --staged >/dev/null; grep -c ':glibc.malloc.tcache_count=3$' ../runs"));
  };
  EXPECT_EQ(runs_for(10, ""), "1");
  EXPECT_EQ(runs_for(5000, ""), concat(std::min<size_t>(core_count(), 3)));
  EXPECT_EQ(runs_for(5000, "taskset -c $(taskset -pc $$ | grep -o '[0-9]*$')"), "1");
}
#endif

TEST_F(Format, AllLinesCanCount) {
  write("old.cpp", "int  a;\n");
  start("rules: {format: {lines: all}}");
  EXPECT_THAT(check("old.cpp", "int  a;\nint added;\n"), exits(1, {"old.cpp:1"}));
}

TEST_F(Format, ChangeIsResponsibleForWhatItDoesToOtherLines) {
  write("a.cpp", "int a; // one\nint b; // two\n\nint c;\n\nint d;\n");
  start();
  EXPECT_THAT(check("a.cpp", "int a; // one\nint longer; // two\n\nint c;\n\nint d;\n"),
              exits(1, {"+int a;      // one"}));
  EXPECT_THAT(check("a.cpp", "int a; // one\nint b; // two\n\n\nint d;\n"), exits(1, {"format/unformatted"}));
}

TEST_F(Format, ConfigComesFromTheIndex) {
  start();
  write("sub/.clang-format", "DisableFormat: true\n");
  write("sub/a.cpp", untidy);
  EXPECT_THAT(sh("git add sub/a.cpp; gatehouse check --staged"), exits(1));
  EXPECT_THAT(sh("git add sub; rm sub/.clang-format; gatehouse check --staged"), accepted());
}

TEST_F(Format, ConfigMayBeALink) {
  start();
  write("tools/style", "BasedOnStyle: LLVM\nIndentWidth: 8\n");
  ok("ln -sf tools/style .clang-format");
  EXPECT_THAT(check("a.cu", "void f() {\n        g<<<1, 1>>>();\n        h();\n}\n"), accepted());
}

TEST_F(Format, ConfigAndPolicyMayLieInASubmodule) {
  start();
  write("../common/style", "BasedOnStyle: LLVM\nPointerAlignment: Left\n");
  write("../common/policy.yaml", "extends: recommended\n");
  write(".gatehouse.yaml", "extends: [common/policy.yaml]\n");
  ok(R"(cd ../common; git init -q; git add .; git commit -qm Style
    cd ../repo; git submodule -q add ../common; ln -sf common/style .clang-format; echo uncommitted > common/style)");
  EXPECT_THAT(check("a.cpp", "int *a;\n"), exits(1, {"+int* a;"}));
  EXPECT_THAT(sh("gatehouse fix; git commit -qm Add; git push -q"), accepted());
  write(".gatehouse.yaml", "");
  EXPECT_THAT(sh("git submodule -q deinit -f common; gatehouse check --all"),
              exits(3, {"git submodule update"}));
}

TEST_F(Format, FormatterMayWantCrlfThatGitDoesNotStore) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "[format]\nline-ending = 'cr-lf'\n");
  write(".gitattributes", "converted.py text eol=crlf\n");
  start();
  EXPECT_THAT(check("converted.py", "x = 1\r\n"), accepted());
  EXPECT_THAT(check("stored.py", "x = 1\n"), exits(1, {"stored.py:1"}));
}

TEST_F(Format, PrettierSeesItsPackagesAndTheirUpdates) {
  REQUIRE_PROGRAM("prettier");
  write(".gitignore", "node_modules\n");
  write("prettier.config.js", "module.exports = require('./base')\n");
  write("base.js", "module.exports = require('style')\n");
  write("node_modules/style/index.js", "module.exports = {semi: false}\n");
  start();
  EXPECT_THAT(check("a.js", "let a\n"), accepted());
  ok("sed -i s/false/true/ node_modules/style/index.js; echo '{}' > node_modules/.package-lock.json");
  EXPECT_THAT(sh("gatehouse check --staged"), exits(1, {"+let a;"}));
}

TEST_F(Format, FormatterRunsOnlyBelowItsConfigUnlessNamed) {
  start();
  ok("mkdir lib; git mv .clang-format lib/");
  EXPECT_THAT(check("a.cpp", untidy), accepted());
  EXPECT_THAT(check(".gatehouse.yaml", "rules: {format: {formatters: [clang-format]}}"),
              exits(1, {"a.cpp:1"}));
}

TEST_F(Format, PathsExcludeAndLevel) {
  start("rules: {format: {paths: [src/], exclude: [generated/], level: warn}}");
  EXPECT_EQ(check("other/a.cpp", untidy).output, "format: passed\n");
  EXPECT_EQ(check("src/generated/a.cpp", untidy).output, "format: passed\n");
  EXPECT_THAT(check("src/a.cpp", untidy), exits(0, {"format: warning", "src/a.cpp:1"}));
}

TEST_F(Format, FileThatIsOnlyIntendedToBeAddedIsNotChecked) {
  start();
  write("a.cpp", untidy);
  EXPECT_THAT(sh("git add -N a.cpp; git commit -q --allow-empty -m Empty"), accepted());
}

TEST_F(Format, AFileThatCannotBeReadIsNamed) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "");
  write("old.py", "def (\n");
  start();
  ok("echo 'x  = 1' >> old.py; echo 'int  a;' | iconv -t UTF-16 > a.cpp; git add -A");
  EXPECT_THAT(sh("git commit -qm Edit"),
              exits(0, {"old.py: this file was not checked, because ruff cannot parse it",
                        "a.cpp: this file was not checked, because it contains a NUL"}));
}

TEST_F(Format, BrokenConfigBlocks) {
  start();
  write(".clang-format", "NoSuchOption: 1\n");
  EXPECT_THAT(check("a.cpp", tidy), exits(3, {"format/formatter-failed", "NoSuchOption"}));
  EXPECT_THAT(sh("gatehouse check --staged"), exits(3, {"format/formatter-failed"})) << "a pass was stored";
}

TEST_F(Format, VersionCanBePinned) {
  const std::string major = ok("clang-format --version | grep -oE '[0-9]+' | head -n 1");
  start("rules: {format: {versions: {clang-format: " + major + "}}}");
  EXPECT_THAT(check("a.cpp", tidy), accepted());
  EXPECT_THAT(check(".gatehouse.yaml", "rules: {format: {versions: {clang-format: '1'}}}"),
              exits(3, {"format/wrong-version", "pins clang-format 1,", "is " + major + "."}));
  write_script("../bin/clang-format-1", "[ \"$1\" != --version ] || echo version 1.2.3");
  EXPECT_THAT(sh("gatehouse check --staged"), accepted());
}

TEST_F(Format, UsersCanDefineFormatters) {
  write_script("tools/sorter", R"(for file; do sort -o "$file" "$file"; done)");
  start(R"(rules:
  format:
    define:
      upper: {command: [tr, a-z, A-Z], input: stdin, files: ['*.loud']}
      sorter: {command: [tools/sorter], files: ['*.list']}
      mute: {command: ['true'], input: stdin, files: ['*.mute']})");
  write("a.list", "b\na\n");
  EXPECT_THAT(check("a.loud", "hello\n"), exits(1, {"+HELLO", "a.list:1"}));
  EXPECT_EQ(ok("gatehouse fix >/dev/null; cat a.loud a.list"), "HELLO\na\nb");
  EXPECT_THAT(check("a.mute", "precious\n"), exits(3, {"produced no output"}));
}

TEST_F(Format, FormatterThatHangsIsBlocked) {
  start(
      "rules: {format: {timeout: 1s, define: {slow: {command: [sleep, '100'], input: stdin, files: [a]}}}}");
  EXPECT_THAT(check("a", "text\n"), exits(3, {"did not finish in 1 s"}));
}

TEST_F(Format, ManyFilesAreBatchedAndEachIsChecked) {
  start();
  write_script("../bin/clang-format",
               R"(echo call >> "$SANDBOX/runs"; exec )" + ok("command -v clang-format") + R"( "$@")");
  ok("for i in $(seq 300); do echo \"int v$i;\" > f$i.cpp; done");
  const Outcome outcome = check("f150.cpp", untidy);
  EXPECT_THAT(outcome, exits(1, {"f150.cpp:1"}));
  EXPECT_LE(gate_runs(), std::max<size_t>(core_count(), 3) + 1);
  EXPECT_THAT(sh("gatehouse check --staged --format json"), exits(1, {"\"files\": 300", "\"reused\": 299"}));
}

TEST_F(Format, HintAtPushFixesWhatWasCommitted) {
  write("old.cpp", untidy);
  start();
  commit_unchecked("a.cpp", untidy);
  const std::string command = "gatehouse fix --base " + ok("git rev-parse --short=10 HEAD^");
  EXPECT_THAT(sh("git push -q"), refused("run `" + command + "` and commit the result"));
  EXPECT_THAT(sh(command + "; git commit -qm Format; git push -q"), accepted());
  EXPECT_EQ(read("old.cpp"), untidy);
}

using Fix = Format;

TEST_F(Fix, KeepsUnstagedEditsOldLinesAndTheMode) {
  write("a.cpp", "int  old;\nint b;\nint c;\nint d;\n");
  ok("chmod 750 a.cpp");
  start();
  check("a.cpp", "int  old;\nint  staged;\nint b;\nint c;\nint d;\n");
  ok("echo 'int  unstaged;' >> a.cpp");
  EXPECT_EQ(ok("gatehouse fix"), "format: passed\n  a.cpp: fixed and staged");
  EXPECT_EQ(ok("git show :a.cpp"), "int  old;\nint staged;\nint b;\nint c;\nint d;");
  EXPECT_EQ(read("a.cpp"), "int  old;\nint staged;\nint b;\nint c;\nint d;\nint  unstaged;\n");
  EXPECT_EQ(ok("stat -c %a a.cpp; git ls-files -s a.cpp | cut -c1-6; ls -A | wc -l"), "750\n100755\n4");
}

TEST_F(Fix, LeavesAloneWhatIsStagedOrSavedMeanwhile) {
  // The formatter stands in for time passing: it does what the user does meanwhile.
  write_script("../bin/squeeze",
               "(cd $SANDBOX/repo; sh ../meanwhile; : > ../meanwhile); sed -i 's/  */ /g' \"$@\"");
  start("rules: {format: {define: {squeeze: {command: [squeeze], files: ['*.txt']}}}}");
  write("../meanwhile", "echo later >> a.txt; git add a.txt; echo saved >> b.txt");
  ok("for name in a b; do printf 'x   y\\n1\\n2\\n' > $name.txt; done; git add -A");
  EXPECT_THAT(sh("gatehouse fix"), exits(1, {"fix/changed-meanwhile", "b.txt: fixed and staged"}));
  EXPECT_EQ(ok("git show :a.txt :b.txt | xargs -d '\\n'"), "x   y 1 2 later x y 1 2");
  EXPECT_EQ(read("a.txt") + read("b.txt"), "x   y\n1\n2\nlater\nx y\n1\n2\nsaved\n");
}

TEST_F(Fix, WorksThroughFiltersAndKeepsWhatTheyDrop) {
  write(".gitattributes", "a.cpp filter=flip\nb.cpp filter=drop\nc.cpp working-tree-encoding=UTF-16LE\n");
  start();
  ok("git config filter.flip.clean 'sed s/HERE/ALL/'; git config filter.flip.smudge 'sed s/ALL/HERE/'; "
     "git config filter.drop.clean 'sed /private/d'");
  write("a.cpp", "int   HERE( );\n");
  write("b.cpp", "int  b;\nint c;\nint d;\n// private\n");
  ok("echo 'int  c;' | iconv -t UTF-16LE > c.cpp; git add -A; gatehouse fix");
  EXPECT_EQ(ok("git show :a.cpp :b.cpp :c.cpp"), "int ALL();\nint b;\nint c;\nint d;\nint c;");
  EXPECT_EQ(ok("cat a.cpp b.cpp; iconv -f UTF-16LE c.cpp"),
            "int HERE();\nint b;\nint c;\nint d;\n// private\nint c;");
  ok("echo 'i.cpp ident' >> .gitattributes; echo '// $Id$' > i.cpp; git add -A; rm i.cpp; git checkout -q "
     "i.cpp");
  EXPECT_THAT(ok("echo 'int  i;' >> i.cpp; git add i.cpp; gatehouse fix; cat i.cpp"),
              testing::EndsWith("$\nint i;"));
}

TEST_F(Fix, ChangesNothingOnAConflict) {
  start();
  write("a.cpp", untidy);
  check("b.cpp", untidy);
  write("b.cpp", "int  answer( ){return 43;}\n");
  const std::string state = "git ls-files -s; cat a.cpp b.cpp; ls -A";
  const std::string before = ok(state);
  EXPECT_THAT(sh("gatehouse fix"),
              exits(1, {"b.cpp: the fix conflicts with unstaged edits, so nothing was changed"}));
  EXPECT_EQ(ok(state), before);
}

TEST_F(Fix, ChangesNothingWhileTheIndexIsLocked) {
  start();
  check("a.cpp", untidy);
  EXPECT_THAT(sh("touch .git/index.lock; gatehouse fix"), exits(3, {"index.lock"}));
  EXPECT_EQ(read("a.cpp"), untidy);
}

TEST_F(Fix, KeepsCrlfWhereGitConvertsIt) {
  start();
  ok("git config core.autocrlf true");
  check("a.cpp", "int  a;\r\nint b;\r\n");
  ok("gatehouse fix");
  EXPECT_EQ(read("a.cpp"), "int a;\r\nint b;\r\n");
  EXPECT_EQ(ok("git show :a.cpp"), "int a;\nint b;");
}

TEST_F(Fix, DoesNotBringADeletedFileBack) {
  start();
  check("sub/a.cpp", untidy);
  EXPECT_EQ(ok("cd sub; rm a.cpp; gatehouse fix >/dev/null; ls; git show :./a.cpp"), trim(tidy));
}

TEST_F(Fix, NeverAppliesHalfOfAMove) {
  const std::string rest =
      "\nint a;\nint b;\nint c;\nint d;\nint e;\nint f;\nint g;\nint h;\nint i;\nint j;\nint  old;\n";
  write("a.cpp", "#include <d>\n#include <b>\n#include <c>\n" + rest);
  start();
  check("a.cpp", "#include <d>\n#include <b>\n#include <c>\n#include <a>\n" + rest);
  ok("gatehouse fix; gatehouse check --staged");
  EXPECT_EQ(ok("grep include a.cpp | sort"), "#include <a>\n#include <b>\n#include <c>\n#include <d>");
  EXPECT_THAT(read("a.cpp"), testing::EndsWith("int  old;\n"));
}

TEST_F(Fix, NeverReindentsHalfOfAPythonBlock) {
  REQUIRE_PROGRAM("black");
  write("pyproject.toml", "[tool.black]\n");
  write("a.py", "def f():\n  a = 1\n  return a\n");
  start();
  check("a.py", "def f():\n  a = 1\n  a+=1\n  return a\n");
  ok("gatehouse fix");
  EXPECT_EQ(read("a.py"), "def f():\n    a = 1\n    a += 1\n    return a\n");
}

TEST_F(Fix, LeavesAFileThatPasses) {
  write("a.c", "int a;\n\n\nint b;\n");
  start();
  EXPECT_THAT(check("a.c", "int a;\n  \n\n\nint b;\n"), exits(1));
  EXPECT_THAT(sh("gatehouse fix; gatehouse check --staged"), accepted());
}

TEST_F(Fix, KeepsTheIndexFlags) {
  write("a.cpp", untidy);
  write("b.cpp", untidy);
  start();
  ok("git update-index --skip-worktree a.cpp; git update-index --assume-unchanged b.cpp; gatehouse fix "
     "--all");
  EXPECT_EQ(ok("git ls-files -v '*.cpp'; git show :a.cpp"), concat("S a.cpp\nh b.cpp\n", trim(tidy)));
}

TEST_F(Fix, AllFixesOldLinesToo) {
  write("old.cpp", untidy);
  start();
  EXPECT_THAT(sh("gatehouse fix"), exits(0, {"nothing is staged"}));
  EXPECT_THAT(sh("gatehouse check --all"), exits(1, {"gatehouse fix --all"}));
  EXPECT_THAT(sh("gatehouse fix --all; gatehouse check --all"), accepted());
  EXPECT_EQ(read("old.cpp"), tidy);
}

}  // namespace
}  // namespace gatehouse::test
