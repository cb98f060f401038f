#include "checks/lint/linter.hpp"
#include "policy/builtin.hpp"
#include "policy/yaml.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

using testing::AllOf;

constexpr std::string_view ruff_config = "[lint]\nselect = ['F', 'I', 'T20']\n";

class Lint : public Sandbox {
 protected:
  Outcome check(const std::string& path, std::string_view content) const {
    write(path, content);
    return sh("git add -A; gatehouse check --staged --only lint");
  }

  /// Starts with a script as the only linter, for .txt files. `runs` gets its arguments.
  void start_with_script(std::string_view body, std::string_view keys = "") const {
    write_script("tools/check", concat("echo \"$*\" >> \"$SANDBOX/runs\"\n", body));
    start(concat("rules: {lint: {define: {mine: {command: [tools/check], files: ['*.txt']", keys, "}}}}"));
  }
};

class LinterSample : public Lint, public testing::WithParamInterface<std::string> {};

TEST_P(LinterSample, IsRefusedAndAcceptedByTheRealTool) {
  const std::string& name = GetParam();
  const Node samples =
      parse_yaml(read_file(GATEHOUSE_SOURCE_DIR "/rules/linter-samples.yml").value(), "samples");
  const Node& sample = samples[name];
  ASSERT_TRUE(sample) << "add a sample";
  REQUIRE_PROGRAM(lint::find_builtin_linter(name)->command.front());
  for (const Node& config : sample["config"].children) {
    write(config.key, config.text);
  }
  write(".gatehouse.yaml",
        concat("extends: []\nrules: {lint: {", sample["config"] ? "" : "linters: " + name, "}}\n"));
  ok("git init -q; git add -A; git commit -qm Start");
  const std::string& file = sample["file"].text;
  EXPECT_THAT(check(file, sample["bad"].text),
              exits(1, {file, concat("[lint/", name, '/', sample["code"].text, ']')}));
  EXPECT_EQ(read(file), sample["bad"].text);
  if (sample["fixes"]) {
    EXPECT_THAT(sh("gatehouse fix"), exits(0, {"fixed and staged"}));
    EXPECT_EQ(read(file), sample["good"].text);
  } else {
    EXPECT_THAT(check(file, sample["good"].text), accepted());
  }
}

INSTANTIATE_TEST_SUITE_P(Catalog, LinterSample, testing::ValuesIn(builtin_data("linters").keys()),
                         [](const auto& linter) { return replace_all(linter.param, "-", "_"); });

TEST_F(Lint, OnlyNewFindingsCount) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", ruff_config);
  write("a.py", "import os\nimport sys\n\nsys.exit()\n");
  start("rules: {lint: {}, format: off}");
  EXPECT_THAT(check("a.py", "# Moved down.\nimport os\nimport sys\n\nsys.exit(1)\n"), accepted());
  EXPECT_THAT(check("a.py", "import os\nimport sys\n"),
              AllOf(exits(1, {"a.py:2: `sys`"}), Not(refused("`os`"))));
  EXPECT_THAT(sh("git reset -q --hard; git mv a.py b.py; git commit -qm Move; git push -q"), accepted());
  EXPECT_THAT(sh("gatehouse check --all --only lint"), exits(1, {"b.py:1"}));
}

TEST_F(Lint, WhatArrivesWithTrunkIsOld) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", ruff_config);
  write("a.py", "a = 1\n\n\n\nb = 2\n");
  start("rules: {lint: {}, format: off}");
  ok("git switch -qc topic; sed -i s/2/3/ a.py; git commit -qam Topic; git push -qu origin topic; git switch "
     "-q main");
  commit_unchecked("a.py", "print(1)\n\n\n\nb = 2\n");
  ok("git push -q --no-verify; git switch -q topic");
  EXPECT_THAT(sh("git merge -q --no-commit main; git commit -q --no-edit; git push -q"), accepted());
  EXPECT_THAT(sh("git reset -q --hard HEAD~; git rebase -q main; git push -qf"), accepted());
  commit_unchecked("a.py", "print(1)\n\n\n\nb = 3\nprint(1)\n");
  EXPECT_THAT(sh("git push -q"), refused("lint/ruff/T201"));
}

