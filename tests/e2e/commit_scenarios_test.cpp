// Situations at commit that hook managers get wrong. docs/hooks.md lists them by these numbers.

#include "base/shell.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class CommitScenario : public Sandbox {
 protected:
  /// Makes clang-format wait for $SANDBOX/go, with a child of its own, after noting both process ids.
  void slow_down_formatter() const {
    write_script("../bin/clang-format", concat(R"(if [ "$1" != --version ] && [ ! -e "$SANDBOX/go" ]; then
      sleep 200 &
      echo $$ $! > "$SANDBOX/pids.tmp"; mv "$SANDBOX/pids.tmp" "$SANDBOX/pids"
      until [ -e "$SANDBOX/go" ]; do sleep 0.05; done
    fi
    exec )",
                                               ok("command -v clang-format"), R"( "$@")"));
  }

  void stage_partly() const {
    write("partly.cpp", "int first;\n");
    write("unstaged.cpp", "int other;\n");
    start();
    ok("echo 'int staged;' >> partly.cpp; git add partly.cpp; echo 'int  later;' | tee -a partly.cpp >> "
       "unstaged.cpp");
  }

  std::string state() const {
    return ok(
        "git ls-files -s; git stash list; git rev-parse HEAD; stat -c '%n %y %i' *.cpp; cat *.cpp; ls -A");
  }
};

TEST_F(CommitScenario, S01_StagedIsUntidyThoughWorkingCopyIsFixed) {
  start();
  write("a.cpp", untidy);
  ok("git add a.cpp");
  write("a.cpp", tidy);
  EXPECT_EQ(sh("git commit -qm Add").output, R"(format: failed
  a.cpp:1: not formatted as clang-format would [format/unformatted]
    @@ -1 +1 @@
    -int  answer( ){return 42;}
    +int answer() { return 42; }
  hint: run `gatehouse fix`
gatehouse: commit refused
)");
  EXPECT_EQ(ok("git rev-list --count HEAD"), "1");
}

TEST_F(CommitScenario, TheListOfStagedFilesIsReusedOnlyForTheSameIndexAndParents) {
  start();
  commit_unchecked("old.cpp", untidy);
  write("a.cpp", "int a = 1;\n");
  ok("git add a.cpp; git write-tree");
  const std::string hook = "GIT_TRACE=$SANDBOX/trace GIT_INDEX_FILE=.git/index .git/hooks/pre-commit";
  ok(concat(hook, "; grep diff-index ../trace; rm ../trace"));
  EXPECT_THAT(ok(concat(hook, "; cat ../trace")), Not(HasSubstr("diff-index")));

  EXPECT_THAT(sh("git update-ref HEAD HEAD~; " + hook), exits(1, {"old.cpp:1"}));
  write("a.cpp", "int  a =1;\n");
  EXPECT_THAT(sh("git update-ref HEAD 'HEAD@{1}'; git add a.cpp; " + hook), exits(1, {"a.cpp:1"}));
  EXPECT_THAT(sh(hook), exits(1, {"a.cpp:1"}));
}

TEST_F(CommitScenario, AHookScriptMayCallTheProgramFromASubfolder) {
  write("sub/kept", "");
  start("rules: {never-commit: {paths: ['*.bad']}}");
  write_script(".git/hooks/pre-commit", "cd sub; exec gatehouse-pre-commit");
  ok("cd .git/hooks; rm post-index-change prepare-commit-msg reference-transaction");
  for (const char* preparation : {"", "mkdir sub/.git;"}) {
    EXPECT_THAT(sh(concat(preparation, "echo more >> sub/kept; git add sub/kept; git commit -m ''")),
                refused("empty commit message"));
    EXPECT_THAT(sh("touch a.bad; git add a.bad; git commit -m Add"), refused("never-commit"));
    ok("git reset -q --hard");
  }
}