TEST_F(Lint, SeesTheStagedContentBelowItsOwnConfig) {
  REQUIRE_PROGRAM("ruff");
  write("one/ruff.toml", ruff_config);
  write("one/mine/core.py", "");
  write("one/src/extension/kernel.cu", "");
  start("rules: {lint: {}, format: off}");
  EXPECT_THAT(check("two/a.py", "print(1)\n"), accepted());
  // The project's own module goes into a section of its own.
  EXPECT_THAT(check("one/a.py",
                    "import numpy\n\nimport extension\nimport mine.core\n\nnumpy.f(mine.core, extension)\n"),
              accepted());
  write("one/-b.py", "print(1)\n");
  write("one/tool", "#!/usr/bin/env python3\nprint(1)\n");
  write("one/c.ipynb",
        R"({"cells": [{"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [],
    "source": ["import os"]}], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})");
  EXPECT_THAT(sh("chmod +x one/tool; git add -A; : > one/-b.py; rm one/ruff.toml; git commit -qm Add"),
              exits(1, {"one/-b.py:1", "one/tool:2", "one/c.ipynb: cell 1"}));
}

TEST_F(Lint, ABrokenConfigOrAMissingToolBlocks) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", "no-such-key = 1\n");
  write("a.py", "a = 1\n");
  start("rules: {lint: {}, format: off}");
  EXPECT_THAT(check("a.py", "a = 2\n"), exits(3, {"lint/linter-failed", "no-such-key"}));
  EXPECT_THAT(sh(only_on_path("git") + "gatehouse check --staged"),
              exits(3, {"pin its version under `tools`"}));
  EXPECT_THAT(sh("GATEHOUSE_SKIP=ruff git commit -qm Edit"), exits(0, {"ruff was skipped"}));
}

TEST_F(Lint, MypyGetsTheProjectAndReportsWhatAnEditCausesElsewhere) {
  REQUIRE_PROGRAM("mypy");
  write("mypy.ini", "[mypy]\n");
  write("a.py", "import b\nsize: int = 10\n");
  write("b.py", "import a\nold: int = ''\nhalf: int = a.size\n");
  start("rules: {lint: {}}");
  EXPECT_THAT(check("a.py", "import b\nsize: int = 20\n"), accepted());
  // It has the same size, and may be checked out within the same second.
  EXPECT_THAT(check("a.py", "import b\nsize: str = ''\n"),
              AllOf(exits(1, {"b.py:3"}), Not(refused("b.py:2"))));
}

TEST_F(Lint, PassesAreRememberedForEachFileAndAtThePush) {
  start_with_script("! grep -Hn BAD \"$@\"", ", scope: file");
  EXPECT_THAT(check("a.txt", "a\n"), accepted());
  write("b.txt", "b\n");
  EXPECT_THAT(sh("git add -A; git commit -qm Add; git push -q"), accepted());
  EXPECT_EQ(read("../runs"), "a.txt\nb.txt\n");
  EXPECT_THAT(check("c.txt", "\nBAD\n"), exits(1, {"c.txt:2", "lint/mine/finding"}));
}

TEST_F(Lint, AScriptRunsInTheStagedProject) {
  write("banned", "BAD\n");
  start_with_script("git diff --cached --name-only > \"$SANDBOX/staged\"; ! grep -qf banned \"$@\"");
  EXPECT_THAT(check("a.txt", "fine\n"), accepted());
  EXPECT_EQ(read("../staged"), "a.txt\n");
  EXPECT_THAT(sh("git commit -qm Add; git push -q"), accepted());
  EXPECT_EQ(gate_runs(), 1);
  EXPECT_THAT(check("b.txt", "worse\n"), accepted());
  EXPECT_THAT(sh("echo worse > banned; git add banned; git restore -s HEAD banned; echo exit > tools/check; "
                 "git commit -qm B"),
              refused("b.txt: mine failed with exit code 1"));
}

TEST_F(Lint, AnOldFailureOfAScriptHidesNoOtherFile) {
  write("a.txt", "BAD\n");
  write("b.txt", "fine\n");
  start_with_script("! grep -q BAD \"$@\"");
  EXPECT_THAT(check("a.txt", "BAD\nmore\n"), exits(0, {"lint/already-failing"}));
  EXPECT_THAT(check("b.txt", "BAD\n"), exits(1, {"b.txt: mine failed"}));
}

TEST_F(Lint, AScriptIsGivenOnlyRegularFiles) {
  write("a.txt", "BAD\n");
  start_with_script(R"(stat -c %F "$@" >> "$SANDBOX/kinds"; ! grep -q BAD "$@")");
  EXPECT_THAT(check("a.txt", "BAD\nmore\n"), exits(0, {"lint/already-failing"}));
  EXPECT_EQ(ok("sort -u ../kinds"), "regular empty file\nregular file");
}

TEST_F(Lint, AMissingRustToolchainIsNoOldFailure) {
  write("a.txt", "a\n");
  start_with_script(R"(echo "error: toolchain '1.95' is not installed"; exit 1)");
  EXPECT_THAT(check("a.txt", "b\n"), exits(3, {"lint/linter-failed"}));
}

TEST_F(Lint, AScriptThatCannotWorkIsNoOldFailure) {
  write("a.txt", "a\n");
  start_with_script("[ -z \"$BREAK\" ] || $BREAK");
  write("a.txt", "b\n");
  for (const char* failure : {"false", "no-such-program", "python3 -c 1/0"}) {
    EXPECT_THAT(sh(concat("git add -A; BREAK='", failure, "' gatehouse check --staged")),
                exits(3, {"lint/linter-failed"}));
  }
}

TEST_F(Lint, AScriptThatWritesIsRefusedAndMisleadsNoOther) {
  write_script("tools/tidy",
               "sed -i s/BAD/fine/ \"$@\"; [ ! -e old.txt ] || { mv old.txt new.txt; ln -s new.txt link; }");
  start(R"(rules: {lint: {define: {tidy: {command: [tools/tidy], files: ['*.txt']},
    late: {command: [sh, -c, 'sleep 0.2; ! grep -Hn BAD "$@"', sh], files: [a.txt]}}}})");
  write("old.txt", "moved\n");
  EXPECT_THAT(check("a.txt", "BAD\n"),
              exits(1, {"lint/tidy/changes", "+fine", "lint/late/finding", "would delete"}));
  EXPECT_EQ(read("a.txt"), "BAD\n");
  EXPECT_THAT(sh("gatehouse fix"), accepted());
  EXPECT_EQ(ok("git status --porcelain; cat a.txt link"), "A  a.txt\nA  link\nA  new.txt\nfine\nmoved");
}

TEST_F(Lint, ALinterRunsOnlyAtItsStages) {
  start_with_script("false", ", when: manual");
  EXPECT_THAT(check("a.txt", "a\n"), accepted());
  EXPECT_THAT(sh("gatehouse check --staged --only lint:mine"), exits(1, {"lint/mine/failed"}));
}

TEST_F(Lint, ASecretIsNotCopiedIntoTheCache) {
  start_with_script("true");
  ok("ssh-keygen -qt ed25519 -N '' -f key.txt; git add key.txt");
  EXPECT_THAT(sh("git commit -qm Key"), refused("would copy the secret"));
  EXPECT_EQ(gate_runs(), 0);
}