TEST_F(CommitScenario, ARepositoryThatGitCannotOpenIsExplained) {
  start();
  EXPECT_THAT(sh("git config core.repositoryformatversion 9; gatehouse-pre-commit"),
              exits(3, {"git cannot open this repository"}));
}

TEST_F(CommitScenario, AWorkingTreeThatTheConfigHasMovedIsChecked) {
  start("rules: {never-commit: {paths: ['*.bad']}}");
  ok("mkdir ../moved; git config core.worktree \"$SANDBOX/moved\"; git reset -q --hard; rm .gatehouse.yaml");
  write("../moved/a.bad", "");
  EXPECT_THAT(sh("git add -A; git commit -qm Add"), refused("never-commit"));
}

TEST_F(CommitScenario, S02_StagedIsTidyThoughWorkingCopyIsNot) {
  start();
  write("a.cpp", tidy);
  ok("git add a.cpp");
  write("a.cpp", untidy);
  EXPECT_EQ(ok("git commit -qm Add"), "");
  EXPECT_EQ(read("a.cpp"), untidy);
}

TEST_F(CommitScenario, S03_KillDuringSlowCheck) {
  stage_partly();
  slow_down_formatter();
  const std::string before = state();
  signal_midway("git commit -qm Slow", "KILL");
  EXPECT_EQ(survivors(), "");
  EXPECT_EQ(state(), before);
  EXPECT_THAT(sh("touch ../go; git commit -qm Again"), accepted());
}

TEST_F(CommitScenario, S04_CtrlCDuringSlowCheck) {
  stage_partly();
  slow_down_formatter();
  const std::string before = state();
  signal_midway("git commit -qm Slow", "INT");
  EXPECT_EQ(survivors(), "");
  EXPECT_EQ(state(), before);
  EXPECT_THAT(sh("touch ../go; git commit -qm Again"), accepted());
  EXPECT_EQ(ok("ls -A ../tmp"), "");
}

TEST_F(CommitScenario, S05_EditorSavesDuringSlowHook) {
  stage_partly();
  slow_down_formatter();
  ok(R"(git commit -qm Slow &
    until [ -e ../pids ]; do sleep 0.02; done
    echo 'int  saved;' >> partly.cpp; touch ../go; wait $!)");
  EXPECT_EQ(read("partly.cpp"), "int first;\nint staged;\nint  later;\nint  saved;\n");
  EXPECT_EQ(ok("git show HEAD:partly.cpp"), "int first;\nint staged;");
}

TEST_F(CommitScenario, S06_PassingHooksChangeNoMtime) {
  stage_partly();
  write(".gatehouse.yaml", counting_gate);
  ok("git add .gatehouse.yaml");
  const std::string times = "find . -path ./.git -prune -o -printf '%p %T@ %C@ %i\\n'";
  const std::string before = ok(times);
  ok("git commit -qm Add; git push -q");
  EXPECT_EQ(gate_runs(), 1);
  EXPECT_EQ(ok(times), before);
}

TEST_F(CommitScenario, S13_CommitAllChecksTheWorkingFiles) {
  write("a.cpp", "int a;\n");
  start();
  write("a.cpp", untidy);
  EXPECT_THAT(sh("git commit -qam Change"), refused("run `git add -- a.cpp && gatehouse fix`"));
  EXPECT_THAT(sh("git add -- a.cpp && gatehouse fix && git commit -qam Change"), accepted());
}

TEST_F(CommitScenario, S13_CommitPathChecksOnlyThatPath) {
  write("a.cpp", "int a;\n");
  write("sub/b.cpp", "int b;\n");
  start();
  write("a.cpp", untidy);
  write("sub/b.cpp", tidy);
  EXPECT_THAT(sh("git add a.cpp; cd sub; git commit -qm Change b.cpp"), accepted());
  write("sub/b.cpp", untidy);
  EXPECT_THAT(sh("git reset -q; cd sub; git commit -qm Change b.cpp"), refused("git add -- :/sub/b.cpp &&"));
}