TEST_F(Lint, ClangTidyReadsTheStagedHeaders) {
  REQUIRE_PROGRAM("clang-tidy");
  write(".clang-tidy", "Checks: '-*,modernize-use-nullptr'\n");
  write(".gitignore", "build\n");
  write("include/a.h", "using Value = int;\n");
  write("build/generated.h", "");
  write(
      "build/compile_commands.json",
      replace_all(
          R"([{"directory": "@/build", "file": "@/a.cpp", "command": "c++ -I@/include -I@/build -c @/a.cpp"}])",
          "@", repo().native()));
  start("rules: {lint: {}, format: off}");
  write("a.cpp", "#include <a.h>\n#include <generated.h>\nValue v = 0;\n");
  EXPECT_THAT(sh("echo 'using Value = int*;' > include/a.h; git add a.cpp; gatehouse check --staged"),
              accepted());
  EXPECT_THAT(sh("git commit -qam Add"), refused("lint/clang-tidy/modernize-use-nullptr"));
}

TEST_F(Lint, AnOldVersionIsLintedUnderItsOldName) {
  REQUIRE_PROGRAM("ruff");
  write("ruff.toml", concat("exclude = ['theirs']\n", ruff_config));
  write("sub/ruff.toml", ruff_config);
  for (const std::string folder : {"vendor", "theirs", "sub"}) {
    write(folder + "/a.py", concat("print('", folder, "')\n"));
  }
  write("a.txt", "BAD\nBAD\n");
  write_script("run", "echo $1");
  write_script("check", "! grep -Hn BAD \"$@\"");
  start(R"(rules: {format: off, lint: {exclude: [vendor/], linters: [ruff, shellcheck],
    define: {mine: {command: [./check], files: ['*.txt']}}}})");
  const auto move = [this](const std::string& paths) {
    return sh(concat("git reset -q --hard; git mv ", paths, "; gatehouse check --staged --only lint"));
  };
  EXPECT_THAT(move("vendor/a.py ."), exits(1, {"T201"}));
  EXPECT_THAT(move("theirs/a.py ."), exits(1, {"T201"}));
  for (const char* paths : {"sub moved", "a.txt b.txt", "run run.sh"}) {
    EXPECT_THAT(move(paths), exits(0, {"lint: passed"})) << paths;
  }
}

TEST_F(Lint, ALinterThatMissesAFileOfItsConfigGetsTheProject) {
  write("data/banned", "BAD\n");
  start_with_script("[ -e data/banned ] || exit 127; ! grep -Hnf data/banned \"$@\"", ", scope: file");
  EXPECT_THAT(check("a.txt", "fine\n"), accepted());
  EXPECT_THAT(check("a.txt", "BAD\n"), exits(1, {"a.txt:1"}));
}

TEST_F(Lint, AScriptsCountMayFallButNotGrow) {
  write("a.txt", "BAD\nBAD\n");
  start_with_script("echo \"$1 has $(grep -c BAD $1) problems\"; false");
  EXPECT_THAT(check("a.txt", "BAD\n"), exits(0, {"lint/already-failing"}));
  EXPECT_THAT(check("a.txt", "BAD\nBAD\nBAD\n"), exits(1, {"has 3 problems"}));
}

TEST_F(Lint, ARejectedConfigIsNoOldFailure) {
  REQUIRE_PROGRAM("yamlfmt");
  write(".yamlfmt", "formatter: {type: unknown}\n");
  write("a.yaml", "a: 1\n");
  start("rules: {lint: {}}");
  EXPECT_THAT(check("a.yaml", "a: 2\n"), exits(3, {"lint/linter-failed"}));
}

TEST_F(Lint, AFixTouchesOnlyWhatItCorrects) {
  REQUIRE_PROGRAM("typos");
  write("old.md", "a\r\n");
  start(R"(fix: on-commit
rules: {lint: {linters: [typos], define: {mine: {command: [sed, -i.bak, s/BAD/fine/], files: ['*.txt']}}}})");
  commit_unchecked(".gitattributes", "* text\n");
  commit_unchecked("recieve.txt", "old\n");
  write("recieve.txt", "teh BAD\n");
  EXPECT_THAT(sh("git add recieve.txt; git commit -qm Edit"), accepted());
  EXPECT_EQ(ok("git show --format= --name-status; cat recieve.txt; ls"),
            "M\trecieve.txt\nthe fine\nold.md\nrecieve.txt");
}

class FixOnCommit : public Sandbox {
 protected:
  void SetUp() override {
    REQUIRE_PROGRAM("ruff");
    write("ruff.toml", ruff_config);
    write("a.py", "a = 1\nb = 2\nc = 3\nd = 4\n");
    write("b.py", "");
    start("fix: on-commit\nrules: {lint: {}}");
  }
};

TEST_F(FixOnCommit, SettlesLintersAndFormattersAndKeepsUnstagedEdits) {
  write("a.py", "import os\n\na=10\nb = 2\nc = 3\nd = 4\n");
  EXPECT_THAT(sh("git add a.py; sed -i s/4/40/ a.py; git commit -qm Edit"),
              exits(0, {"a.py: fixed and staged"}));
  EXPECT_EQ(ok("git show HEAD:a.py"), "a = 10\nb = 2\nc = 3\nd = 4");
  EXPECT_EQ(read("a.py"), "a = 10\nb = 2\nc = 3\nd = 40\n");
  EXPECT_THAT(sh("git push -q"), accepted());
}

TEST_F(FixOnCommit, WorksWithTheIndexesThatGitMakesItself) {
  EXPECT_THAT(sh("echo 'x=1' > b.py; git commit -qam All"), accepted());
  EXPECT_EQ(ok("git status --porcelain; git show HEAD:b.py"), "x = 1");
  EXPECT_THAT(sh("echo 'x=2' > b.py; echo 'e = 5' >> a.py; git add a.py; git commit -qm One b.py"),
              accepted());
  EXPECT_EQ(ok("git status --porcelain; git show HEAD:b.py"), "M  a.py\nx = 2");
}

TEST_F(FixOnCommit, RefusesWhatItCannotFix) {
  EXPECT_THAT(sh("echo 'print( 1 )' > b.py; git add b.py; git commit -qm Print"), refused("lint/ruff/T201"));
  EXPECT_THAT(sh("echo 'x=1' > b.py; git add b.py; echo 'x=2' > b.py; git commit -qm Both"),
              refused("fix/conflict"));
  EXPECT_EQ(ok("git show :b.py; cat b.py"), "x=1\nx=2");
}

TEST_F(Lint, OneFixSettlesIsortAndThenBlack) {
  REQUIRE_PROGRAM("isort");
  write("pyproject.toml", "[tool.isort]\nprofile = 'black'\n");
  start("rules: {format: {formatters: [isort, black]}}");
  write("a.py", "import sys\nimport os\nx=1\n");
  EXPECT_THAT(sh("git add a.py; gatehouse fix"), accepted());
  EXPECT_EQ(read("a.py"), "import os\nimport sys\n\nx = 1\n");
}

TEST_F(Lint, FixesThatUndoEachOtherEnd) {
  start(R"(rules: {lint: {define: {up: {command: [sed, -i, s/a/A/], files: [x], scope: file},
    down: {command: [sed, -i, s/A/a/], files: [x], scope: file}}}})");
  EXPECT_THAT(sh("echo a > x; git add x; gatehouse fix"), exits(1, {"fix/unsettled", "lint/up/changes"}));
}

class PreCommitRule : public Sandbox {
 protected:
  void SetUp() override { REQUIRE_PROGRAM("prek"); }
};