TEST_F(CommitScenario, S13_Amend) {
  start();
  commit_unchecked("a.cpp", tidy);
  write("a.cpp", untidy);
  EXPECT_THAT(sh("git add a.cpp; git commit -q --amend --no-edit"), refused("format/unformatted"));
  EXPECT_THAT(sh("git reset -q; git commit -q --amend -m " + credited), refused("git commit --amend -e -F"));
  EXPECT_THAT(sh("git commit -q --amend -m Reworded"), accepted());
}

TEST_F(CommitScenario, S13_FirstCommit) {
  write(".clang-format", "BasedOnStyle: LLVM\n");
  write("a.cpp", untidy);
  EXPECT_THAT(sh("git init -q; gatehouse install; git add .; git commit -qm First"), refused("a.cpp:1"));
  EXPECT_THAT(sh("gatehouse fix; git commit -qm First"), accepted());
}

TEST_F(CommitScenario, S14_FormatterIsNotInstalled) {
  start();
  write("a.cpp", tidy);
  const std::string path = only_on_path("git");
  EXPECT_THAT(sh("git add a.cpp; " + path + "git commit -qm Add"), refused("clang-format is not installed"));
  EXPECT_THAT(sh(path + "gatehouse check --staged"),
              exits(3, {"format: blocked", "apt install clang-format"}));
  EXPECT_THAT(sh("git reset -q; echo text > notes; git add notes; " + path + "git commit -qm Notes"),
              accepted());
}

TEST_F(CommitScenario, S15_VerboseDiffIsNotTheMessage) {
  write("notes", "first\nCo-authored-by: Claude <noreply@anthropic.com>\n");
  start("extends: [no-trailers]");
  write_script("../bin/editor", R"(sed -i '1s/^/Add a note/' "$1")");
  EXPECT_THAT(sh("echo '🤖 Generated with Claude Code' >> notes; GIT_EDITOR=editor git commit -qav"),
              accepted());
  EXPECT_EQ(ok("git log -1 --format=%B"), "Add a note");
}

TEST_F(CommitScenario, S15_CustomCommentCharacter) {
  start();
  ok("git config core.commentChar ';'");
  write("../semicolon", "Subject\n\n; Co-authored-by: Claude <noreply@anthropic.com>\n");
  write("../hash", "Subject\n\n# Co-authored-by: Claude <noreply@anthropic.com>\n");
  EXPECT_THAT(sh("GIT_EDITOR=true git commit -q --allow-empty -e -F ../semicolon"), accepted());
  EXPECT_THAT(sh("GIT_EDITOR=true git commit -q --allow-empty -e -F ../hash"), refused("attribution/"));
}

TEST_F(CommitScenario, S15_HashLineIsStoredWithoutAnEditor) {
  start();
  const std::string commit = "git commit -q --allow-empty -m Subject -m '#12 Generated with Claude Code'";
  EXPECT_THAT(sh(commit), refused("attribution/ai-credit"));
  EXPECT_THAT(sh(commit + " --cleanup=strip"), accepted());
  EXPECT_THAT(sh("GIT_EDITOR=: " + commit + " -e"), accepted());
}

TEST_F(CommitScenario, S21_AwkwardNames) {
  start();
  const Strings names{"with space.cpp", "it's \"quoted\".cpp", "line\nbreak.cpp",    "-dash.cpp",
                      "@response.cpp",  "caf\xE9.cpp",         "$(touch pwned).cpp", "`touch pwned`;*.cpp",
                      ":(magic).cpp",   "\x1b[2Jescape.cpp"};
  for (const std::string& name : names) {
    write(name, untidy);
  }
  const Outcome outcome = sh("git add -A; git commit -qm Add");
  EXPECT_THAT(outcome, exits(1, {R"(line\x0abreak.cpp:1)", R"(caf\xe9.cpp:1)", R"(\x1b[2Jescape.cpp:1)",
                                 "-dash.cpp:1"}));
  EXPECT_THAT(outcome.output, Not(HasSubstr("\x1b")));
  EXPECT_THAT(sh("gatehouse fix; git commit -qm Add; git push -q"), accepted());
  for (const std::string& name : names) {
    EXPECT_EQ(read(name), tidy) << name;
  }
  EXPECT_EQ(ok("git status --porcelain; find .. -name pwned"), "");
}

TEST_F(CommitScenario, S21_EntriesThatAreNotSourceText) {
  start();
  write("binary.cpp", std::string("int  x;\0\xFF", 9));
  write("pointer.cpp",
        "version https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, 'a') + "\nsize 9\n");
  write("empty.cpp", "");
  write("crlf.cpp", "int a;\r\nint b;\r\n");
  write("bom.cpp", "\xEF\xBB\xBFint a;\n");
  ok(R"(ln -s 'int  x ;' link.cpp; git add -A; git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),module.cpp")");
  EXPECT_THAT(sh("git commit -qm Add; git push -q"), accepted());
  write("crlf.cpp", "int a;\r\nint  c;\r\n");
  EXPECT_THAT(sh("git add crlf.cpp; git commit -qm Change"), refused("crlf.cpp:2"));
}

TEST_F(CommitScenario, S23_ProgramsAreGone) {
  start();
  ok("cp -r " + shell_quote(GATEHOUSE_PROGRAMS_DIR) +
     " '../old place'; '../old place/gatehouse' install; mv '../old place' ../new");
  environment().set("PATH", std::string(env_value("PATH")));
  EXPECT_THAT(sh("git commit -q --allow-empty -m Empty"),
              exits(1, {"old place/gatehouse-pre-commit is missing", "`gatehouse install`",
                        "To remove them, run: "}));
  EXPECT_THAT(sh("git push -q origin main:other"), refused("gatehouse-pre-push is missing"));
  EXPECT_THAT(sh("../new/gatehouse doctor"), exits(3, {"hooks/missing-program"}));
  EXPECT_THAT(sh("../new/gatehouse install; git commit -q --allow-empty -m Empty"), accepted());
}

TEST_F(CommitScenario, S24_ConfigChangesAfterACachedPass) {
  start();
  write("a.cpp", "void f() {\n  g();\n  h();\n}\n");
  EXPECT_EQ(ok("git add a.cpp; gatehouse check --staged --only format"), "format: passed");
  write(".clang-format", "IndentWidth: 8\n");
  EXPECT_EQ(ok("gatehouse check --staged --only format"), "format: passed (cached)");
  EXPECT_THAT(sh("git add .clang-format; git commit -qm Add"), refused("a.cpp:2"));
}

TEST_F(CommitScenario, S24_VersionChangesBehindAShim) {
  start();
  const std::string real = ok("command -v clang-format");
  write_script("../bin/clang-format", R"(exec "$SANDBOX/selected" "$@")");
  write_script("../selected", "exec " + real + R"( "$@")");
  write("a.cpp", tidy);
  EXPECT_EQ(
      ok("git add a.cpp; gatehouse check --staged --only format; gatehouse check --staged --only format"),
      "format: passed\nformat: passed (cached)");
  write_script("../selected",
               R"([ "$1" != --version ] || exec echo 99.0; shift; exec )" + real + R"( --style=GNU "$@")");
  EXPECT_THAT(sh("git commit -qm Add"), refused("a.cpp:1"));
}

TEST_F(CommitScenario, S24_BinaryIsReplaced) {
  start();
  write("a.cpp", tidy);
  ok("cp \"$(type -P true)\" ../bin/clang-format; git add a.cpp; gatehouse check --staged");
  EXPECT_EQ(ok("gatehouse check --staged --only format"), "format: passed (cached)");
  EXPECT_THAT(sh("cp \"$(type -P false)\" ../bin/clang-format; git commit -qm Add"),
              refused("format: blocked"));
}

}  // namespace
}  // namespace gatehouse::test