TEST_F(PreCommitRule, RunsHooksOnAPrivateCopyOfWhatIsStaged) {
  write("../hooks/.pre-commit-hooks.yaml", R"(
- {id: shout, name: shout, entry: sed -i s/quiet/LOUD/, language: system, types: [text], files: '\.txt$'}
- {id: no-wip, name: no wip, entry: WIP, language: pygrep, stages: [commit-msg]}
)");
  const std::string rev =
      ok("cd ../hooks; git init -q; git add -A; git commit -qm Hooks; git rev-parse HEAD");
  write(".pre-commit-config.yaml", concat("repos:\n- {repo: ", (top() / "hooks").native(), ", rev: '", rev,
                                          R"(', hooks: [{id: shout}, {id: no-wip}]}
- {repo: /not/fetched, rev: v1, hooks: [{id: other}]}
- repo: local
  hooks:
  - {id: sign, name: sign, entry: sh -c 'printf "\nSigned-off-by:\040Alice Example <alice@example.com>\n" >> "$0"', language: system, stages: [commit-msg]}
  - {id: slow, name: slow, entry: 'false', language: system, stages: [pre-push], files: slow, pass_filenames: false}
)"));
  write("old.txt", "quiet\n");
  start("rules: {pre-commit: {hooks: [shout, no-wip, sign, slow]}, signoff: {}}");
  write("a.txt", "quiet\n");
  EXPECT_THAT(sh("echo more >> old.txt; git add -A; echo fine > a.txt; git commit -qm Add"),
              AllOf(refused("a.txt:1: shout would change this file [pre-commit/shout/changes]"),
                    Not(refused("old.txt:"))));
  EXPECT_EQ(read("a.txt"), "fine\n");
  EXPECT_THAT(sh("git add -A; git commit -qm WIP"), refused("pre-commit/no-wip/failed"));
  EXPECT_THAT(sh("git commit -qm Add; git log -1; git push -q"), exits(0, {"Signed-off-by: Alice"}));
  EXPECT_THAT(sh("touch slow; git add slow; git commit -qm Slow"), accepted());
  EXPECT_THAT(sh("git push -q"), refused("pre-commit/slow/failed"));
}

TEST_F(PreCommitRule, AHookSeesDeletionsAndTheBranch) {
  write(".pre-commit-config.yaml", R"(repos: [{repo: local, hooks: [
    {id: a, name: a, entry: test -f LICENSE, language: system, always_run: true, pass_filenames: false},
    {id: b, name: b, entry: "sh -c '! git branch --show-current | grep frozen'", language: system}]}])");
  write("LICENSE", "");
  start("rules: {pre-commit: {hooks: [a, b]}}");
  EXPECT_THAT(sh("git rm -q LICENSE; git commit -qm Remove"), refused("pre-commit/a/failed"));
  EXPECT_THAT(sh("git reset -q --hard; touch x; git add x; gatehouse check --staged"), accepted());
  EXPECT_THAT(sh("git switch -qc frozen; git commit -qm Add"), refused("pre-commit/b/failed"));
}

TEST_F(PreCommitRule, AMovedFileIsNotCheckedAgainThroughALink) {
  write(".pre-commit-config.yaml",
        "repos: [{repo: local, hooks: [{id: a, name: a, entry: BAD, language: pygrep, exclude: ^new}]}]");
  write("old/a.txt", "BAD\n");
  start("rules: {pre-commit: {hooks: [a]}}");
  EXPECT_THAT(sh("git mv old new; ln -s new old; git add old; gatehouse check --staged"),
              exits(0, {"pre-commit: passed"}));
}

TEST_F(PreCommitRule, AHookThatCannotBeFetchedHidesNoOther) {
  write(".pre-commit-config.yaml", R"(repos: [{repo: /not/there, rev: v1, hooks: [{id: a}]},
    {repo: local, hooks: [{id: b, name: b, entry: 'false', language: system}]}])");
  start("rules: {pre-commit: {hooks: [a, b]}}");
  EXPECT_THAT(sh("touch x; git add x; gatehouse check --staged"),
              exits(1, {"could not fetch the hook a", "pre-commit/b/failed"}));
}

TEST_F(PreCommitRule, AHookThatCannotRunBlocks) {
  write(".pre-commit-config.yaml",
        "repos: [{repo: local, hooks: [{id: a, name: a, entry: no-such-program, language: system}]}]");
  start("rules: {pre-commit: {hooks: [a]}}");
  EXPECT_THAT(sh("touch x; git add x; gatehouse check --staged"), exits(3, {"no-such-program"}));
  EXPECT_THAT(sh("git rm -q .pre-commit-config.yaml; gatehouse check --staged"),
              exits(3, {"is not tracked"}));
}

}  // namespace
}  // namespace gatehouse::test
